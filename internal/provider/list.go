package provider

import (
	"context"
	"path"
	"regexp"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/resource"
)

// listings leave out a type's older names: nobody should generate those.
var listings = sync.OnceValue(func() map[string]resource.Listing {
	current := regexp.MustCompile(`_(v\d+|manifest)$`)
	all := map[string]resource.Listing{}
	for name, managed := range wholeObjects() {
		if whole, ok := managed.(resource.Lifecycle); ok && current.MatchString(name) {
			all[name] = resource.Listing{Of: whole}
		}
	}
	return all
})

// ValidateListResourceConfig implements tfprotov6.ListResourceServer.
func (s *Server) ValidateListResourceConfig(ctx context.Context, request *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return &tfprotov6.ValidateListResourceConfigResponse{Diagnostics: validate(ctx, s, listings(), request.TypeName, request.Config)}, nil
}

// ListResource implements tfprotov6.ListResourceServer. Terraform stops reading
// at its limit, so each result is held back until it is known whether it is the
// last, which carries the diagnostics.
func (s *Server) ListResource(ctx context.Context, request *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	return &tfprotov6.ListResourceServerStream{Results: func(yield func(tfprotov6.ListResourceResult) bool) {
		var held tfprotov6.ListResourceResult
		count, reading := int64(0), true
		diagnostics := s.handle(ctx, request.TypeName, func(x *exchange) error {
			listing, known := lookUp(x, listings())
			if !known {
				return nil
			}
			config := x.decode(request.Config, listing.Schema().Type())
			if x.err != nil {
				return nil
			}
			return listing.List(x.Call, config, request.IncludeResource, func(found resource.Found) bool {
				if count++; request.Limit > 0 && count > request.Limit {
					x.Warn("More objects match than the limit allows", "Only the first %d are listed. Raise limit in the list block, or narrow its config.", request.Limit)
					return false
				}
				reading = count == 1 || yield(held)
				held = x.result(listing.Of, found, request.IncludeResource)
				return reading && x.err == nil
			})
		})
		if held.Diagnostics = diagnostics; reading && (count > 0 || len(diagnostics) > 0) {
			yield(held)
		}
	}}, nil
}

func (x *exchange) result(managed resource.Managed, found resource.Found, whole bool) tfprotov6.ListResourceResult {
	result := tfprotov6.ListResourceResult{DisplayName: path.Join(found.Ref.Namespace, found.Ref.Name), Identity: x.identity(managed, found.State)}
	if whole {
		result.Resource = x.encode(found.State, managed.Schema().Type())
	}
	return result
}
