package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// manage runs a call on a resource type.
func (s *Server) manage(ctx context.Context, name string, run func(*exchange, resource.Managed, *value.Type) error) []*tfprotov6.Diagnostic {
	return s.handle(ctx, name, func(x *exchange) error {
		if managed, found := lookUp(x, resources()); found {
			return run(x, managed, managed.Schema().Type())
		}
		return nil
	})
}

// ValidateResourceConfig implements tfprotov6.ResourceServer.
func (s *Server) ValidateResourceConfig(ctx context.Context, request *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) error {
		config := x.decode(request.Config, t)
		if x.err != nil {
			return nil
		}
		keepsOut := request.ClientCapabilities != nil && request.ClientCapabilities.WriteOnlyAttributesAllowed
		for _, attribute := range managed.Schema().Wire().Block.Attributes {
			if v := config[attribute.Name]; attribute.WriteOnly && v != nil && !value.IsUnknown(v) && !keepsOut {
				return resource.Invalid(value.Path{attribute.Name}, "A write-only argument needs Terraform or OpenTofu 1.11 or later.")
			}
		}
		return managed.Validate(x.Call, config)
	})}, nil
}

// ReadResource implements tfprotov6.ResourceServer.
func (s *Server) ReadResource(ctx context.Context, request *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	response := &tfprotov6.ReadResourceResponse{NewState: request.CurrentState, Private: request.Private}
	response.Diagnostics = s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) error {
		x.MayDefer = request.ClientCapabilities != nil && request.ClientCapabilities.DeferralAllowed
		current := resource.Instance{State: x.decode(request.CurrentState, t), Private: request.Private}
		if x.err != nil || current.State == nil {
			return nil
		}
		read, err := managed.Read(x.Call, current)
		if err != nil {
			return err
		}
		response.NewState, response.Private, response.Deferred = x.encode(read.State, t), read.Private, x.deferral()
		response.NewIdentity = x.identity(managed, read.State)
		return nil
	})
	return response, nil
}

// PlanResourceChange implements tfprotov6.ResourceServer. The plan comes from
// the configuration: Terraform's proposal cannot tell an unset argument from a removed one.
func (s *Server) PlanResourceChange(ctx context.Context, request *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	response := &tfprotov6.PlanResourceChangeResponse{PlannedState: request.ProposedNewState, PlannedPrivate: request.PriorPrivate}
	response.Diagnostics = s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) error {
		x.MayDefer = request.ClientCapabilities != nil && request.ClientCapabilities.DeferralAllowed
		prior, config := x.decode(request.PriorState, t), x.decode(request.Config, t)
		if x.err != nil {
			return nil
		}
		if config == nil {
			response.PlannedPrivate = planDestroy(x, managed, resource.Instance{State: prior, Private: request.PriorPrivate})
			return nil
		}
		if prior != nil {
			// With no refresh before it, this is most likely the plan that an apply makes.
			x.Context = cluster.Expecting(x.Context)
		}
		plan, err := managed.Plan(x.Call, resource.Instance{State: prior, Private: request.PriorPrivate}, config)
		if err != nil {
			return err
		}
		response.PlannedState, response.PlannedPrivate, response.Deferred = x.encode(plan.State, t), plan.Private, x.deferral()
		for _, path := range plan.Replace {
			response.RequiresReplace = append(response.RequiresReplace, path.Attribute())
		}
		if prior != nil {
			response.PlannedIdentity = request.PriorIdentity
		}
		return nil
	})
	return response, nil
}

// planDestroy returns the private state for a delete, which must tell if the
// connection is unknown, since the run may then be replacing the cluster. A
// refresh records that, but older Terraform keeps it from a removed resource's delete.
func planDestroy(x *exchange, managed resource.Managed, prior resource.Instance) []byte {
	x.MayDefer = false
	if target, err := x.TryConnect(prior.State); prior.State == nil || target != nil || err != nil {
		return prior.Private
	}
	refreshed, err := managed.Read(x.Call, prior)
	if err != nil || refreshed.State == nil {
		return prior.Private
	}
	return refreshed.Private
}

// ApplyResourceChange implements tfprotov6.ResourceServer. If anything goes
// wrong before the type answers, the prior state stands.
func (s *Server) ApplyResourceChange(ctx context.Context, request *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	s.session.Applying.Store(true)
	response := &tfprotov6.ApplyResourceChangeResponse{NewState: request.PriorState, Private: request.PlannedPrivate}
	response.Diagnostics = s.manage(cluster.Expecting(ctx), request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) error {
		prior := resource.Instance{State: x.decode(request.PriorState, t), Private: request.PlannedPrivate}
		planned := resource.Instance{State: x.decode(request.PlannedState, t), Private: request.PlannedPrivate}
		config := x.decode(request.Config, t)
		if x.err != nil {
			return nil
		}
		result, err := apply(x.Call, managed, prior, planned, config)
		if state := x.encode(result.State, t); state != nil {
			response.NewState, response.Private, response.NewIdentity = state, result.Private, x.identity(managed, result.State)
		}
		return err
	})
	return response, nil
}

func apply(call *resource.Call, managed resource.Managed, prior, planned resource.Instance, config value.Object) (resource.Instance, error) {
	switch {
	case planned.State == nil:
		if err := managed.Delete(call, prior); err != nil {
			return prior, err
		}
		return resource.Instance{}, nil
	case prior.State == nil:
		return managed.Create(call, planned, config)
	}
	return managed.Update(call, prior, planned, config)
}
