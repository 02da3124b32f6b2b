package readiness

import (
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"hawser.local/hawser/internal/object"
)

func parse(t *testing.T, fields string) object.Object {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	o, err := object.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func check(t *testing.T, got Verdict, want string) {
	t.Helper()
	text := got.State.String()
	if got.Reason != "" {
		text += ": " + got.Reason
	}
	if text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

const (
	aDeployment  = "apiVersion: apps/v1, kind: Deployment, "
	aDaemonSet   = "apiVersion: apps/v1, kind: DaemonSet, "
	aStatefulSet = "apiVersion: apps/v1, kind: StatefulSet, "
	aJob         = "apiVersion: batch/v1, kind: Job, "
	aPod         = "apiVersion: v1, kind: Pod, "
	aWidget      = "apiVersion: example.com/v1, kind: Widget, "
	second       = "metadata: {generation: 2}, "
	deleting     = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}, "
	pastDeadline = `spec: {replicas: 1, progressDeadlineSeconds: 60}, status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1,
		conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, lastUpdateTime: '2026-01-01T00:10:00Z'}]}`
)

func TestOwnRules(t *testing.T) {
	for _, c := range []struct{ name, fields, want string }{
		{"config map", "apiVersion: v1, kind: ConfigMap", "ready"},
		{"built-in group with a dot", "apiVersion: rbac.authorization.k8s.io/v1, kind: Role", "ready"},
		{"deleting", deleting + "apiVersion: v1, kind: ConfigMap", "failed: it is being deleted"},

		{"new deployment of none", aDeployment + "metadata: {generation: 1}, spec: {replicas: 0}", "progressing: its controller has not yet seen generation 1"},
		{"older generation", aDeployment + second + "status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1}", "progressing: its controller has not yet seen generation 2"},
		{"rolled out", aDeployment + second + "status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1}", "ready"},
		{"old pods serve", aDeployment + "spec: {replicas: 3}, status: {observedGeneration: 1, replicas: 4, updatedReplicas: 1, availableReplicas: 3}", "progressing: 0 of 3 new pods are ready, and 3 old pods remain"},
		{"scaling down", aDeployment + "spec: {replicas: 1}, status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2}", "progressing: 1 surplus pod remains"},
		{"paused", aDeployment + "spec: {paused: true, replicas: 3}", "ready"},
		{"quota", aDeployment + `status: {observedGeneration: 1, conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: exceeded quota}]}`, "progressing: 0 of 1 new pods are ready. FailedCreate: exceeded quota"},
		{"deadline", aDeployment + "metadata: {generation: 2, managedFields: [{time: '2026-01-01T00:09:00Z', fieldsV1: {'f:spec': {}}}, {time: '2026-01-01T00:10:00Z', fieldsV1: {'f:status': {}}}]}, " + pastDeadline, "failed: 0 of 1 new pods are ready. It made no progress for 1m0s (ProgressDeadlineExceeded)"},
		{"stale deadline", aDeployment + "metadata: {generation: 2, managedFields: [{time: '2026-01-01T00:11:00Z', fieldsV1: {'f:spec': {}}}]}, " + pastDeadline, "progressing: 0 of 1 new pods are ready"},

		{"new daemon set", aDaemonSet + "metadata: {generation: 1}, status: {desiredNumberScheduled: 0}", "progressing: its controller has not yet seen generation 1"},
		{"daemon set with old pods", aDaemonSet + "status: {observedGeneration: 1, desiredNumberScheduled: 2, numberAvailable: 2}", "progressing: 0 of 2 nodes have the new pod"},
		{"daemon set starting", aDaemonSet + "status: {observedGeneration: 1, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1}", "progressing: 1 of 2 pods are ready"},
		{"daemon set on delete", aDaemonSet + "spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 1, desiredNumberScheduled: 2, numberAvailable: 2}", "ready"},

		{"stateful set updating", aStatefulSet + "spec: {replicas: 3}, status: {observedGeneration: 1, replicas: 3, availableReplicas: 3, updatedReplicas: 1}", "progressing: 1 of 3 pods are updated"},
		{"partition", aStatefulSet + "spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {observedGeneration: 1, replicas: 3, availableReplicas: 3, updatedReplicas: 1}", "ready"},
		{"stateful set on delete", aStatefulSet + "spec: {replicas: 3, updateStrategy: {type: OnDelete}}, status: {observedGeneration: 1, replicas: 3, availableReplicas: 3}", "ready"},
		{"replica set", "apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 2}, status: {observedGeneration: 1, replicas: 2, availableReplicas: 1}", "progressing: 1 of 2 pods are ready"},
		{"replication controller", "apiVersion: v1, kind: ReplicationController, status: {observedGeneration: 1, replicas: 3, fullyLabeledReplicas: 3}", "progressing: 3 of 1 pods exist"},

		{"running job", aJob + "status: {active: 1, failed: 2}", "progressing: its pods are 1 active, 0 succeeded and 2 failed"},
		{"complete job being cleared away", aJob + deleting + `status: {conditions: [{type: Complete, status: "True"}]}`, "ready"},
		{"unfinished job being deleted", aJob + deleting + "status: {active: 1}", "failed: it is being deleted"},
		{"failing job", aJob + `status: {conditions: [{type: FailureTarget, status: "True", reason: BackoffLimitExceeded}]}`, "failed: it failed: BackoffLimitExceeded"},
		{"suspended job", aJob + "spec: {suspend: true}", "ready"},
		{"queued job", aJob + "metadata: {labels: {kueue.x-k8s.io/queue-name: gpu}}, spec: {suspend: true}", `progressing: it is waiting in queue "gpu"`},

		{"pending pod", aPod + "status: {phase: Pending}", "progressing: its phase is Pending, not Running"},
		{"unready pod", aPod + "status: {phase: Running}", "progressing: it is running but not ready"},
		{"ready pod", aPod + `status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`, "ready"},
		{"evicted pod", aPod + "status: {phase: Failed, reason: Evicted}", "failed: its phase is Failed: Evicted"},

		{"plain service", "apiVersion: v1, kind: Service, spec: {type: ClusterIP}", "ready"},
		{"load balancer", "apiVersion: v1, kind: Service, spec: {type: LoadBalancer}", "progressing: no load balancer has given it an address"},
		{"ingress", "apiVersion: networking.k8s.io/v1, kind: Ingress, status: {loadBalancer: {ingress: [{hostname: a}]}}", "ready"},
		{"claim", "apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Pending}", "progressing: its phase is Pending, not Bound"},
		{"lost claim", "apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: v}, status: {phase: Lost}", "failed: its volume v is lost"},
		{"volume", "apiVersion: v1, kind: PersistentVolume, status: {phase: Available}", "ready"},
		{"namespace", "apiVersion: v1, kind: Namespace, status: {phase: Active}", "ready"},
		{"quota not counted", "apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: '2'}}, status: {hard: {pods: '1'}}", "progressing: its limits are not enforced yet"},
		{"token", "apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: ci}}", `progressing: no token has been issued for service account "ci"`},
		{"new definition", "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition", "progressing: it has no condition Established yet"},
		{"clashing definition", `apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, status: {conditions: [{type: NamesAccepted, status: "False", reason: KindConflict}]}`, "failed: its names were refused: KindConflict"},
		{"API service", `apiVersion: apiregistration.k8s.io/v1, kind: APIService, status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}`, "progressing: condition Available is False: MissingEndpoints"},
		{"denied request", `apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, status: {conditions: [{type: Denied, status: "True"}]}`, "failed: it was denied"},

		{"no status", aWidget + "spec: {}", "progressing: no controller has given it a status"},
		{"custom group under k8s.io", "apiVersion: gateway.networking.k8s.io/v1, kind: Gateway", "progressing: no controller has given it a status"},
		{"namesake of a built-in kind", `apiVersion: serving.knative.dev/v1, kind: Service, status: {conditions: [{type: Ready, status: Unknown}]}`, "progressing: condition Ready is Unknown"},
		{"old condition", aWidget + second + `status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`, "progressing: condition Ready is from an older generation"},
		{"old conditions of other types", aWidget + second + `status: {conditions: [{type: Synced, status: "True", observedGeneration: 1}]}`, "progressing: its controller has not yet seen generation 2"},
		{"generation as text", aWidget + second + `status: {observedGeneration: "1"}`, "progressing: its controller has not yet seen generation 2"},
		{"stalled", aWidget + `status: {conditions: [{type: Stalled, status: "True", message: bad chart}]}`, "failed: it is stalled: bad chart"},
		{"stalled before", aWidget + second + `status: {conditions: [{type: Stalled, status: "True", observedGeneration: 1}, {type: Ready, status: "True"}]}`, "ready"},
		{"phase", aWidget + "status: {phase: Provisioning}", "progressing: its phase is Provisioning"},
		{"status of another shape", aWidget + "status: {conditions: 3, url: x}", "ready"},
	} {
		t.Run(c.name, func(t *testing.T) { check(t, Of(parse(t, c.fields)), c.want) })
	}
}

func TestGoals(t *testing.T) {
	field := func(path, pattern string) []FieldMatch {
		match, err := NewFieldMatch(path, pattern)
		if err != nil {
			t.Fatal(err)
		}
		return []FieldMatch{match}
	}
	synced := []Condition{{Type: "Synced"}}
	failedJob := aJob + `status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded}]}`
	widget := aWidget + `status: {a: [{"b.c": hello}], count: 3, up: true, ratio: 0.5, empty: "", conditions: [{type: Synced, status: "True"}]}`
	for _, c := range []struct {
		name         string
		goal         Goal
		fields, want string
	}{
		{"exists", Goal{}, failedJob, "ready"},
		{"all parts", Goal{Ready: true, Conditions: synced, Fields: field("status.count", "^3$")}, widget, "ready"},
		{"one part unmet", Goal{Ready: true, Conditions: synced, Fields: field("status.count", "4")}, widget, `progressing: status.count is "3", which does not match "4"`},
		{"false condition", Goal{Conditions: []Condition{{"Synced", "False"}}}, widget, "progressing: condition Synced is True"},
		{"unanchored", Goal{Fields: field(`status.a[0]["b.c"]`, "ell")}, widget, "ready"},
		{"bool", Goal{Fields: field("status.up", "^true$")}, widget, "ready"},
		{"fraction", Goal{Fields: field("status.ratio", `^0\.500000$`)}, widget, "ready"},
		{"star and empty", Goal{Fields: field("status.empty", "*")}, widget, "ready"},
		{"star and absent", Goal{Fields: field("status.a[1].b", "*")}, widget, "progressing: status.a[1].b is not set"},
		{"field from an older generation", Goal{Fields: field("status.url", "*")}, aWidget + second + "status: {observedGeneration: 1, url: x}", "progressing: its controller has not yet seen generation 2"},
		{"secret", Goal{Fields: field("data.key", "^wanted$")}, "apiVersion: v1, kind: Secret, data: {key: aHVudGVyMg==}", "progressing: data.key does not match its pattern"},
		{"job that cannot complete", Goal{Conditions: []Condition{{Type: "Complete"}}}, failedJob, "failed: it failed: DeadlineExceeded"},
		{"job that should fail", Goal{Conditions: []Condition{{Type: "Failed"}}}, failedJob, "ready"},
		{"phase passed", Goal{Phases: []string{"Running"}}, aPod + "status: {phase: Succeeded}", "ready"},
		{"phase to come", Goal{Phases: []string{"Succeeded", "Failed"}}, aPod + "status: {phase: Running}", "progressing: its phase is Running, not Succeeded or Failed"},
		{"phase missed", Goal{Phases: []string{"Running"}}, aPod + "status: {phase: Failed}", "failed: its phase is Failed"},
		{"success unwanted", Goal{Phases: []string{"Failed"}}, aPod + "status: {phase: Succeeded}", "failed: it ended in phase Succeeded, not Failed"},
	} {
		t.Run(c.name, func(t *testing.T) { check(t, c.goal.Judge(parse(t, c.fields)), c.want) })
	}
}

func TestPatience(t *testing.T) {
	if got := Patience(parse(t, aDeployment+pastDeadline)); got != time.Minute {
		t.Errorf("a Deployment gets %s, want its progress deadline", got)
	}
	if got := Patience(parse(t, aJob)); got != 0 {
		t.Errorf("a Job gets %s, but its failure is final", got)
	}
}

func TestPromisesStatus(t *testing.T) {
	const subresource = "subresources: {status: {}}, "
	for version, want := range map[string]bool{
		subresource + "schema: {openAPIV3Schema: {properties: {status: {properties: {conditions: {}}}}}}": true,
		subresource + "schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}":           true,
		subresource + "schema: {openAPIV3Schema: {properties: {status: {properties: {bindings: {}}}}}}":   false,
		"schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}":                         false,
	} {
		if got := PromisesStatus(parse(t, "spec: {versions: [{name: v0}, {name: v1, "+version+"}]}"), "v1"); got != want {
			t.Errorf("%s: got %t", version, got)
		}
	}
}
