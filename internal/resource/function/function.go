// Package function has the provider-defined functions, which turn YAML into
// manifests and back. They need no cluster.
package function

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// parameter names the one argument of each function.
const parameter = "manifest"

// All returns them by name.
func All() map[string]resource.Function {
	return map[string]resource.Function{
		"manifest_decode": {Call: decode, Signature: signature(tftypes.String, tftypes.DynamicPseudoType,
			"Decode one Kubernetes object", "YAML or JSON text.",
			"Returns the object in a YAML or JSON text. A text with no object, or with several, is an error.")},
		"manifest_decode_multi": {Call: decodeAll, Signature: signature(tftypes.String, tftypes.DynamicPseudoType,
			"Decode any number of Kubernetes objects", "YAML or JSON text.",
			"Returns a tuple of the objects in a text, as kubectl reads them: empty documents are left out, and a `List` gives its items.")},
		"manifest_encode": {Call: encode, Signature: signature(tftypes.DynamicPseudoType, tftypes.String,
			"Encode Kubernetes objects as YAML", "An object, or a list of objects.",
			"Returns YAML with sorted keys. Each object of a list follows a line of `---`.")},
	}
}

func signature(takes, returns tftypes.Type, summary, argument, description string) *tfprotov6.Function {
	return &tfprotov6.Function{
		Summary: summary, Description: description,
		Parameters: []*tfprotov6.FunctionParameter{{Name: parameter, Type: takes, Description: argument}},
		Return:     &tfprotov6.FunctionReturn{Type: returns},
	}
}

func decode(arguments []any) (any, error) {
	o, err := documents.ParseOne("the text", value.Text(arguments[0]))
	return map[string]any(o), err
}

func decodeAll(arguments []any) (any, error) {
	read, err := documents.Parse("the text", value.Text(arguments[0]))
	objects := make([]any, len(read))
	for i, document := range read {
		objects[i] = map[string]any(document.Object)
	}
	return objects, err
}

func encode(arguments []any) (any, error) {
	switch manifest := arguments[0].(type) {
	case value.Object:
		return documents.Encode(manifest)
	case []any:
		objects := make([]object.Object, len(manifest))
		for i, item := range manifest {
			fields, ok := item.(value.Object)
			if !ok {
				return nil, fmt.Errorf("element %d is not an object", i)
			}
			objects[i] = fields
		}
		return documents.EncodeAll(objects)
	}
	return nil, errors.New("the argument must be an object, or a list of objects")
}
