package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

// rolloutForms are the prefixes of the Deployments that rollouts makes.
var rolloutForms = []string{"typed", "manifest", "bundle", "patch"}

// rollouts makes a Deployment in each form for each entry of var.apps.
const rollouts = `
variable "wait" { default = true }
variable "timeout" { default = "10m" }
variable "apps" {
  type = map(object({ image = optional(string, "app"), account = optional(string, "default"), pool = optional(map(string), {}), suffix = optional(string, "") }))
}
locals {
  deployments = { for form in ["manifest", "bundle", "patch"] : form => { for name, app in var.apps : name => {
    apiVersion = "apps/v1", kind = "Deployment", metadata = { name = "${form}-${name}", namespace = "${var.namespace}${app.suffix}" }
    spec = {
      selector = { matchLabels = { app = "${form}-${name}" } }
      template = {
        metadata = { labels = { app = "${form}-${name}" } }
        spec     = { serviceAccountName = app.account, nodeSelector = app.pool, containers = [{ name = "main", image = app.image }] }
      }
    }
  } } }
}
resource "kubernetes_deployment_v1" "app" {
  for_each = var.apps
  metadata {
    name      = "typed-${each.key}"
    namespace = "${var.namespace}${each.value.suffix}"
  }
  spec {
    selector { match_labels = { app = "typed-${each.key}" } }
    template {
      metadata { labels = { app = "typed-${each.key}" } }
      spec {
        service_account_name = each.value.account
        node_selector        = each.value.pool
        container {
          name  = "main"
          image = each.value.image
        }
      }
    }
  }
  wait_for_rollout = var.wait
  timeouts {
    create = var.timeout
    update = var.timeout
  }
}
resource "kubernetes_manifest" "app" {
  for_each = var.apps
  manifest = local.deployments.manifest[each.key]
  wait { rollout = var.wait }
  timeouts {
    create = var.timeout
    update = var.timeout
  }
}
resource "kubernetes_bundle" "app" {
  for_each  = var.apps
  name      = "${var.namespace}-${each.key}"
  manifests = [local.deployments.bundle[each.key]]
  wait      = var.wait
  timeouts {
    create = var.timeout
    update = var.timeout
  }
}
resource "kubernetes_patch" "app" {
  for_each = var.apps
  manifest = merge(local.deployments.patch[each.key], { spec = { replicas = 1, template = local.deployments.patch[each.key].spec.template } })
  wait { rollout = var.wait }
  timeouts {
    create = var.timeout
    update = var.timeout
  }
}
`

// useRollouts also makes the patches' targets, with no pods yet.
func (w *workspace) useRollouts(apps ...string) {
	w.t.Helper()
	w.config(rollouts)
	for _, app := range apps {
		w.cluster.putIdleDeployment("patch-" + app)
	}
}

func (c cluster) putIdleDeployment(name string) {
	c.t.Helper()
	c.put(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: 0, selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: app}]}}}}`, name))
}

// stuckPods returns the pods that cannot pull their image, and whose app label ends as given.
func (c cluster) stuckPods(app string) (pods []object.Object) {
	c.t.Helper()
	for _, pod := range try(c.List(c.t.Context(), "v1", "Pod", c.namespace)).or(c.t) {
		if strings.HasSuffix(pod.Text("metadata", "labels", "app"), app) && strings.Contains(fmt.Sprint(pod["status"]), "ImagePullBackOff") {
			pods = append(pods, pod)
		}
	}
	return pods
}

// playKubelet says why each form's stuck pod waits.
func (c cluster) playKubelet(app, reason, message string) {
	c.t.Helper()
	eventually(c.t, "the pods of "+app, func() bool { return len(c.stuckPods(app)) == len(rolloutForms) })
	for _, pod := range c.stuckPods(app) {
		c.status().patch(c.ref("v1", "Pod", pod.Ref().Name), fmt.Sprintf(
			`{status: {containerStatuses: [{name: main, image: %q, state: {waiting: {reason: %s, message: %q}}}]}}`, testcluster.ImageMissing, reason, message))
	}
}

// providerLog sends the provider's log to a file, and returns a function that reads it.
func (w *workspace) providerLog(variable, level string) func() string {
	file := filepath.Join(w.Home, "provider.log")
	w.write("../home/provider.log", "")
	w.Env[variable], w.Env["TF_LOG_PATH"] = level, file
	return func() string { return string(try(os.ReadFile(file)).or(w.t)) }
}

// The timeout is ten minutes, so these errors come because failure is certain.
func TestCertainFailureEndsTheWait(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.useRollouts("image", "crash")
		w.SetVar("apps", `{ image = {} }`)
		w.apply()

		w.SetVar("apps", fmt.Sprintf(`{ image = { image = %q }, crash = { image = %q } }`, testcluster.ImageMissing, testcluster.ImageCrash))
		run := w.inBackground("apply", "-auto-approve")
		w.cluster.playKubelet("image", "ErrImagePull", "rpc error: code = NotFound desc = failed to pull and unpack image")
		// A pod that was crashing long before a wait gets one more restart, which the simulated node never makes.
		for _, output := range []string{run.ends(1), w.applyFails("-var=timeout=1m")} {
			for _, form := range rolloutForms {
				heading := "Deployment " + w.cluster.namespace + "/" + form
				expectContains(t, errorHeaded(t, output, heading+"-image did not roll out on cluster"),
					"0 of 1 new pods are ready, and 1 old pod remains. Pod "+form+"-image-",
					`container "main": ErrImagePull: image "test.invalid/missing" was not found.`, "apply again. To apply without waiting, ")
				expectContains(t, errorHeaded(t, output, heading+"-crash did not roll out on cluster"),
					"CrashLoopBackOff after 5 restarts: exited with code 1", testcluster.ContainerLog)
			}
		}

		w.SetVar("apps", `{ image = {}, crash = {} }`)
		w.apply()
		w.expectEmptyPlan()
	})
}

func TestTimedOutWaitGivesTheCauseAndWaitsAgain(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		full := enter(t, c.Cluster, c.namespace+"-full")
		quota := full.put(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: "0"}}}`).Ref()
		full.status().patch(quota, `{status: {hard: {pods: "0"}, used: {pods: "0"}}}`)
		full.putIdleDeployment("patch-quota")
		w.useRollouts("account", "node", "settings")
		w.SetVar("apps", fmt.Sprintf(`{ account = { account = "late" }, quota = { suffix = "-full" }, node = { pool = { pool = "gpu" } }, settings = { image = %q } }`,
			testcluster.ImageMissing))
		// The causes are in place before the wait starts, however slow the controllers are.
		w.apply("-var=wait=false")
		c.playKubelet("settings", "CreateContainerConfigError", `configmap "settings" not found`)
		for phrase, count := range map[string]func() string{
			"ReplicaFailure": func() string {
				return fmt.Sprint(try(c.List(t.Context(), "apps/v1", "Deployment", c.namespace)).or(t))
			},
			"exceeded quota": func() string {
				return fmt.Sprint(try(c.List(t.Context(), "apps/v1", "Deployment", full.namespace)).or(t))
			},
			"reason:Unschedulable": func() string { return fmt.Sprint(try(c.List(t.Context(), "v1", "Pod", c.namespace)).or(t)) },
		} {
			eventually(t, phrase, func() bool { return strings.Count(count(), phrase) >= len(rolloutForms) })
		}

		w.SetVar("timeout", "3s")
		for range 2 {
			output := w.applyFails("-parallelism=20")
			for _, form := range rolloutForms {
				for app, cause := range map[string]string{
					"account":  `serviceaccount "late" not found`,
					"quota":    "exceeded quota: none",
					"node":     "didn't match Pod's node affinity/selector",
					"settings": `container "main": CreateContainerConfigError: configmap "settings" not found`,
				} {
					problem := errorHeaded(t, output, form+"-"+app+" did not roll out on cluster")
					expectContains(t, problem, "0 of 1 new pods are ready.", cause, "allow longer in the timeouts block")
				}
			}
		}
	})
}

func TestTimedOutCreateIsInState(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.useRollouts("late")
		w.SetVar("apps", `{ late = { account = "late" } }`)
		w.SetVar("timeout", "4s")
		w.applyFails()
		expectEqual(t, "resources in the state", len(w.state().Instances), len(rolloutForms))
		expectContains(t, w.applyFails(), "did not roll out")

		w.cluster.put(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: late}}`)
		w.SetVar("timeout", "10m")
		w.apply()
		w.destroy()
		expectEqual(t, "deployments, the patch's target included", len(try(w.cluster.List(t.Context(), "apps/v1", "Deployment", w.cluster.namespace)).or(t)), 1)
	})
}

func TestInterruptedWaitKeepsTheObject(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		log := w.providerLog("TF_LOG_PROVIDER", "INFO")
		w.useRollouts("stuck")
		w.SetVar("apps", `{ stuck = { pool = { pool = "gpu" } } }`)
		run := w.inBackground("apply", "-auto-approve")
		run.until("progress in the log", func() bool { return strings.Count(log(), "0 of 1 new pods are ready") >= len(rolloutForms) })
		run.interrupt()
		// The rig kills a CLI that has not stopped in 30 seconds, which gives another code.
		output := run.ends(1)
		expectContains(t, output, "typed-stuck is not ready yet on cluster", "0 of 1 new pods are ready.")
		w.expectActions(map[string]string{
			`kubernetes_deployment_v1.app["stuck"]`: "update", `kubernetes_manifest.app["stuck"]`: "update", `kubernetes_patch.app["stuck"]`: "update",
			`kubernetes_bundle.app["stuck"]`: "replace", // Which keeps its objects.
		})
		w.destroy()
		expectEqual(t, "deployments, the patch's target included", len(try(w.cluster.List(t.Context(), "apps/v1", "Deployment", w.cluster.namespace)).or(t)), 1)
	})
}

// The next refresh shows the update as made, and must not take the rollout for done.
func TestUpdateWithALostAnswerStillWaits(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p := w.proxy()
		w.useRollouts("web")
		w.SetVar("timeout", "90s")
		w.SetVar("apps", `{ web = {} }`)
		w.apply()
		w.SetVar("apps", fmt.Sprintf(`{ web = { image = %q } }`, testcluster.ImageCrash))
		p.Intercept(loseWritesForGood("cut off"))
		w.applyFails()
		p.Recover()
		output := w.applyFails()
		for _, form := range rolloutForms {
			errorHeaded(t, output, form+"-web did not roll out")
		}
	})
}

func TestWaitCombinesItsPartsAndSurvivesCuts(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p, c, log := w.proxy(), w.cluster, w.providerLog("TF_LOG_PROVIDER", "INFO")
		gadget := c.ref(c.defineKind(freeForm), "Gadget", "gadget")
		w.config(fmt.Sprintf(`
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = %q, kind = "Gadget", metadata = { name = "gadget", namespace = var.namespace }, spec = { size = 1 } }
  wait {
    rollout = true
    fields  = { "status.address" = "^10\\." }
    condition { type = "Synced" }
  }
}
output "address" { value = kubernetes_manifest.gadget.object.status.address }`, gadget.APIVersion))
		run := w.inBackground("apply", "-auto-approve")
		const ready, synced = `{type: Ready, status: "True"}`, `{type: Synced, status: "True"}`
		for _, step := range [][2]string{
			{"no controller has given it a status", `{observedGeneration: 0, address: 10.0.0.1, conditions: [` + ready + `,` + synced + `]}`},
			{"has not yet seen generation 1", `{observedGeneration: 1, conditions: [{type: Ready, status: "False"},` + synced + `]}`},
			{"condition Ready is False", `{conditions: [` + ready + `]}`},
			{"no condition Synced yet", `{address: none, conditions: [` + ready + `,` + synced + `]}`},
			{"which does not match", `{address: 10.0.0.2}`},
		} {
			run.until(step[0], func() bool { return strings.Contains(log(), step[0]) })
			p.CutConnections()
			c.status().patch(gadget, `{status: `+step[1]+`}`)
		}
		run.ends(0)
		expectEqual(t, "address", w.state().Outputs.Text("address"), "10.0.0.2")
	})
}

func TestWorkloadsThatNeverFinishRollingDoNotHang(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		var config strings.Builder
		for _, workload := range [][3]string{
			{"daemon_set", "daemons", ""},
			{"deployment", "paused", `paused = var.image != "app:1"`},
			{"stateful_set", "on-delete", "service_name = \"db\"\nupdate_strategy { type = \"OnDelete\" }"},
			{"stateful_set", "partition", "service_name = \"db\"\nreplicas = 2\nupdate_strategy {\ntype = \"RollingUpdate\"\nrolling_update { partition = 1 }\n}"},
		} {
			fmt.Fprintf(&config, `
resource "kubernetes_%s_v1" %[2]q {
  metadata {
    name      = %[2]q
    namespace = var.namespace
  }
  spec {
    %s
    selector { match_labels = { app = %[2]q } }
    template {
      metadata { labels = { app = %[2]q } }
      spec {
        node_selector = { "kubernetes.io/hostname" = %[4]q }
        container {
          name  = "main"
          image = var.image
        }
      }
    }
  }
}`, workload[0], workload[1], workload[2], testcluster.NodeName)
		}
		w.config(config.String() + `
variable "image" { default = "app:1" }
resource "kubernetes_storage_class_v1" "late" {
  metadata { name = var.namespace }
  storage_provisioner = "example.com/disks"
  volume_binding_mode = "WaitForFirstConsumer"
}
resource "kubernetes_persistent_volume_claim_v1" "data" {
  metadata {
    name      = "data"
    namespace = var.namespace
  }
  spec {
    storage_class_name = kubernetes_storage_class_v1.late.id
    access_modes       = ["ReadWriteOnce"]
    resources { requests = { storage = "1Gi" } }
  }
}`)
		w.apply()
		w.apply("-var=image=" + testcluster.ImageSlow)
		updated := map[string]int{}
		for _, pod := range try(w.cluster.List(t.Context(), "v1", "Pod", w.cluster.namespace)).or(t) {
			if pod.Items("spec", "containers")[0].Text("image") == testcluster.ImageSlow && pod.Text("status", "phase") == "Running" {
				updated[pod.Text("metadata", "labels", "app")]++
			}
		}
		expectEqual(t, "new pods that run", updated, map[string]int{"daemons": 1, "partition": 1})
	})
}

func TestJobThatVanishesSucceedsOnlyIfItCompleted(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.config(fmt.Sprintf(`
resource "kubernetes_job_v1" "job" {
  for_each = { brief = "app", endless = %q, failing = %q }
  metadata {
    name      = each.key
    namespace = var.namespace
  }
  spec {
    backoff_limit              = 0
    ttl_seconds_after_finished = each.key == "brief" ? 0 : null
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name  = "main"
          image = each.value
        }
      }
    }
  }
  timeouts { create = "10m" }
}`, testcluster.ImageEndless, testcluster.ImageFail))
		run := w.inBackground("apply", "-auto-approve")
		endless := w.cluster.ref("batch/v1", "Job", "endless")
		run.until("the job", func() bool { return w.cluster.exists(endless) })
		must(t, w.cluster.Delete(t.Context(), endless))
		output := run.ends(1)
		expectContains(t, errorHeaded(t, output, "endless did not complete"), "deleted")
		expectContains(t, errorHeaded(t, output, "failing did not complete"), "BackoffLimitExceeded", "exited with code 1", testcluster.ContainerLog)
		expectContains(t, output, `kubernetes_job_v1.job["brief"]: Creation complete`)
	})
}

func TestBundleWaitsOnlyForWhatAControllerHasClaimed(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, log := w.cluster, w.providerLog("TF_LOG_PROVIDER", "INFO")
		w.config(fmt.Sprintf(`
locals { balancer = { type = "LoadBalancer", allocateLoadBalancerNodePorts = false, ports = [{ port = 80 }] } }
resource "kubernetes_bundle" "app" {
  name      = var.namespace
  namespace = var.namespace
  manifests = [
    { apiVersion = %q, kind = "Gadget", metadata = { name = "ignored" } },
    { apiVersion = "v1", kind = "Service", metadata = { name = "ignored" }, spec = local.balancer },
    { apiVersion = "v1", kind = "Service", metadata = { name = "claimed", finalizers = ["example.com/balancer"] }, spec = local.balancer },
  ]
}`, c.defineKind(freeForm)))
		run := w.inBackground("apply", "-auto-approve")
		run.until("two to be excused", func() bool { return strings.Count(log(), "no controller has claimed it") >= 2 })
		c.status().patch(c.ref("v1", "Service", "claimed"), `{status: {loadBalancer: {ingress: [{hostname: web.example.com}]}}}`)
		run.ends(0)
		expectEqual(t, "objects excused", strings.Count(log(), "no controller has claimed it"), 2)
		w.expectEmptyPlan()
	})
}
