// Package provider speaks the plugin protocol: it decodes a call, routes it to
// a resource type and encodes the answer. Every message leaves through here,
// redacted, and a panic becomes an error.
package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Server is the provider.
type Server struct {
	session *resource.Session
}

// New returns an unconfigured provider. It does no work.
func New() *Server { return &Server{session: &resource.Session{}} }

// exchange is one call's way in and out. It keeps the first error of
// decoding or encoding, so that a handler can check once.
type exchange struct {
	*resource.Call
	err error
}

// handle runs a call, and returns its diagnostics.
func (s *Server) handle(ctx context.Context, typeName string, run func(x *exchange) error) (diagnostics []*tfprotov6.Diagnostic) {
	x := &exchange{Call: &resource.Call{Context: ctx, Session: s.session, TypeName: typeName, Outcome: &resource.Outcome{}}}
	defer func() {
		if cause := recover(); cause != nil {
			x.err = resource.Panicked(typeName, cause)
		}
		diagnostics = append(diagnose(tfprotov6.DiagnosticSeverityWarning, x.Warnings), diagnose(tfprotov6.DiagnosticSeverityError, resource.Problems(x.err))...)
	}()
	if err := run(x); err != nil && !x.Deferred {
		x.err = err
	}
	return nil
}

func diagnose(severity tfprotov6.DiagnosticSeverity, problems []*resource.Problem) []*tfprotov6.Diagnostic {
	var diagnostics []*tfprotov6.Diagnostic
	for _, problem := range problems {
		diagnostics = append(diagnostics, &tfprotov6.Diagnostic{
			Severity:  severity,
			Summary:   strings.ToValidUTF8(redact.Text(problem.Summary), "?"),
			Detail:    strings.ToValidUTF8(redact.Text(problem.Detail), "?"),
			Attribute: problem.Path.Attribute(),
		})
	}
	return diagnostics
}

func (x *exchange) decode(wire *tfprotov6.DynamicValue, t *value.Type) value.Object {
	v, err := value.Decode(wire, t)
	if err != nil && x.err == nil {
		x.err = fmt.Errorf("decoding a value of %s: %w", x.TypeName, err)
	}
	return value.Block(v)
}

func (x *exchange) encode(v value.Object, t *value.Type) *tfprotov6.DynamicValue {
	wire, err := value.Encode(v, t)
	if err != nil && x.err == nil {
		x.err = fmt.Errorf("encoding a value of %s: %w", x.TypeName, err)
	}
	return wire
}

// deferral returns the answer that puts off a call whose connection is unknown, or nil.
func (x *exchange) deferral() *tfprotov6.Deferred {
	if !x.Deferred {
		return nil
	}
	return &tfprotov6.Deferred{Reason: tfprotov6.DeferredReasonProviderConfigUnknown}
}

// StopProvider implements tfprotov6.ProviderServer. The plugin library ends every call's context.
func (s *Server) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}
