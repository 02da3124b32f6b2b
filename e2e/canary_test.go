package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/proxy"
)

// Each secret in these tests begins with one of these.
const (
	storedCanary   = "stored-canary"   // The configuration puts it in the state, but it is never printed.
	fleetingCanary = "fleeting-canary" // It is in no file either.
)

// canarySpellings returns a text as it is, and as it is found in base64 at each alignment.
func canarySpellings(text string) []string {
	spellings := []string{text}
	for skip := range 3 {
		rest := text[skip:]
		spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
	}
	return spellings
}

func expectNoCanary(t *testing.T, place, text string, canaries ...string) {
	t.Helper()
	for _, canary := range canaries {
		for _, spelling := range canarySpellings(canary) {
			if at := strings.Index(text, spelling); at >= 0 {
				t.Errorf("%s has %s:\n%s", place, canary, text[max(0, at-300):min(len(text), at+100)])
			}
		}
	}
}

// stateDump matches where the CLI itself logs a stored manifest: as it loads the
// state, and in OpenTofu when a refresh finds drift.
var stateDump = regexp.MustCompile(`\[DEBUG\] UpgradeResourceState: ignoring dynamic block: .*|- \.object\.data\S*: was .*|- \.manifest\S*: was cty\.StringVal\("[^"]*"\)`)

// canaryWatch searches all that a workspace's commands leave behind.
type canaryWatch struct {
	*workspace
	log func() string
}

func (w *workspace) watchForCanaries() canaryWatch {
	return canaryWatch{w, w.providerLog("TF_LOG", "TRACE")}
}

// search checks a command's output, and the log, the state and the saved plan as they are now.
func (w canaryWatch) search(output string) string {
	w.t.Helper()
	log := w.log()
	if !strings.Contains(log, "path=/api/v1/namespaces/") {
		w.t.Error("the log lacks the provider's requests")
	}
	expectNoCanary(w.t, "the output", output, storedCanary, fleetingCanary, w.cluster.Token)
	expectNoCanary(w.t, "the log", log, fleetingCanary, w.cluster.Token)
	expectNoCanary(w.t, "the log", stateDump.ReplaceAllString(log, ""), storedCanary)
	expectNoCanary(w.t, "the state", w.state().JSON, fleetingCanary, w.cluster.Token)
	for _, file := range try(filepath.Glob(filepath.Join(w.Dir, "*.tfplan"))).or(w.t) {
		archive := try(zip.OpenReader(file)).or(w.t)
		for _, entry := range archive.File {
			content := try(io.ReadAll(try(entry.Open()).or(w.t))).or(w.t)
			expectNoCanary(w.t, "the plan's "+entry.Name, string(content), fleetingCanary, w.cluster.Token)
		}
		must(w.t, archive.Close())
	}
	return output
}

// savedApply plans to a file, and returns the arguments that apply it.
func (w canaryWatch) savedApply() []string {
	w.t.Helper()
	w.search(w.run("plan", "-out=saved.tfplan"))
	return []string{"apply", "saved.tfplan"}
}

// canaryConfig writes a Secret in every way that there is, and write-only fields of another kind.
const canaryConfig = `
variable "revision" { default = 1 }
variable "stored" { sensitive = true }
ephemeral "kubernetes_secret_v1" "source" {
  metadata {
    name      = "source"
    namespace = var.namespace
  }
}
ephemeral "kubernetes_resource" "source" {
  api_version = "v1"
  kind        = "Secret"
  metadata {
    name      = "source"
    namespace = var.namespace
  }
}
locals {
  fleeting = "${ephemeral.kubernetes_secret_v1.source.data.password}-${var.revision}"
  encoded  = ephemeral.kubernetes_resource.source.object.data.password
  stored   = "${var.stored}-${var.revision}"
  secret = { for name in ["manifest", "manifest-wo", "patched", "bundle", "bundle-wo"] :
    name => { apiVersion = "v1", kind = "Secret", metadata = { name = name, namespace = var.namespace } }
  }
}
resource "kubernetes_secret_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  data = { password = "${local.stored}-typed" }
}
resource "kubernetes_secret_v1" "typed_wo" {
  metadata {
    name      = "typed-wo"
    namespace = var.namespace
  }
  data_wo          = { password = "${local.fleeting}-typed" }
  data_wo_revision = var.revision
}
resource "kubernetes_manifest" "secret" {
  manifest = merge(local.secret.manifest, { stringData = { password = "${local.stored}-manifest" } })
}
resource "kubernetes_manifest" "secret_wo" {
  manifest             = local.secret.manifest-wo
  manifest_wo          = { stringData = { password = "${local.fleeting}-manifest" }, data = { copy = local.encoded } }
  manifest_wo_revision = var.revision
}
resource "kubernetes_manifest" "deployment_wo" {
  manifest = {
    apiVersion = "apps/v1", kind = "Deployment", metadata = { name = "web", namespace = var.namespace }
    spec = {
      selector = { matchLabels = { app = "web" } }
      template = { metadata = { labels = { app = "web" } }, spec = { containers = [{ name = "main", image = "app" }] } }
    }
  }
  manifest_wo = {
    metadata = { annotations = { licence = "${local.fleeting}-annotation" } }
    spec     = { template = { spec = { containers = [{ name = "main", env = [{ name = "V${var.revision}", value = "${local.fleeting}-env" }] }] } } }
  }
  manifest_wo_revision = var.revision
}
resource "kubernetes_patch" "secret" {
  manifest = merge(local.secret.patched, { stringData = { password = "${local.stored}-patch" } })
}
resource "kubernetes_secret_v1_data" "secret" {
  metadata {
    name      = "narrow"
    namespace = var.namespace
  }
  data  = { password = "${local.stored}-narrow" }
  force = true
}
resource "kubernetes_bundle" "secret" {
  name = "${var.namespace}-plain"
  yaml = [yamlencode(merge(local.secret.bundle, { stringData = { password = "${local.stored}-bundle" } }))]
}
resource "kubernetes_bundle" "secret_wo" {
  name             = "${var.namespace}-wo"
  yaml_wo          = [yamlencode(merge(local.secret.bundle-wo, { stringData = { password = "${local.fleeting}-bundle" } }))]
  yaml_wo_revision = var.revision
}
`

var (
	storedSecrets   = []string{"typed", "manifest", "patched", "narrow", "bundle"}
	fleetingSecrets = []string{"typed-wo", "manifest-wo", "bundle-wo"}
)

func (c cluster) putPassword(name, password string) {
	c.t.Helper()
	c.put(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {password: %q}}`, name, base64.StdEncoding.EncodeToString([]byte(password))))
}

func passwordIn(secret object.Object) string {
	plain, _ := base64.StdEncoding.DecodeString(secret.Text("data", "password"))
	return string(plain)
}

func (w *workspace) useCanaries() (canaryWatch, *proxy.Proxy) {
	w.t.Helper()
	w.needsCLI("1.11", "1.11")
	p := w.proxy()
	w.provider(fmt.Sprintf("host = %q\ntoken = var.token\ncluster_ca_certificate = %q", p.URL, w.cluster.CA))
	w.write("token.tf", `variable "token" { ephemeral = true }`)
	w.SetVar("token", w.cluster.Token)
	w.SetVar("stored", storedCanary)
	w.config(canaryConfig)
	w.cluster.putPassword("source", fleetingCanary)
	w.cluster.putPassword("patched", storedCanary+"-original")
	w.cluster.putPassword("narrow", storedCanary+"-original")
	return w.watchForCanaries(), p
}

func (w canaryWatch) expectPasswords(revision string) {
	w.t.Helper()
	for prefix, names := range map[string][]string{storedCanary: storedSecrets, fleetingCanary: fleetingSecrets} {
		for _, name := range names {
			expectContains(w.t, passwordIn(w.cluster.get(w.cluster.ref("v1", "Secret", name))), prefix+"-"+revision)
		}
	}
}

// warnOfBody has the server quote each request's body and credential in a warning.
func warnOfBody(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	w.Header().Add("Warning", "299 - "+strconv.Quote("heard "+r.Header.Get("Authorization")+" "+string(body)))
	cluster.ServeHTTP(w, r)
}

func TestCanariesStayHiddenThroughALife(t *testing.T) {
	forEachCLI(t, func(t *testing.T, plain *workspace) {
		w, p := plain.useCanaries()
		p.Intercept(warnOfBody)
		expectContains(t, w.search(w.run(w.savedApply()...)), "heard Bearer (sensitive)")
		w.expectPasswords("1")
		expectContains(t, fmt.Sprint(w.cluster.get(w.cluster.ref("apps/v1", "Deployment", "web"))), fleetingCanary+"-1-env")
		expectContains(t, w.state().JSON, storedCanary)
		w.search(w.expectEmptyPlan())

		for prefix, names := range map[string][]string{storedCanary: storedSecrets, fleetingCanary: fleetingSecrets} {
			for _, name := range names {
				w.cluster.as("kubectl-edit").patch(w.cluster.ref("v1", "Secret", name), `{stringData: {password: `+prefix+`-drifted}}`)
			}
		}
		w.SetVar("revision", "2")
		w.search(w.run(w.savedApply()...))
		w.expectPasswords("2")
		w.search(w.run("show"))
		w.search(w.destroy())
	})
}

func TestCanariesStayHiddenWhenWritesFail(t *testing.T) {
	forEachCLI(t, func(t *testing.T, plain *workspace) {
		w, p := plain.useCanaries()
		w.cluster.admit("secrets", "apiVersion: v1\nkind: Secret", func(o object.Object) (patch, denial string) {
			if password := passwordIn(o); strings.Contains(password, "canary-3") {
				denial = fmt.Sprintf("%s is weak, in %v", password, o["data"])
			}
			return "", denial
		})
		expectDenials := func() {
			w.SetVar("revision", "3")
			output := w.search(w.applyFails("-parallelism=20"))
			expectEqual(t, "denials", strings.Count(output, "(sensitive) is weak"), len(storedSecrets)+len(fleetingSecrets))
		}
		expectDenials()
		w.SetVar("revision", "1")
		w.search(w.apply())
		expectDenials()

		// These writes take effect unbeknown to the state, so the refresh finds fields that it has not heard of.
		w.SetVar("revision", "4")
		p.Intercept(loseWritesForGood("cut off for " + w.cluster.Token))
		w.search(w.applyFails())
		p.Recover()
		w.savedApply() // The plan file holds the refreshed state.

		// Going back must send what the state thinks is there.
		w.SetVar("revision", "1")
		w.search(w.apply())
		w.expectPasswords("1")
	})
}

// Terraform does not tell a provider which values are sensitive.
func TestErrorsQuoteNoValueThatMayBeSensitive(t *testing.T) {
	forEachCLI(t, func(t *testing.T, plain *workspace) {
		w := plain.watchForCanaries()
		w.SetVar("stored", storedCanary)
		w.cluster.putPassword("unmanaged", "last words")
		w.config(fmt.Sprintf(`
variable "stored" { sensitive = true }
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = %q, kind = "Gadget", metadata = { name = "gadget", namespace = var.namespace }, spec = { pin = var.stored } }
}
resource "kubernetes_manifest" "crash" {
  manifest = {
    apiVersion = "v1", kind = "Pod", metadata = { name = "crash", namespace = var.namespace }
    spec = { containers = [{
      name    = "main", image = %q
      envFrom = [{ secretRef = { name = "unmanaged" } }], env = [{ name = "API_TOKEN", value = "simulated" }]
    }] }
  }
  wait { rollout = true }
}`, w.cluster.defineKind(`{type: object, properties: {pin: {type: string, pattern: "^[0-9]+$"}}}`), testcluster.ImageCrash))
		expectContains(t, w.search(w.applyFails()),
			"manifest.spec.pin: Invalid value: (not shown): spec.pin in body should match", "the (sensitive) of a (sensitive) container")
	})
}
