package readiness

import (
	"fmt"
	"time"

	"hawser.local/hawser/internal/object"
)

// observed reports whether a workload's controller has written its status.
// Until then every count is zero, which would pass for "nothing left to do".
func observed(o object.Object) bool { return count(o, "observedGeneration") > 0 }

func replicas(o object.Object) int64 {
	if n, ok := o.Int("spec", "replicas"); ok {
		return n
	}
	return 1
}

func deployment(o object.Object) Verdict {
	if o.Get("spec", "paused") == true {
		return ready
	}
	if !observed(o) {
		return unobserved(o)
	}
	want, updated, available := replicas(o), count(o, "updatedReplicas"), count(o, "availableReplicas")
	old := count(o, "replicas") - updated
	if updated == want && old <= 0 && available >= want {
		return ready
	}
	// The status does not say which pods are available: assume the old ones.
	reason := fmt.Sprintf("%d of %d new pods are ready", min(max(available-old, 0), want), want)
	if old > 0 {
		reason += ", and " + remaining(old, "old")
	} else if updated > want {
		reason = remaining(updated-want, "surplus")
	}
	reason += replicaFailure(o)
	if deadlineExceeded(o) {
		return failed("%s. It made no progress for %s (ProgressDeadlineExceeded)", reason, Patience(o))
	}
	return progressing("%s", reason)
}

func remaining(n int64, adjective string) string {
	if n == 1 {
		return "1 " + adjective + " pod remains"
	}
	return fmt.Sprintf("%d %s pods remain", n, adjective)
}

func replicaFailure(o object.Object) string {
	if c := condition(o, "ReplicaFailure"); holds(c) {
		return ". " + c.Text("reason") + ": " + c.Text("message")
	}
	return ""
}

// deadlineExceeded ignores a condition from before the spec last changed: the
// controller carries it into the next generation until that makes progress.
func deadlineExceeded(o object.Object) bool {
	c := condition(o, "Progressing")
	if c.Text("reason") != "ProgressDeadlineExceeded" {
		return false
	}
	for _, entry := range o.Items("metadata", "managedFields") {
		// The server writes times in UTC, so they compare as text.
		if entry.Get("fieldsV1", "f:spec") != nil && entry.Text("time") >= c.Text("lastUpdateTime") {
			return false
		}
	}
	return true
}

// Patience is how long an object that had failed before a wait began may take
// to recover, since the same run may have supplied what it lacked. It is zero
// where a failure is final.
func Patience(o object.Object) time.Duration {
	if o.Ref().GroupKind() != "Deployment.apps" || Deleting(o) {
		return 0
	}
	seconds, _ := o.Int("spec", "progressDeadlineSeconds")
	return time.Duration(seconds) * time.Second
}

func daemonSet(o object.Object) Verdict {
	want, updated, available := count(o, "desiredNumberScheduled"), count(o, "updatedNumberScheduled"), count(o, "numberAvailable")
	switch {
	case !observed(o):
		return unobserved(o)
	case updated < want && !updatesOnDelete(o):
		return progressing("%d of %d nodes have the new pod", updated, want)
	case available < want:
		return progressing("%d of %d pods are ready", available, want)
	}
	return ready
}

func statefulSet(o object.Object) Verdict {
	partition, _ := o.Int("spec", "updateStrategy", "rollingUpdate", "partition")
	want, updated := replicas(o)-partition, count(o, "updatedReplicas")
	if verdict := replicaSet(o); verdict.State != Ready {
		return verdict
	}
	if updated < want && !updatesOnDelete(o) {
		return progressing("%d of %d pods are updated", updated, want)
	}
	return ready
}

func updatesOnDelete(o object.Object) bool {
	return o.Text("spec", "updateStrategy", "type") == "OnDelete"
}

func replicaSet(o object.Object) Verdict {
	want, available := replicas(o), count(o, "availableReplicas")
	switch surplus := count(o, "replicas") - want; {
	case !observed(o):
		return unobserved(o)
	case available < want:
		return progressing("%d of %d pods are ready%s", available, want, replicaFailure(o))
	case surplus > 0:
		return progressing("%s", remaining(surplus, "surplus"))
	}
	return ready
}

// replicationController asks only that its pods exist. Its resource has no way
// to skip the wait, and in hashicorp/kubernetes never needed one.
func replicationController(o object.Object) Verdict {
	if !observed(o) {
		return unobserved(o)
	}
	if want, made := replicas(o), count(o, "fullyLabeledReplicas"); made != want {
		return progressing("%d of %d pods exist%s", made, want, replicaFailure(o))
	}
	return ready
}

func job(o object.Object) Verdict {
	if holds(condition(o, "Complete")) {
		return ready
	}
	// FailureTarget comes first, while the remaining pods are being stopped.
	for _, conditionType := range []string{"Failed", "FailureTarget"} {
		if c := condition(o, conditionType); holds(c) {
			return failed("it failed%s", detail(c))
		}
	}
	if o.Get("spec", "suspend") == true {
		// Kueue suspends a Job until its turn. Any other was meant not to run.
		if queue := o.Text("metadata", "labels", "kueue.x-k8s.io/queue-name"); queue != "" {
			return progressing("it is waiting in queue %q", queue)
		}
		return ready
	}
	return progressing("its pods are %d active, %d succeeded and %d failed",
		count(o, "active"), count(o, "succeeded"), count(o, "failed"))
}
