package readiness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hawser.local/hawser/internal/object"
)

// sustainedRestarts is when a crash loop counts as a failure. With the
// kubelet's back-off it takes some minutes, in which a database that the
// container needs has had time to start.
const sustainedRestarts = 5

func pod(o object.Object) Verdict {
	switch phase := o.Text("status", "phase"); {
	case phase == "Failed":
		return failed("its phase is Failed%s", detail(o.Map("status")))
	case phase == "Succeeded", phase == "Running" && holds(condition(o, "Ready")):
		return ready
	case phase == "Running":
		return progressing("it is running but not ready")
	}
	return inPhase(o, "Running")
}

// Trouble is what keeps one pod from being ready.
type Trouble struct {
	Container string // Empty if it concerns the whole pod.
	Reason    string
	// Certain is set where the pod is not expected to recover by itself.
	Certain bool
	// Pulling is set if the image could not be pulled.
	Pulling bool
	// Crashed is set if the container ran and failed, so that it has a log.
	Crashed bool
	// Restarted is set if the run that crashed is not the container's latest.
	Restarted bool
	Restarts  int64
}

// PodTrouble returns the worst thing that a pod's status reports, if any. An
// older kubelet says why it backs off from an image only in the pod's events.
func PodTrouble(pod object.Object, events ...object.Object) (worst Trouble, found bool) {
	if c := condition(pod, "PodScheduled"); c.Text("status") == "False" {
		return Trouble{Reason: "not scheduled" + detail(c)}, true
	}
	for _, status := range slices.Concat(pod.Items("status", "initContainerStatuses"), pod.Items("status", "containerStatuses")) {
		trouble := containerTrouble(status, events)
		if trouble.Reason != "" && (!found || trouble.Certain && !worst.Certain) {
			worst, found = trouble, true
		}
	}
	return worst, found
}

func containerTrouble(status object.Object, events []object.Object) Trouble {
	trouble := Trouble{Container: status.Text("name")}
	trouble.Restarts, _ = status.Int("restartCount")
	waiting := status.Map("state", "waiting")
	switch reason := waiting.Text("reason"); reason {
	case "ContainerCreating", "PodInitializing":
	case "CrashLoopBackOff":
		trouble.Reason = fmt.Sprintf("%s after %d restarts", reason, trouble.Restarts)
		if exit := crash(status.Map("lastState", "terminated")); exit != "" {
			trouble.Reason += ": " + exit
		}
		trouble.Crashed, trouble.Restarted = true, true
		trouble.Certain = trouble.Restarts >= sustainedRestarts
	case "":
		trouble.Reason = crash(status.Map("state", "terminated"))
		if trouble.Reason == "" && status.Get("state", "running") != nil && status.Get("ready") != true {
			trouble.Reason, trouble.Restarted = crash(status.Map("lastState", "terminated")), true
		}
		trouble.Crashed = trouble.Reason != ""
	case "ErrImagePull", "ImagePullBackOff":
		trouble.Reason = strings.TrimPrefix(detail(waiting), ": ")
		trouble.Pulling = true
		if imageNotFound(waiting.Text("message")) || slices.ContainsFunc(events, func(event object.Object) bool {
			return strings.Contains(event.Text("message"), strconv.Quote(status.Text("image"))) && imageNotFound(event.Text("message"))
		}) {
			trouble.Reason = fmt.Sprintf("%s: image %q was not found", reason, status.Text("image"))
			trouble.Certain = true
		}
	default:
		trouble.Reason = strings.TrimPrefix(detail(waiting), ": ")
		trouble.Certain = reason == "InvalidImageName"
	}
	return trouble
}

// crash describes a container's exit, or returns "" for a clean one. The
// termination message is left out: it is the container's own output.
func crash(terminated object.Object) string {
	code, _ := terminated.Int("exitCode")
	switch reason := terminated.Text("reason"); {
	case code == 0:
		return ""
	case reason == "StartError" || reason == "ContainerCannotRun":
		return "could not start" + detail(terminated)
	case reason == "" || reason == "Error":
		return fmt.Sprintf("exited with code %d", code)
	default:
		return fmt.Sprintf("exited with code %d (%s)", code, reason)
	}
}

// imageNotFound tells a missing image from a refused login or an outage, which
// may pass. Container runtimes report the difference only as text.
func imageNotFound(message string) bool {
	return strings.Contains(message, "code = NotFound") ||
		strings.Contains(message, "manifest unknown") ||
		strings.HasSuffix(message, ": not found")
}
