package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// GetResourceIdentitySchemas implements tfprotov6.ProviderServer.
func (s *Server) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	schemas := map[string]*tfprotov6.ResourceIdentitySchema{}
	for name, managed := range resources() {
		if identified, ok := managed.(resource.Identified); ok {
			schemas[name] = identified.IdentitySchema()
		}
	}
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

// UpgradeResourceIdentity implements tfprotov6.ResourceServer. An older
// identity has the same attributes or fewer, or is null; the next read completes it.
func (s *Server) UpgradeResourceIdentity(ctx context.Context, request *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	response := &tfprotov6.UpgradeResourceIdentityResponse{}
	response.Diagnostics = s.manage(ctx, request.TypeName, func(x *exchange, managed resource.Managed, _ *value.Type) error {
		identified, ok := managed.(resource.Identified)
		if !ok {
			return nil
		}
		var stored tfprotov6.DynamicValue
		if request.RawIdentity != nil {
			stored.JSON = request.RawIdentity.JSON
		}
		t := identityType(identified)
		response.UpgradedIdentity = &tfprotov6.ResourceIdentityData{IdentityData: x.encode(x.decode(&stored, t), t)}
		return nil
	})
	return response, nil
}

func identityType(identified resource.Identified) *value.Type {
	return value.TypeOf(identified.IdentitySchema().ValueType())
}

// identity returns the identity of a state, or nil if it has none.
func (x *exchange) identity(managed resource.Managed, state value.Object) *tfprotov6.ResourceIdentityData {
	identified, ok := managed.(resource.Identified)
	if !ok || state == nil {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: x.encode(identified.Identity(state), identityType(identified))}
}
