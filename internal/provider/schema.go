package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/resource"
)

var capabilities = &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true, PlanDestroy: true, MoveResourceState: true, GenerateResourceConfig: true}

// GetMetadata implements tfprotov6.ProviderServer.
func (s *Server) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	metadata := &tfprotov6.GetMetadataResponse{ServerCapabilities: capabilities}
	for name := range resources() {
		metadata.Resources = append(metadata.Resources, tfprotov6.ResourceMetadata{TypeName: name})
	}
	for name := range dataSources() {
		metadata.DataSources = append(metadata.DataSources, tfprotov6.DataSourceMetadata{TypeName: name})
	}
	for name := range ephemeralResources() {
		metadata.EphemeralResources = append(metadata.EphemeralResources, tfprotov6.EphemeralResourceMetadata{TypeName: name})
	}
	for name := range functions() {
		metadata.Functions = append(metadata.Functions, tfprotov6.FunctionMetadata{Name: name})
	}
	for name := range listings() {
		metadata.ListResources = append(metadata.ListResources, tfprotov6.ListResourceMetadata{TypeName: name})
	}
	for name := range actions() {
		metadata.Actions = append(metadata.Actions, tfprotov6.ActionMetadata{TypeName: name})
	}
	return metadata, nil
}

// GetProviderSchema implements tfprotov6.ProviderServer.
func (s *Server) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities:       capabilities,
		Provider:                 configSchema.Wire(),
		ResourceSchemas:          schemasOf(resources()),
		DataSourceSchemas:        schemasOf(dataSources()),
		EphemeralResourceSchemas: schemasOf(ephemeralResources()),
		ListResourceSchemas:      schemasOf(listings()),
		ActionSchemas:            actionSchemas(),
		Functions:                signatures(),
	}, nil
}

func schemasOf[T resource.Configurable](types map[string]T) map[string]*tfprotov6.Schema {
	schemas := make(map[string]*tfprotov6.Schema, len(types))
	for name, t := range types {
		schemas[name] = t.Schema().Wire()
	}
	return schemas
}

// lookUp returns the named type, or records an error.
func lookUp[T any](x *exchange, types map[string]T) (T, bool) {
	t, found := types[x.TypeName]
	if !found {
		x.err = &resource.Problem{Summary: "Unknown type " + x.TypeName, Detail: "This release of the provider does not have it."}
	}
	return t, found
}

// validate checks the configuration of a type of any sort.
func validate[T resource.Configurable](ctx context.Context, s *Server, types map[string]T, name string, wire *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	return s.handle(ctx, name, func(x *exchange) error {
		t, found := lookUp(x, types)
		if !found {
			return nil
		}
		if config := x.decode(wire, t.Schema().Type()); x.err == nil {
			return t.Validate(x.Call, config)
		}
		return nil
	})
}
