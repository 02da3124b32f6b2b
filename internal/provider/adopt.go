package provider

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// UpgradeResourceState implements tfprotov6.ResourceServer.
func (s *Server) UpgradeResourceState(ctx context.Context, request *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	response := &tfprotov6.UpgradeResourceStateResponse{}
	response.Diagnostics = s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) error {
		state, err := open(managed, request.Version, request.RawState)
		response.UpgradedState = x.encode(state, t)
		return err
	})
	return response, nil
}

// open reads a stored state. Without a type, it returns the JSON as it is.
func open(managed resource.Managed, version int64, raw *tfprotov6.RawState) (value.Object, error) {
	if raw == nil || len(raw.JSON) == 0 {
		return nil, &resource.Problem{
			Summary: "The state is too old",
			Detail:  "It was written by Terraform 0.11 or earlier. Apply once with hashicorp/kubernetes and a current Terraform first.",
		}
	}
	stored, err := value.ParseJSON(raw.JSON)
	if err == nil && managed != nil {
		if upgrader, ok := managed.(resource.Upgrader); ok && value.Block(stored) != nil {
			upgrader.Upgrade(version, value.Block(stored))
		}
		stored, err = value.FromJSON(stored, managed.Schema().Type())
	}
	if err != nil {
		return nil, &resource.Problem{Summary: "Cannot read the state", Detail: fmt.Sprintf("%v. Restore the state from a backup, or remove the resource from it and import the object.", err)}
	}
	return value.Block(stored), nil
}

// ImportResourceState implements tfprotov6.ResourceServer.
func (s *Server) ImportResourceState(ctx context.Context, request *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	response := &tfprotov6.ImportResourceStateResponse{}
	response.Diagnostics = s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) error {
		importer, ok := managed.(resource.Importer)
		if !ok {
			return &resource.Problem{Summary: "Cannot import " + request.TypeName, Detail: "It does not stand for a whole object. Apply it instead."}
		}
		var identity value.Object
		if identified, ok := managed.(resource.Identified); ok && request.ID == "" && request.Identity != nil {
			identity = x.decode(request.Identity.IdentityData, identityType(identified))
		}
		imported, err := importer.Import(x.Call, request.ID, identity)
		if err != nil {
			return err
		}
		response.ImportedResources = []*tfprotov6.ImportedResource{{
			TypeName: request.TypeName, State: x.encode(imported.State, t), Private: imported.Private, Identity: x.identity(managed, imported.State),
		}}
		return nil
	})
	return response, nil
}

// GenerateResourceConfig implements tfprotov6.ResourceServer.
func (s *Server) GenerateResourceConfig(ctx context.Context, request *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	response := &tfprotov6.GenerateResourceConfigResponse{}
	response.Diagnostics = s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, t *value.Type) (err error) {
		state := x.decode(request.State, t)
		if abridger, ok := managed.(resource.Abridger); ok && state != nil {
			state, err = abridger.Abridge(x.Call, state)
		}
		response.Config = x.encode(state, t)
		return err
	})
	return response, nil
}

// MoveResourceState implements tfprotov6.ResourceServer.
func (s *Server) MoveResourceState(ctx context.Context, request *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	response := &tfprotov6.MoveResourceStateResponse{}
	response.Diagnostics = s.manage(ctx, request.TargetTypeName, func(x *exchange, managed resource.Managed, t *value.Type) (err error) {
		source := resource.Source{TypeName: request.SourceTypeName, Instance: resource.Instance{Private: request.SourcePrivate}}
		// OpenTofu sends only the last part of the address.
		if path.Base(request.SourceProviderAddress) == path.Base(product.Address) {
			source.Type = resources()[request.SourceTypeName]
		}
		if source.State, err = open(source.Type, request.SourceSchemaVersion, request.SourceState); err != nil {
			return err
		}
		moved, err := move(source, request.TargetTypeName, managed)
		if err != nil {
			return err
		}
		response.TargetState, response.TargetPrivate, response.TargetIdentity = x.encode(moved.State, t), moved.Private, x.identity(managed, moved.State)
		return nil
	})
	return response, nil
}

func move(source resource.Source, name string, to resource.Managed) (resource.Instance, error) {
	if mover, ok := to.(resource.Mover); ok {
		return mover.MoveFrom(source)
	}
	// A type shares its state with its unversioned name, and with its namesake in hashicorp/kubernetes.
	if source.Type != nil && strings.TrimSuffix(source.TypeName, "_v1") == strings.TrimSuffix(name, "_v1") {
		return source.Instance, nil
	}
	return resource.Instance{}, resource.CannotMove(source, name+" takes no other type's state.")
}
