package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/proxy"
)

// These tests hold the rig to what the other tests assume of it.

func sharedCluster(t *testing.T) cluster {
	t.Helper()
	return enter(t, try(fullCluster()).or(t), uniqueName())
}

func TestRigPlaysPodsByImage(t *testing.T) {
	t.Parallel()
	c := sharedCluster(t)
	cases := []struct{ image, phase, state, reason string }{
		{"busybox", "Succeeded", "terminated", "Completed"},
		{testcluster.ImageSlow, "Succeeded", "terminated", "Completed"},
		{testcluster.ImageEndless, "Running", "running", ""},
		{testcluster.ImageFail, "Failed", "terminated", "Error"},
		{testcluster.ImageCrash, "Running", "waiting", "CrashLoopBackOff"},
		{testcluster.ImageMissing, "Pending", "waiting", "ImagePullBackOff"},
	}
	for i, want := range cases {
		c.put(fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: job-%d}, spec: {backoffLimit: 0,
			template: {spec: {restartPolicy: Never, containers: [{name: main, image: "%s:1"}]}}}}`, i, want.image))
	}
	for _, want := range cases {
		var pod object.Object
		eventually(t, want.image+" to be "+want.phase, func() bool {
			for _, pod = range try(c.List(t.Context(), "v1", "Pod", c.namespace)).or(t) {
				if statuses := pod.Items("status", "containerStatuses"); len(statuses) == 1 && statuses[0].Text("image") == want.image+":1" {
					state := statuses[0].Map("state", want.state)
					return pod.Text("status", "phase") == want.phase && state != nil && state.Text("reason") == want.reason
				}
			}
			return false
		})
		if want.image == testcluster.ImageCrash {
			path := "/api/v1/namespaces/" + c.namespace + "/pods/" + pod.Ref().Name + "/log?previous=true&tailLines=5"
			expectContains(t, string(try(c.Do(t.Context(), http.MethodGet, path, "", nil)).or(t)), testcluster.ContainerLog)
		}
	}
}

func TestRigRestartsAndRemovesPods(t *testing.T) {
	t.Parallel()
	c := sharedCluster(t)
	pod := c.ref("v1", "Pod", "web")
	for _, step := range [][2]string{{testcluster.ImageMissing, "Pending"}, {"nginx", "Running"}} {
		c.put(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: main, image: %s}]}}`, step[0]))
		eventually(t, "the pod to be "+step[1], func() bool {
			status := c.get(pod).Map("status")
			return status.Text("phase") == step[1] && status.Text("podIP") != ""
		})
	}
	c.status().patch(pod, `{status: {message: written by the test}}`)
	expectEqual(t, "status message", c.get(pod).Text("status", "message"), "written by the test")
	c.remove(pod)
}

func TestRigConfinesAnAccount(t *testing.T) {
	t.Parallel()
	c := sharedCluster(t).second()
	confined := testcluster.NewClient(c.URL, c.CA, try(c.ConfinedToken(t.Context(), c.namespace)).or(t))
	c.through(confined).as("someone").put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: mine}, data: {a: b}}`)
	owners := c.get(c.ref("v1", "ConfigMap", "mine")).Items("metadata", "managedFields")
	expectEqual(t, "owner", owners[0].Text("manager"), "someone")
	if _, err := confined.Get(t.Context(), c.ref("v1", "Namespace", "kube-system")); !apierrors.IsForbidden(err) {
		t.Errorf("reading kube-system gave %v, want Forbidden", err)
	}
}

func TestRigProxyDelaysRecordsAndIntercepts(t *testing.T) {
	t.Parallel()
	const roundTrip = 100 * time.Millisecond
	c := sharedCluster(t)
	p := try(proxy.Start(c.Cluster, roundTrip)).or(t)
	defer p.Close()
	client := testcluster.NewClient(p.URL, c.CA, c.Token)
	c.through(client).put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: far}}`)
	expectEqual(t, "writes", len(p.Writes()), 1)

	p.Reset()
	p.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Error(w, r.Proto, http.StatusServiceUnavailable)
	})
	start := time.Now()
	_, err := client.Do(t.Context(), http.MethodGet, "/version", "", nil)
	if elapsed := time.Since(start); elapsed < roundTrip {
		t.Errorf("the answer came after only %s", elapsed)
	}
	expectContains(t, fmt.Sprint(err), "HTTP/2.0")
	expectEqual(t, "requests", fmt.Sprint(p.Requests()), "[GET /version?]")
}

func TestRigProxyStreamsAndCutsWatches(t *testing.T) {
	t.Parallel()
	c := sharedCluster(t)
	p := try(proxy.Start(c.Cluster, 10*time.Millisecond)).or(t)
	defer p.Close()
	watch := p.URL + "/api/v1/namespaces/" + c.namespace + "/secrets?watch=true&resourceVersion=0"
	request := try(http.NewRequestWithContext(t.Context(), http.MethodGet, watch, nil)).or(t)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := testcluster.Transport(c.CA).RoundTrip(request)
	must(t, err)
	defer response.Body.Close()

	c.put(`{apiVersion: v1, kind: Secret, metadata: {name: watched}}`)
	events := bufio.NewReader(response.Body)
	expectContains(t, try(events.ReadString('\n')).or(t), `"ADDED"`, `"watched"`)
	p.CutConnections()
	if event, err := events.ReadString('\n'); err == nil {
		t.Errorf("the watch went on with %s", event)
	}
}

func TestRigSwitchesProviders(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		must(t, w.Use(incumbent(t)))
		w.config(`
resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = var.namespace
  }
  data = { level = "info" }
}`)
		w.apply()
		expectContains(t, w.state().JSON, "hashicorp/kubernetes")
		w.switchTo(hawser(t))
		w.expectEmptyPlan()
		expectContains(t, w.state().JSON, product.Address)
	})
}

func TestRigDrivesTheCLI(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const address = "kubernetes_config_map_v1.settings"
		const complaint = "This sentence is long enough for the CLI to wrap it, and a test should still find it in the output in one piece, however many lines it was spread over."
		p := w.proxy()
		w.cluster.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}`)
		w.config(`
variable "level" {
  default = "debug"
  validation {
    condition     = var.level != ""
    error_message = "` + complaint + `"
  }
}
resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = var.namespace
  }
  data = { level = var.level }
}
output "level" { value = kubernetes_config_map_v1.settings.data.level }`)
		expectContains(t, w.applyFails("-var=level="), complaint)
		w.importAs(address, w.cluster.namespace+"/settings")
		plan := w.plan()
		expectEqual(t, "actions", plan.Actions(), map[string]string{address: "update"})
		expectEqual(t, "writes before apply", len(p.Writes()), 0)
		w.apply(plan.File)
		expectEqual(t, "output", w.state().Outputs.Text("level"), "debug")
		expectEqual(t, "state", w.state().Instances[address].Attributes.Text("data", "level"), "debug")
		w.expectEmptyPlan()
		w.destroy()
		w.cluster.expectGone(w.cluster.ref("v1", "ConfigMap", "settings"))
	})
}
