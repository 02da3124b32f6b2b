package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
)

const typedCases = `
parts:
  - &labels {app: SELF}
  - &selector {match_labels: *labels}
  - &app {name: app, image: "app:1"}
  - &claim {access_modes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - &job {template: {metadata: {}, spec: {container: [{<<: *app, liveness_probe: {tcp_socket: {port: "80"}}}]}}}
deployment_v1:
  web:
    spec:
      selector: *selector
      template:
        metadata: {labels: *labels}
        spec:
          security_context: {run_as_non_root: true}
          container: [{<<: *app, security_context: {read_only_root_filesystem: true}, resources: {limits: {cpu: "1"}}}]
  scratch:
    spec:
      replicas: "0"
      selector: *selector
      template: {metadata: {labels: *labels}, spec: {container: [*app], volume: [{name: a, ephemeral: {volume_claim_template: {spec: *claim}}}]}}
  windows:
    spec:
      replicas: "0"
      selector: *selector
      template:
        metadata: {labels: *labels}
        spec: {os: {name: windows}, container: [{<<: *app, security_context: {windows_options: {run_as_username: ContainerUser}}}]}
job_v1: {probe: {spec: *job}, image: {spec: *job}}
cron_job_v1: {nightly: {spec: {schedule: 0 0 30 2 *, job_template: {metadata: {}, spec: *job}}}}
pod_disruption_budget_v1: {web: {spec: {min_available: "1", selector: *selector}}}
stateful_set_v1:
  db:
    wait_for_rollout: false
    spec:
      service_name: db
      selector: *selector
      template: {metadata: {labels: *labels}, spec: {container: [*app]}}
      volume_claim_template: [{metadata: {name: data}, spec: *claim}]`

func TestTypedChangesUpdateOrReplaceByKind(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		f := parseFixture(t, typedCases)
		w.declare(f)
		w.apply()
		refs := w.refs()
		web, db := refs["kubernetes_deployment_v1.web"], refs["kubernetes_stateful_set_v1.db"]
		container := func(ref object.Ref) object.Object {
			return w.cluster.get(ref).Items("spec", "template", "spec", "containers")[0]
		}
		expectEqual(t, "the container's runAsNonRoot", container(web).Get("securityContext", "runAsNonRoot"), nil)
		w.cluster.as("hardening-controller").patch(web, `spec: {template: {spec: {setHostnameAsFQDN: true, hostUsers: false}}}`)
		hostUsers := w.cluster.get(web).Get("spec", "template", "spec", "hostUsers") // An older cluster drops it.
		pod, claim := w.cluster.ref("v1", "Pod", db.Name+"-0"), w.cluster.ref("v1", "PersistentVolumeClaim", "data-"+db.Name+"-0")
		eventually(t, "the StatefulSet's pod", func() bool { return w.cluster.exists(pod) })
		podUID, claimUID := w.cluster.get(pod).UID(), w.cluster.get(claim).UID()

		const first = "spec.template.spec.container.0."
		f.set("kubernetes_deployment_v1.web", first+"resources", nil)
		f.set("kubernetes_deployment_v1.web", first+"image", "app:2")
		f.set("kubernetes_deployment_v1.scratch", "spec.template.spec.volume.0.ephemeral.volume_claim_template.spec.access_modes", []any{"ReadWriteMany"})
		f.set("kubernetes_job_v1.probe", first+"liveness_probe.tcp_socket.port", "81")
		f.set("kubernetes_job_v1.image", first+"image", "app:2")
		f.set("kubernetes_cron_job_v1.nightly", "spec.job_template.spec.completions", 2)
		f.set("kubernetes_pod_disruption_budget_v1.web", "spec.min_available", "50%")
		f.set("kubernetes_stateful_set_v1.db", "spec.volume_claim_template.0.spec.resources.requests.storage", "2Gi")
		w.declare(f)
		plan := w.plan()
		expectEqual(t, "actions", plan.Actions(), map[string]string{
			"kubernetes_deployment_v1.web": "update", "kubernetes_deployment_v1.scratch": "update",
			"kubernetes_cron_job_v1.nightly": "update", "kubernetes_pod_disruption_budget_v1.web": "update",
			"kubernetes_job_v1.probe": "replace", "kubernetes_job_v1.image": "replace", "kubernetes_stateful_set_v1.db": "replace",
		})
		expectContains(t, plan.Text, "Its pods and claims keep running")
		w.apply(plan.File)

		live := w.snapshot()
		for path, want := range map[string]string{
			"kubernetes_deployment_v1.web .spec.template.spec.containers[0].resources":                                          `{}`,
			"kubernetes_deployment_v1.web .spec.template.spec.containers[0].image":                                              `"app:2"`,
			"kubernetes_deployment_v1.web .spec.template.spec.setHostnameAsFQDN":                                                `true`,
			"kubernetes_deployment_v1.scratch .spec.template.spec.volumes[0].ephemeral.volumeClaimTemplate.spec.accessModes[0]": `"ReadWriteMany"`,
			"kubernetes_job_v1.probe .spec.template.spec.containers[0].livenessProbe.tcpSocket.port":                            `81`,
			"kubernetes_job_v1.image .spec.template.spec.containers[0].image":                                                   `"app:2"`,
			"kubernetes_cron_job_v1.nightly .spec.jobTemplate.spec.completions":                                                 `2`,
			"kubernetes_pod_disruption_budget_v1.web .spec.minAvailable":                                                        `"50%"`,
			"kubernetes_stateful_set_v1.db .spec.volumeClaimTemplates[0].spec.resources.requests.storage":                       `"2Gi"`,
		} {
			expectEqual(t, path, live[path], want)
		}
		expectEqual(t, "hostUsers", w.cluster.get(web).Get("spec", "template", "spec", "hostUsers"), hostUsers)
		eventually(t, "the new StatefulSet to adopt its pod", func() bool {
			owners := w.cluster.get(pod).Items("metadata", "ownerReferences")
			return len(owners) == 1 && owners[0].Text("uid") == w.cluster.get(db).UID()
		})
		expectEqual(t, "the pod and its claim", []string{w.cluster.get(pod).UID(), w.cluster.get(claim).UID()}, []string{podUID, claimUID})
		w.expectEmptyPlan()
	})
}

func TestSecretDataBecomesWriteOnly(t *testing.T) {
	forEachCLIFromIncumbent(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.11", "1.11")
		w.declare(parseFixture(t, `
secret_v1:
  inherited: {data: {kept: first-password, gone: other-password}}
  hidden: {data_wo: {kept: hidden-password}, data_wo_revision: 1}`))
		w.apply()
		w.switchTo(hawser(t))
		f := parseFixture(t, `
secret_v1:
  inherited: {data_wo: {kept: first-password}, data_wo_revision: 1}
  hidden: {data_wo: {kept: hidden-password}, data_wo_revision: 1}
  own: {data: {kept: first-password, gone: other-password}}`)
		w.declare(f)
		expectContains(t, w.apply(), "1 added, 1 changed, 0 destroyed")
		f["kubernetes_secret_v1.own"] = f["kubernetes_secret_v1.inherited"]
		w.declare(f)
		w.apply()

		expectNone(t, w.state().JSON, "-password")
		for address, ref := range w.refs() {
			want := object.Object{"kept": "Zmlyc3QtcGFzc3dvcmQ="}
			if strings.HasSuffix(address, ".hidden") {
				want["kept"] = "aGlkZGVuLXBhc3N3b3Jk"
			}
			expectEqual(t, address, w.cluster.get(ref).Map("data"), want)
		}
		w.expectEmptyPlan()
	})
}

func TestRunOnceJobRunsAgainOnlyWhenItChanges(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		f := parseFixture(t, `
parts: [&spec {ttl_seconds_after_finished: "0", template: {metadata: {}, spec: {container: [{name: app, image: "app:1"}]}}}]
job_v1: {once: {run_once: true, spec: *spec}, always: {spec: *spec}}`)
		const once = "kubernetes_job_v1.once"
		// run applies, and returns the uid of the job that last ran, once its TTL has removed it.
		run := func(args ...string) string {
			w.declare(f)
			w.apply(args...)
			for _, ref := range w.refs() {
				eventually(t, "the TTL", func() bool { return !w.cluster.exists(ref) })
			}
			return w.state().Instances[once].Attributes.Items("metadata")[0].Text("uid")
		}
		first := run()
		w.expectActions(map[string]string{"kubernetes_job_v1.always": "create"})

		delete(f, "kubernetes_job_v1.always")
		f.set(once, "timeouts.create", "2m")
		expectEqual(t, "the job after a change of timeout, with no refresh", run("-refresh=false"), first)
		f.set(once, "spec.backoff_limit", 1)
		second := run()
		f.set(once, "spec.template.spec.container.0.image", "app:2")
		if third := run(); first == second || second == third {
			t.Errorf("a changed job did not run again: the uids are %s, %s and %s", first, second, third)
		}
		w.destroy()
	})
}

// newKinds are the types that hashicorp/kubernetes lacks.
const newKinds = `
parts:
  - &labels {app: SELF}
  - &template {metadata: {labels: *labels}, spec: {container: [{name: app, image: app}]}}
  - &devices {devices: {request: [{name: a, exactly: {device_class_name: none}}]}}
pod_template_v1: {new: {template: *template}}
replica_set_v1: {new: {spec: {selector: {match_labels: *labels}, template: *template}}}
custom_resource_definition_v1:
  new:
    metadata: {name: things.SELF.example.com}
    spec:
      group: SELF.example.com
      scope: Namespaced
      names: {kind: Thing, plural: things}
      version: [{name: v1, served: true, storage: true, schema: {open_api_v3_schema: '{"type": "object", "properties": {"spec": {"type": "number", "maximum": 1.5}}}'}}]
priority_level_configuration_v1: {new: {spec: {type: Limited, limited: {limit_response: {type: Queue, queuing: {}}}}}}
flow_schema_v1:
  new:
    spec:
      priority_level_configuration: {name: "${kubernetes_priority_level_configuration_v1.new.metadata[0].name}"}
      rule: [{subject: [{kind: User, user: {name: nobody}}], non_resource_rule: [{verbs: [get], non_resource_urls: [/none]}]}]
validating_admission_policy_binding_v1: {new: {spec: {policy_name: none, validation_actions: [Audit], match_resources: {}}}}
service_cidr_v1: {new: {spec: {cidrs: [192.0.2.0/28]}}}
volume_attributes_class_v1: {new: {driver_name: none.example.com, parameters: {a: b}}}
device_class_v1: {new: {spec: {selector: [{cel: {expression: "true"}}], config: [{opaque: {driver: none.example.com, parameters: '{"a": [1]}'}}]}}}
resource_claim_v1: {new: {spec: *devices}}
resource_claim_template_v1: {new: {spec: {spec: *devices}}}`

func TestKindsThatTheIncumbentLacks(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		f := parseFixture(t, newKinds)
		for kind, release := range map[string]string{
			"validating_admission_policy_binding": "1.30", "service_cidr": "1.33",
			"volume_attributes_class": "1.34", "device_class": "1.34", "resource_claim": "1.34", "resource_claim_template": "1.34",
		} {
			if !w.cluster.has(release) {
				t.Logf("leaving out %s, which needs Kubernetes %s", kind, release)
				f.dropType("kubernetes_" + kind + "_v1")
			}
		}
		w.declare(f)
		w.apply()
		before, refs := w.snapshot(), w.refs()
		for address := range f {
			f.set(address, "metadata.labels.a", "a")
		}
		w.declare(f)
		w.apply()
		// Controllers add their finalizers in their own time.
		changes := unexplained(before.changesTo(w.snapshot()), `\.metadata\.finalizers`)
		expectEqual(t, "new labels", len(changes), len(f))
		expectEqual(t, "other changes", unexplained(changes, ` \.metadata\.labels\.a: - => "a"$`), []string{})
		w.expectEmptyPlan()
		w.destroy()
		w.cluster.expectGone(slices.Collect(maps.Values(refs))...)
	})
}

func TestFieldsThatTheClusterLacksAreErrors(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const address = "kubernetes_pod_template_v1.a"
		f := parseFixture(t, `pod_template_v1: {a: {template: {spec: {container: [{name: app, image: app}]}}}}`)
		plain := f[address]

		// No release that the tests run on has this field.
		f.set(address, "template.spec.container.0.liveness_probe", map[string]any{"grpc": map[string]any{"port": 80, "mode": "TLS"}})
		w.declare(f)
		expectContains(t, w.fails("plan"), "liveness_probe[0].grpc[0].mode", "too old")

		// Every one of them has this one, behind a gate that is off.
		f[address] = plain
		f.set(address, "template.spec.volume", []any{map[string]any{"name": "a", "projected": map[string]any{
			"sources": map[string]any{"cluster_trust_bundle": map[string]any{"name": "a", "path": "a"}},
		}}})
		w.declare(f)
		expectContains(t, w.fails("plan"), "clusterTrustBundle", "feature gate")

		// No dry run can tell while the namespace is missing, so then the apply does.
		f["kubernetes_namespace_v1.a"] = object.Object{}
		f.set(address, "metadata.namespace", "${kubernetes_namespace_v1.a.metadata[0].name}")
		w.declare(f)
		expectContains(t, w.applyFails(), "clusterTrustBundle", "feature gate")
		w.run("untaint", address)
		expectContains(t, w.fails("plan"), "clusterTrustBundle", "feature gate")
	})
}
