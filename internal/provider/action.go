package provider

import (
	"context"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/action"
	"hawser.local/hawser/internal/value"
)

var actions = sync.OnceValue(action.All)

func actionSchemas() map[string]*tfprotov6.ActionSchema {
	schemas := map[string]*tfprotov6.ActionSchema{}
	for name, schema := range schemasOf(actions()) {
		schemas[name] = &tfprotov6.ActionSchema{Schema: schema}
	}
	return schemas
}

// act runs a call on an action.
func (s *Server) act(ctx context.Context, name string, wire *tfprotov6.DynamicValue, run func(*exchange, resource.Action, value.Object) error) []*tfprotov6.Diagnostic {
	return s.handle(ctx, name, func(x *exchange) error {
		a, found := lookUp(x, actions())
		if !found {
			return nil
		}
		config := x.decode(wire, a.Schema().Type())
		if x.err != nil {
			return nil
		}
		// Terraform does not validate again once the values are known.
		if err := a.Validate(x.Call, config); err != nil {
			return err
		}
		return run(x, a, config)
	})
}

// ValidateActionConfig implements tfprotov6.ActionServer.
func (s *Server) ValidateActionConfig(ctx context.Context, request *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	return &tfprotov6.ValidateActionConfigResponse{Diagnostics: validate(ctx, s, actions(), request.ActionType, request.Config)}, nil
}

// PlanAction implements tfprotov6.ActionServer.
func (s *Server) PlanAction(ctx context.Context, request *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	response := &tfprotov6.PlanActionResponse{}
	response.Diagnostics = s.act(ctx, request.ActionType, request.Config, func(x *exchange, a resource.Action, config value.Object) error {
		x.MayDefer = request.ClientCapabilities != nil && request.ClientCapabilities.DeferralAllowed
		err := a.Plan(x.Call, config)
		response.Deferred = x.deferral()
		return err
	})
	return response, nil
}

// InvokeAction implements tfprotov6.ActionServer.
func (s *Server) InvokeAction(ctx context.Context, request *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	s.session.Applying.Store(true)
	return &tfprotov6.InvokeActionServerStream{Events: func(yield func(tfprotov6.InvokeActionEvent) bool) {
		var sending sync.Mutex
		reading := true
		send := func(event tfprotov6.InvokeActionEventType) {
			sending.Lock()
			defer sending.Unlock()
			reading = reading && yield(tfprotov6.InvokeActionEvent{Type: event})
		}
		diagnostics := s.act(cluster.Expecting(ctx), request.ActionType, request.Config, func(x *exchange, a resource.Action, config value.Object) error {
			return a.Invoke(x.Call, config, func(message string) {
				send(tfprotov6.ProgressInvokeActionEventType{Message: strings.ToValidUTF8(redact.Text(message), "?")})
			})
		})
		send(tfprotov6.CompletedInvokeActionEventType{Diagnostics: diagnostics})
	}}, nil
}
