package e2e

import (
	"archive/zip"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
)

// writeSigningRequest writes request.pem, for a new key and the user "ada".
func (w *workspace) writeSigningRequest() string {
	w.t.Helper()
	_, key, err := ed25519.GenerateKey(nil)
	must(w.t, err)
	der := try(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{Subject: pkix.Name{CommonName: "ada"}}, key)).or(w.t)
	text := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}))
	w.write("request.pem", text)
	return text
}

func expectCertificateForAda(t *testing.T, text string) {
	t.Helper()
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		t.Fatalf("%q is no certificate", text)
	}
	expectEqual(t, "subject", try(x509.ParseCertificate(block.Bytes)).or(t).Subject.CommonName, "ada")
}

// userOf asks the cluster whom a token stands for.
func (c cluster) userOf(token string, audiences ...any) string {
	c.t.Helper()
	review := object.Object{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "spec": map[string]any{"token": token, "audiences": audiences}}
	return try(c.Create(c.t.Context(), review)).or(c.t).Text("status", "user", "username")
}

const signingSpec = `
  spec {
    request     = file("request.pem")
    signer_name = "kubernetes.io/kube-apiserver-client"
    usages      = ["client auth"]
  }`

const requestsConfig = `
variable "audience" { default = "vault" }
variable "note" { default = "a" }

resource "kubernetes_namespace_v1" "it" {
  metadata { name = "${var.namespace}-own" }
}
resource "kubernetes_default_service_account_v1" "it" {
  metadata {
    namespace = kubernetes_namespace_v1.it.id
    labels    = { note = var.note }
  }
  image_pull_secret { name = "registry" }
  automount_service_account_token = false
}
resource "kubernetes_token_request_v1" "bare" {
  metadata {
    name      = "default"
    namespace = kubernetes_default_service_account_v1.it.metadata[0].namespace
    labels    = { note = var.note }
  }
}
resource "kubernetes_token_request_v1" "full" {
  metadata {
    name      = "default"
    namespace = kubernetes_default_service_account_v1.it.metadata[0].namespace
  }
  spec {
    audiences          = [var.audience]
    expiration_seconds = 7200
  }
}
resource "kubernetes_certificate_signing_request_v1" "it" {
  metadata { generate_name = "${var.namespace}-" }` + signingSpec + `
}
`

// issuedValues returns the two tokens and the certificate of requestsConfig.
func (w *workspace) issuedValues() []string {
	instances := w.state().Instances
	return []string{
		instances["kubernetes_token_request_v1.bare"].Attributes.Text("token"),
		instances["kubernetes_token_request_v1.full"].Attributes.Text("token"),
		instances["kubernetes_certificate_signing_request_v1.it"].Attributes.Text("certificate"),
	}
}

func TestRequestsAreIssuedOnce(t *testing.T) {
	for name, first := range map[string]bool{"by Hawser": false, "by the incumbent": true} {
		t.Run(name, func(t *testing.T) {
			forEachCLI(t, func(t *testing.T, w *workspace) { testRequests(t, w, first) })
		})
	}
}

func testRequests(t *testing.T, w *workspace, incumbentFirst bool) {
	c := w.cluster
	c.namespace += "-own"
	account, user := c.ref("v1", "ServiceAccount", "default"), "system:serviceaccount:"+c.namespace+":default"
	w.writeSigningRequest()
	w.config(requestsConfig)
	if incumbentFirst {
		must(t, w.Use(incumbent(t)))
	}
	printed := w.apply()
	if incumbentFirst {
		w.switchTo(hawser(t))
	}
	issued, made := w.issuedValues(), c.get(account)
	expectNone(t, printed, issued[0], issued[1])
	expectEqual(t, "users", []string{c.userOf(issued[0]), c.userOf(issued[1], "vault")}, []string{user, user})
	expectCertificateForAda(t, issued[2])
	c.expectGone(c.ref("certificates.k8s.io/v1", "CertificateSigningRequest", w.state().Instances["kubernetes_certificate_signing_request_v1.it"].Attributes.Text("id")))
	expectEqual(t, "the account", []any{made["automountServiceAccountToken"], made.Items("imagePullSecrets")[0]["name"]}, []any{false, "registry"})
	w.expectEmptyPlan()

	w.SetVar("note", "b")
	w.SetVar("audience", "other")
	expectContains(t, w.apply(), "1 added, 2 changed, 1 destroyed")
	now := w.issuedValues()
	expectEqual(t, "what was not asked anew", []string{now[0], now[2]}, []string{issued[0], issued[2]})
	expectEqual(t, "the new token's user", c.userOf(now[1], "other"), user)
	expectEqual(t, "the account", []string{c.get(account).UID(), c.get(account).Text("metadata", "labels", "note")}, []string{made.UID(), "b"})

	w.config(`resource "kubernetes_namespace_v1" "it" {
  metadata { name = "${var.namespace}-own" }
}`)
	w.apply()
	eventually(t, "a clean account", func() bool { return c.exists(account) })
	expectEqual(t, "pull secrets", c.get(account)["imagePullSecrets"], nil)
}

func TestRequestsImportMoveAndFail(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		request := c.put(fmt.Sprintf(`{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: %s},
  spec: {request: %s, signerName: kubernetes.io/kube-apiserver-client, usages: [client auth]}}`,
			c.namespace, base64.StdEncoding.EncodeToString([]byte(w.writeSigningRequest())))).Ref()
		c.kubectl("certificate", "approve", c.namespace)
		eventually(t, "the certificate and the account", func() bool {
			return c.get(request).Text("status", "certificate") != "" && c.exists(c.ref("v1", "ServiceAccount", "default"))
		})
		both := func(suffix string) string {
			return `
resource "kubernetes_certificate_signing_request` + suffix + `" "it" {
  metadata { name = var.namespace }` + signingSpec + `
}
resource "kubernetes_default_service_account` + suffix + `" "it" {
  metadata { namespace = var.namespace }
}
`
		}
		w.config(both("") + `
import {
  to = kubernetes_certificate_signing_request.it
  id = var.namespace
}
import {
  to = kubernetes_default_service_account.it
  id = "${var.namespace}/default"
}`)
		expectContains(t, w.apply(), "2 imported, 0 added", "0 destroyed")

		w.config(both("_v1") + `
moved {
  from = kubernetes_certificate_signing_request.it
  to   = kubernetes_certificate_signing_request_v1.it
}
moved {
  from = kubernetes_default_service_account.it
  to   = kubernetes_default_service_account_v1.it
}
resource "kubernetes_certificate_signing_request_v1" "namesake" {
  metadata { name = var.namespace }` + signingSpec + `
}
resource "kubernetes_certificate_signing_request_v1" "unapproved" {
  auto_approve = false
  timeouts { create = "4s" }
  metadata { name = "${var.namespace}-unapproved" }` + signingSpec + `
}
resource "kubernetes_token_request_v1" "nobody" {
  timeouts { create = "4s" }
  metadata {
    name      = "nobody"
    namespace = var.namespace
  }
}`)
		expectContains(t, w.applyFails(), "3 to add, 0 to change, 0 to destroy",
			"approves only its own requests", "not been approved", "Cannot request a token for ServiceAccount "+c.namespace+"/nobody")
		state := w.state()
		expectEqual(t, "instances", len(state.Instances), 2)
		expectCertificateForAda(t, state.Instances["kubernetes_certificate_signing_request_v1.it"].Attributes.Text("certificate"))
		expectEqual(t, "the other request stays", c.exists(request), true)
		c.expectGone(c.ref(request.APIVersion, request.Kind, c.namespace+"-unapproved"))
	})
}

func TestADeniedSigningRequestEndsTheWait(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		request := c.ref("certificates.k8s.io/v1", "CertificateSigningRequest", c.namespace)
		w.writeSigningRequest()
		w.config(`
resource "kubernetes_certificate_signing_request_v1" "it" {
  auto_approve = false
  metadata { name = var.namespace }` + signingSpec + `
}`)
		run := w.inBackground("apply", "-auto-approve")
		run.until("the request", func() bool { return c.exists(request) })
		c.kubectl("certificate", "deny", c.namespace)
		expectContains(t, run.ends(1), "CertificateSigningRequest "+c.namespace, "denied")
		expectEqual(t, "instances", len(w.state().Instances), 0)
	})
}

func TestTokenAndDefaultAccountFollowTheirCluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		first, second := w.cluster, w.cluster.second()
		for _, c := range []cluster{first, second} {
			c.put(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}`)
		}
		w.config(`
variable "kubeconfig" {}
variable "revision" { default = 1 }
resource "terraform_data" "cluster" {
  input            = var.kubeconfig
  triggers_replace = var.revision
}
resource "kubernetes_token_request_v1" "it" {
  metadata {
    name      = "robot"
    namespace = var.namespace
  }
}
resource "kubernetes_default_service_account_v1" "it" {
  metadata { namespace = var.namespace }
  image_pull_secret { name = "registry" }
}`)
		token := func() string { return w.state().Instances["kubernetes_token_request_v1.it"].Attributes.Text("token") }
		// One context name, as a replaced cluster has.
		connect := func(c cluster) {
			w.SetVar("kubeconfig", strings.ReplaceAll(string(try(os.ReadFile(c.Kubeconfig)).or(t)), c.Context, "same"))
		}
		w.provider("kubeconfig = terraform_data.cluster.output")
		connect(first)
		w.apply()
		issued := token()

		w.SetVar("revision", "2")
		w.apply()
		expectEqual(t, "the token, when the cluster turns out the same", token(), issued)

		connect(second)
		w.accept(second)
		w.apply()
		expectEqual(t, "the user in the new cluster", second.userOf(token()), "system:serviceaccount:"+second.namespace+":robot")
		expectEqual(t, "its pull secrets", len(second.get(second.ref("v1", "ServiceAccount", "default")).Items("imagePullSecrets")), 1)

		w.provider(fmt.Sprintf("config_path = %q", first.Kubeconfig))
		expectContains(t, w.fails("plan"), "belongs to a different cluster")
	})
}

func TestEphemeralValuesAreStoredNowhere(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.11", "1.11")
		c := w.cluster
		c.put(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}`)
		c.put(`{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: ` + readersCanary + `}}`)
		w.writeSigningRequest()
		// The connection is unknown at plan, as a new cluster's is.
		w.provider("config_path = terraform_data.cluster.output")
		config := fmt.Sprintf(`resource "terraform_data" "cluster" { input = %q }`, c.Kubeconfig) + `
ephemeral "kubernetes_secret_v1" "it" {
  metadata {
    name      = "login"
    namespace = var.namespace
  }
  wait {}
}
ephemeral "kubernetes_resource" "it" {
  api_version = "v1"
  kind        = "Secret"
  metadata {
    name      = "login"
    namespace = var.namespace
  }
}
ephemeral "kubernetes_token_request_v1" "it" {
  metadata {
    name      = "robot"
    namespace = var.namespace
  }
  spec { expiration_seconds = 600 }
}
ephemeral "kubernetes_certificate_signing_request_v1" "it" {
  metadata { name = var.namespace }` + signingSpec + `
}
resource "kubernetes_secret_v1" "copy" {
  metadata {
    name      = "copy"
    namespace = var.namespace
  }
  data_wo_revision = 1
  data_wo = {
    typed       = ephemeral.kubernetes_secret_v1.it.data.password
    generic     = base64decode(ephemeral.kubernetes_resource.it.object.data.password)
    token       = ephemeral.kubernetes_token_request_v1.it.token
    expires     = timeadd(ephemeral.kubernetes_token_request_v1.it.expiration_timestamp, "0s")
    audience    = ephemeral.kubernetes_token_request_v1.it.spec.audiences[0]
    certificate = ephemeral.kubernetes_certificate_signing_request_v1.it.certificate
  }
}`
		w.config(config)
		if !w.hasCLI("1.11", "") {
			expectContains(t, w.fails("plan"), "only if the ephemeral resource has depends_on")
			config = regexp.MustCompile(`(?m)^ephemeral .*$`).ReplaceAllString(config, "$0\n  depends_on = [terraform_data.cluster]")
			w.config(config)
		}
		log := filepath.Join(w.Home, "provider.log")
		w.Env["TF_LOG_PROVIDER"], w.Env["TF_LOG_PATH"] = "TRACE", log
		traces := []string{w.apply()}
		copied := func(key string) string {
			return string(try(base64.StdEncoding.DecodeString(c.get(c.ref("v1", "Secret", "copy")).Text("data", key))).or(t))
		}
		expectEqual(t, "copies", []string{copied("typed"), copied("generic"), c.userOf(copied("token"), copied("audience"))},
			[]string{readersCanary, readersCanary, "system:serviceaccount:" + c.namespace + ":robot"})
		expectCertificateForAda(t, copied("certificate"))

		// This plan is connected, so it opens them all.
		saved := filepath.Join(w.Home, "saved.tfplan")
		traces = append(traces, w.expectEmptyPlan("-out="+saved), w.state().JSON, string(try(os.ReadFile(log)).or(t)))
		archive := try(zip.OpenReader(saved)).or(t)
		defer archive.Close()
		for _, file := range archive.File {
			traces = append(traces, string(try(io.ReadAll(try(file.Open()).or(t))).or(t)))
		}
		// Every token begins with the same header.
		header, _, _ := strings.Cut(copied("token"), ".")
		for _, secret := range []string{readersCanary, readersCanary64, header, "BEGIN CERTIFICATE-"} {
			expectEqual(t, "traces of "+secret, strings.Count(strings.Join(traces, "\n"), secret), 0)
		}
	})
}

func TestEphemeralValuesOfNewObjectsTakeOneApply(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.11", "1.11")
		c := w.cluster
		c.namespace += "-new"
		w.config(`
resource "kubernetes_namespace_v1" "it" {
  metadata { name = "${var.namespace}-new" }
}
resource "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = var.namespace
  }
  data = { password = "first" }
}
ephemeral "kubernetes_token_request_v1" "it" {
  metadata {
    name      = "default"
    namespace = kubernetes_namespace_v1.it.metadata[0].name
  }
}
ephemeral "kubernetes_secret_v1" "it" {
  metadata {
    name      = kubernetes_secret_v1.login.metadata[0].name
    namespace = var.namespace
  }
}
resource "kubernetes_secret_v1" "copy" {
  metadata {
    name      = "copy"
    namespace = kubernetes_namespace_v1.it.id
  }
  data_wo_revision = 1
  data_wo          = { token = ephemeral.kubernetes_token_request_v1.it.token, password = ephemeral.kubernetes_secret_v1.it.data.password }
}`)
		w.apply()
		copied := c.get(c.ref("v1", "Secret", "copy"))
		token := try(base64.StdEncoding.DecodeString(copied.Text("data", "token"))).or(t)
		expectEqual(t, "copies", []string{c.userOf(string(token)), copied.Text("data", "password")}, []string{"system:serviceaccount:" + c.namespace + ":default", "Zmlyc3Q="})
	})
}
