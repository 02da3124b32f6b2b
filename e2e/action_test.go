package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

func actionBlock(kind, name, config string) string {
	return fmt.Sprintf("action \"kubernetes_%s\" %q {\n  config {\n    namespace = var.namespace\n%s\n  }\n}\n", kind, name, config)
}

// triggeredAction is an action that a resource of its own sets off, so that one's failure holds up no other.
func triggeredAction(kind, name, config string) string {
	return actionBlock(kind, name, config) + fmt.Sprintf(`
resource "terraform_data" %[2]q {
  lifecycle {
    action_trigger {
      events  = [before_create]
      actions = [action.kubernetes_%[1]s.%[2]s]
    }
  }
}
`, kind, name)
}

func (c cluster) putRestartable(kind, name, image, more string) object.Ref {
	c.t.Helper()
	return c.put(fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %[2]s}, spec: {selector: {matchLabels: {app: %[2]s}},
		template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: app, image: %q}]}}, %s}}`, kind, name, image, more)).Ref()
}

func restartedAt(workload object.Object) string {
	return workload.Text("spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt")
}

func TestRolloutRestartAction(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.14", "")
		c, there := w.cluster, w.cluster.second()
		w.provider(fmt.Sprintf("config_path = %q\nclusters = { there = { config_path = %q } }", c.Kubeconfig, there.Kubeconfig))
		agent, db := c.putRestartable("DaemonSet", "agent", "agent:1", ""), c.putRestartable("StatefulSet", "db", "db:1", "serviceName: db")
		far := there.putRestartable("Deployment", "far", "web:1", "")
		const config = `
variable "level" { default = "info" }
resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = var.namespace
  }
  data = { level = var.level }
  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.kubernetes_rollout_restart.web, action.kubernetes_rollout_restart.agent, action.kubernetes_rollout_restart.db, action.kubernetes_rollout_restart.far]
    }
  }
}
resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = "web:1"
        }
      }
    }
  }
}
`
		restart := func(kind, name, more string) string { return fmt.Sprintf("kind = %q\nname = %q\n%s", kind, name, more) }
		w.config(config + actionBlock("rollout_restart", "web", restart("Deployment", "web", "")) +
			actionBlock("rollout_restart", "agent", restart("daemonset", "agent", "")) + actionBlock("rollout_restart", "db", restart("StatefulSet", "db", "")) +
			actionBlock("rollout_restart", "far", restart("Deployment", "far", "cluster = \"there\"\nwait_for_rollout = false")))
		w.apply()
		expectEqual(t, "the mark before a change", restartedAt(c.get(agent)), "")
		w.SetVar("level", "debug")
		web := c.deployment("web")
		expectContains(t, w.apply(), "Restarting "+web.String(), "Waiting for "+web.String(), web.String()+" rolled out", agent.String()+" rolled out", db.String()+" rolled out")
		for _, workload := range []object.Object{c.get(web), c.get(agent), c.get(db), there.get(far)} {
			expectEqual(t, workload.Ref().String()+" is marked", restartedAt(workload) != "", true)
		}
		expectEqual(t, "the generation that rolled out", c.get(web).Get("status", "observedGeneration"), any(int64(2)))
		w.expectEmptyPlan()

		paused, manual := c.putRestartable("Deployment", "paused", "web:1", "paused: true"), c.putRestartable("DaemonSet", "manual", "web:1", "updateStrategy: {type: OnDelete}")
		c.putRestartable("Deployment", "broken", testcluster.ImageCrash, "")
		w.config(triggeredAction("rollout_restart", "absent", restart("Deployment", "absent", "")) +
			triggeredAction("rollout_restart", "paused", restart("Deployment", "paused", "")) +
			triggeredAction("rollout_restart", "manual", restart("DaemonSet", "manual", "")) +
			triggeredAction("rollout_restart", "broken", restart("Deployment", "broken", "")) +
			triggeredAction("rollout_restart", "slow", restart("Deployment", "far", "cluster = \"there\"\ntimeouts { invoke = \"5s\" }")))
		expectContains(t, w.applyFails(), "The cluster has no such object", "It is paused", "Its update strategy is OnDelete",
			"/broken did not roll out", "CrashLoopBackOff", "/far did not roll out", "allow longer in the timeouts block")
		expectEqual(t, "the marks of what was refused", restartedAt(c.get(paused))+restartedAt(c.get(manual)), "")
	})
}

func jobManifest(name, image, container, spec string) string {
	return fmt.Sprintf("manifest = yamldecode(%q)\n", fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s},
		spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q, %s}]}}, %s}}`, name, image, container, spec))
}

func (c cluster) runsOf(name string) (jobs []object.Object) {
	c.t.Helper()
	for _, job := range try(c.List(c.t.Context(), "batch/v1", "Job", c.namespace)).or(c.t) {
		if strings.HasPrefix(job.Text("metadata", "name"), name+"-") {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func TestRunJobAction(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.14", "")
		c := w.cluster
		c.put(`{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 0 29 2 *", suspend: true, concurrencyPolicy: Forbid,
			jobTemplate: {metadata: {labels: {team: data}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: tick, image: "tick:1"}]}}}}}}`)
		w.config(triggeredAction("run_job", "migrate", jobManifest("migrate", "migrate:1", "", "")) +
			triggeredAction("run_job", "quiet", jobManifest("quiet", "migrate:1", "", "ttlSecondsAfterFinished: 0")+"show_logs = false") +
			triggeredAction("run_job", "nightly", `cron_job = "nightly"`))
		output := w.apply()
		expectContains(t, output, "Started Job "+c.namespace+"/migrate-", "/main: "+testcluster.ContainerLog, "/tick: "+testcluster.ContainerLog, " completed in ")
		expectEqual(t, "the lines of log", strings.Count(output, testcluster.ContainerLog), 2)
		nightly := c.runsOf("nightly")[0]
		expectEqual(t, "the template's label", nightly.Text("metadata", "labels", "team"), "data")
		expectEqual(t, "the owner", nightly.Items("metadata", "ownerReferences")[0].Text("name"), "nightly")
		w.apply("-invoke=action.kubernetes_run_job.migrate")
		runs := c.runsOf("migrate")
		expectEqual(t, "the runs", len(runs), 2)
		for _, job := range runs {
			expectEqual(t, "the pods that succeeded", job.Get("status", "succeeded"), any(int64(1)))
			expectEqual(t, "the time to live", job.Get("spec", "ttlSecondsAfterFinished"), any(int64(86400)))
		}
	})
}

func TestRunJobActionFailures(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.14", "")
		c := w.cluster
		const briefly = `timeouts { invoke = "5s" }`
		w.config(triggeredAction("run_job", "fails", jobManifest("fails", testcluster.ImageFail, "", "")) +
			triggeredAction("run_job", "unpulled", jobManifest("unpulled", testcluster.ImageMissing, "", "")+briefly) +
			triggeredAction("run_job", "suspended", jobManifest("suspended", "migrate:1", "", "suspend: true")) +
			triggeredAction("run_job", "absent", `cron_job = "absent"`))
		expectContains(t, w.applyFails(), "did not complete", "BackoffLimitExceeded", "exited with code 1", "ends:\n  "+testcluster.ContainerLog,
			"allow longer in the timeouts block", "so the Job was deleted", "It is suspended", "Cannot run CronJob "+c.namespace+"/absent")
		expectEqual(t, "the Jobs that never started", len(c.runsOf("unpulled")), 0)
		expectEqual(t, "the Jobs that failed", len(c.runsOf("fails")), 1)

		// An interrupt leaves a Job that has begun, and the next run does not start beside it.
		w.config(triggeredAction("run_job", "endless", jobManifest("endless", testcluster.ImageEndless, "", "")))
		run := w.inBackground("apply", "-auto-approve")
		run.until("the Job to run", func() bool {
			runs := c.runsOf("endless")
			return len(runs) > 0 && runs[0].Get("status", "ready") == int64(1)
		})
		run.interrupt()
		run.ends(1)
		w.config(triggeredAction("run_job", "endless", jobManifest("endless", "migrate:1", "", "")+briefly))
		expectContains(t, w.applyFails(), "has not finished, and the two must not overlap", "kubectl delete job")
		expectEqual(t, "the runs", len(c.runsOf("endless")), 1)

		w.config(triggeredAction("run_job", "typo", jobManifest("typo", "migrate:1", "comand: [x]", "")))
		expectContains(t, w.fails("plan"), "Cannot run Job "+c.namespace+"/typo", "comand")
		w.config(actionBlock("run_job", "none", "") + actionBlock("run_job", "pod", `manifest = { apiVersion = "v1", kind = "Pod" }`) +
			actionBlock("rollout_restart", "kind", "kind = \"Pod\"\nname = \"a\"\ntimeouts { invoke = \"soon\" }"))
		expectContains(t, w.fails("validate"), "Set either manifest", "It must be a Job", `"Pod" has no rollout`, `"soon" is not a positive duration`)
	})
}

func TestRunJobActionStreamsAMaskedLog(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.14", "")
		c := w.cluster
		c.put(`{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: from-the-secret}}`)
		lines := []string{"step one", "with from-the-secret", "and from-a-variable, from-a-url and from-write-only", "\x1b[2Jstep four"}
		var reads atomic.Int64
		w.proxy().Intercept(func(out http.ResponseWriter, r *http.Request, cluster http.Handler) {
			if !strings.HasSuffix(r.URL.Path, "/log") {
				cluster.ServeHTTP(out, r)
				return
			}
			// The log grows by two lines at each read, all in one instant.
			for _, line := range lines[:min(2*int(reads.Add(1)), len(lines))] {
				fmt.Fprintln(out, "2026-01-01T00:00:00.000000001Z "+line)
			}
		})
		w.config(triggeredAction("run_job", "migrate", jobManifest("migrate", testcluster.ImageEndless,
			`envFrom: [{secretRef: {name: db}}], env: [{name: API_TOKEN, value: from-a-variable}, {name: DB, value: "postgres://app:from-a-url@db"}]`, "")+
			`manifest_wo = { spec = { template = { spec = { containers = [{ name = "main", args = ["from-write-only"] }] } } } }`))
		run := w.inBackground("apply", "-auto-approve")
		run.until("the log to be read again", func() bool { return reads.Load() > 2 })
		pod := try(c.List(t.Context(), "v1", "Pod", c.namespace)).or(t)[0]
		expectEqual(t, "the write-only argument", pod.Items("spec", "containers")[0]["args"], any([]any{"from-write-only"}))
		c.status().patch(c.ref("v1", "Pod", pod.Ref().Name), `{status: {phase: Succeeded}}`)
		_, output, _ := strings.Cut(run.ends(0), "Started Job")
		for _, line := range []string{"step one", "with (sensitive)", "and (sensitive), (sensitive) and (sensitive)", " [2Jstep four"} {
			expectEqual(t, "the count of "+line, strings.Count(output, "/main: "+line), 1)
		}
	})
}

func TestRunJobActionKeepsBackALogThatItCannotMask(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	w.needsCLI("1.14", "")
	w.proxy().Intercept(func(out http.ResponseWriter, r *http.Request, cluster http.Handler) {
		if strings.Contains(r.URL.Path, "/secrets/") {
			r.Header.Set("Impersonate-User", "nobody")
		}
		cluster.ServeHTTP(out, r)
	})
	const usesSecret = `envFrom: [{secretRef: {name: db}}]`
	w.config(triggeredAction("run_job", "careful", jobManifest("careful", "migrate:1", usesSecret, "")) +
		triggeredAction("run_job", "asked", jobManifest("asked", "migrate:1", usesSecret, "")+"show_logs = true"))
	output := w.apply()
	expectContains(t, output, `it may quote the Secret "db"`)
	expectEqual(t, "the lines of log", strings.Count(output, testcluster.ContainerLog), 1)
}
