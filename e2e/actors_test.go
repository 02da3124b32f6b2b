package e2e

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// kubectl runs the real kubectl in the test's namespace, as a person would.
func (c cluster) kubectl(args ...string) {
	c.t.Helper()
	program := try(toolbox.Kubectl.Path(c.t.Context())).or(c.t)
	args = append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", runDir + "/kubectl", "--namespace", c.namespace}, args...)
	output, err := exec.CommandContext(c.t.Context(), program, args...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("kubectl %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

// defineKind installs the kind Gadget in a group of the test's own, and returns
// its apiVersion. spec is the schema of its spec, in one line of YAML.
func (c cluster) defineKind(spec string) string {
	c.t.Helper()
	group := c.namespace + ".example.com"
	c.put(fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: %[2]s, status: %[3]s}}`, group, spec, freeForm))
	eventually(c.t, "the kind to be served", func() bool {
		_, err := c.List(c.t.Context(), group+"/v1", "Gadget", c.namespace)
		return err == nil
	})
	return group + "/v1"
}

const freeForm = `{type: object, x-kubernetes-preserve-unknown-fields: true}`

// serveTLS starts a server of the test's own, which the cluster's CA vouches for.
func (c cluster) serveTLS(handler http.HandlerFunc) string {
	c.t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{try(tls.X509KeyPair([]byte(c.ServerCert), []byte(c.ServerKey))).or(c.t)}, MinVersion: tls.VersionTLS12}
	server.StartTLS()
	c.t.Cleanup(server.Close)
	return server.URL
}

// admit installs a mutating webhook for one resource in the test's namespace.
// decide returns a JSON patch, or else a reason to deny. probe is an object of
// that resource, by which the test learns that the webhook is in force.
func (c cluster) admit(resource, probe string, decide func(o object.Object) (patch, denial string)) {
	c.t.Helper()
	reached := make(chan struct{}, 1)
	url := c.serveTLS(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		review, _ := object.Decode(body)
		response := map[string]any{"uid": review.Text("request", "uid"), "allowed": true}
		if subject := review.Map("request", "object"); strings.HasPrefix(subject.Ref().Name, "probe-") {
			select {
			case reached <- struct{}{}:
			default:
			}
		} else if patch, denial := decide(subject); denial != "" {
			response["allowed"], response["status"] = false, map[string]any{"message": denial}
		} else if patch != "" {
			response["patchType"], response["patch"] = "JSONPatch", []byte(patch)
		}
		if err := json.NewEncoder(w).Encode(map[string]any{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}); err != nil {
			c.t.Error(err)
		}
	})
	c.put(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s-%[2]s}
webhooks:
- name: %[2]s.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [%[2]s], scope: Namespaced}]
  clientConfig: {url: %[3]q, caBundle: %[4]s}`, c.namespace, resource, url, base64.StdEncoding.EncodeToString([]byte(c.CA))))
	attempt := 0
	eventually(c.t, "the webhook to be called", func() bool {
		attempt++
		c.put(fmt.Sprintf("%s\nmetadata: {name: probe-%d}", probe, attempt))
		return len(reached) > 0
	})
}

func expectNone(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("found %q in:\n%s", part, text)
		}
	}
}

// expectActions checks what a plan would do to each resource that it changes.
func (w *workspace) expectActions(want map[string]string, args ...string) string {
	w.t.Helper()
	plan := w.plan(args...)
	if got := plan.Actions(); fmt.Sprint(got) != fmt.Sprint(want) {
		w.t.Fatalf("the plan is %v, want %v:\n%s", got, want, plan.Text)
	}
	return plan.Text
}
