package provider

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/redact"
)

func TestAPanicBecomesARedactedError(t *testing.T) {
	redact.Add("panic-canary")
	diagnostics := New().handle(t.Context(), "kubernetes_pod_v1", func(*exchange) error { panic("holding panic-canary") })
	if len(diagnostics) != 1 || diagnostics[0].Severity != tfprotov6.DiagnosticSeverityError {
		t.Fatalf("got %v", diagnostics)
	}
	if detail := diagnostics[0].Detail; !strings.Contains(detail, "kubernetes_pod_v1: holding") || strings.Contains(detail, "panic-canary") {
		t.Errorf("the detail is %s", detail)
	}
}
