package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/resource"
)

// reading is the answer of a data source or an ephemeral resource.
type reading struct {
	result      *tfprotov6.DynamicValue
	deferred    *tfprotov6.Deferred
	diagnostics []*tfprotov6.Diagnostic
}

func (s *Server) read(ctx context.Context, types map[string]resource.Reader, name string, wire *tfprotov6.DynamicValue, mayDefer bool) (r reading) {
	r.diagnostics = s.handle(ctx, name, func(x *exchange) error {
		reader, found := lookUp(x, types)
		if !found {
			return nil
		}
		x.MayDefer = mayDefer
		config := x.decode(wire, reader.Schema().Type())
		if x.err != nil {
			return nil
		}
		result, err := reader.Read(x.Call, config)
		if r.result, r.deferred = wire, x.deferral(); err == nil {
			r.result = x.encode(result, reader.Schema().Type())
		}
		return err
	})
	return r
}

// ValidateDataResourceConfig implements tfprotov6.DataSourceServer.
func (s *Server) ValidateDataResourceConfig(ctx context.Context, request *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: validate(ctx, s, dataSources(), request.TypeName, request.Config)}, nil
}

// ReadDataSource implements tfprotov6.DataSourceServer.
func (s *Server) ReadDataSource(ctx context.Context, request *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	r := s.read(ctx, dataSources(), request.TypeName, request.Config, request.ClientCapabilities != nil && request.ClientCapabilities.DeferralAllowed)
	return &tfprotov6.ReadDataSourceResponse{State: r.result, Deferred: r.deferred, Diagnostics: r.diagnostics}, nil
}

// ValidateEphemeralResourceConfig implements tfprotov6.EphemeralResourceServer.
func (s *Server) ValidateEphemeralResourceConfig(ctx context.Context, request *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: validate(ctx, s, ephemeralResources(), request.TypeName, request.Config)}, nil
}

// OpenEphemeralResource implements tfprotov6.EphemeralResourceServer.
func (s *Server) OpenEphemeralResource(ctx context.Context, request *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	// An apply opens it again, often before any other request.
	r := s.read(cluster.Expecting(ctx), ephemeralResources(), request.TypeName, request.Config, request.ClientCapabilities != nil && request.ClientCapabilities.DeferralAllowed)
	return &tfprotov6.OpenEphemeralResourceResponse{Result: r.result, Deferred: r.deferred, Diagnostics: r.diagnostics}, nil
}

// RenewEphemeralResource implements tfprotov6.EphemeralResourceServer. None asks to be renewed.
func (s *Server) RenewEphemeralResource(context.Context, *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return &tfprotov6.RenewEphemeralResourceResponse{}, nil
}

// CloseEphemeralResource implements tfprotov6.EphemeralResourceServer. None leaves anything open.
func (s *Server) CloseEphemeralResource(context.Context, *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{}, nil
}
