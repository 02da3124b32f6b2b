package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/value"
)

func signatures() map[string]*tfprotov6.Function {
	all := map[string]*tfprotov6.Function{}
	for name, function := range functions() {
		all[name] = function.Signature
	}
	return all
}

// GetFunctions implements tfprotov6.FunctionServer.
func (s *Server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: signatures()}, nil
}

// CallFunction implements tfprotov6.FunctionServer.
func (s *Server) CallFunction(ctx context.Context, request *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	response := &tfprotov6.CallFunctionResponse{}
	diagnostics := s.handle(ctx, request.Name, func(x *exchange) error {
		function, found := lookUp(x, functions())
		if !found {
			return nil
		}
		arguments := make([]any, len(request.Arguments))
		for i, wire := range request.Arguments {
			argument, err := value.Decode(wire, value.TypeOf(function.Signature.Parameters[i].Type))
			if err != nil {
				return err
			}
			arguments[i] = value.Plain(argument)
		}
		result, err := function.Call(arguments)
		if err == nil {
			response.Result, err = value.Encode(result, value.TypeOf(function.Signature.Return.Type))
		}
		return err
	})
	if len(diagnostics) > 0 {
		response.Error = &tfprotov6.FunctionError{Text: strings.TrimSuffix(strings.TrimSpace(diagnostics[0].Summary+"\n"+diagnostics[0].Detail), ".")}
	}
	return response, nil
}
