package patch

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// toAPI turns an argument into its part of the object. A map is the same on both sides.
func toAPI(argument any) any {
	blocks, isList := argument.([]any)
	if !isList {
		return argument
	}
	elements := make([]any, len(blocks))
	for i, block := range blocks {
		elements[i] = blockToAPI(block)
		// An unset value is declared too, so that one that someone sets is drift.
		if fields, known := elements[i].(map[string]any); known && fields["value"] == nil && fields["valueFrom"] == nil {
			fields["value"] = ""
		}
	}
	return elements
}

// blockToAPI leaves out zeros, which mean unset. Every inner block is a single one.
func blockToAPI(block any) any {
	arguments, known := block.(value.Object)
	if !known {
		return block
	}
	fields := map[string]any{}
	for name, v := range arguments {
		if object.IsEmpty(v) {
			continue
		}
		if inner, isBlock := v.([]any); isBlock {
			v = blockToAPI(inner[0])
		}
		fields[apiName(name)] = v
	}
	return fields
}

// fromAPI is the inverse of blockToAPI. It drops the fields that the block lacks.
func fromAPI(block *tfprotov6.SchemaBlock, fields map[string]any) value.Object {
	arguments := value.Object{}
	for _, attribute := range block.Attributes {
		value.Put(arguments, attribute.Name, fields[apiName(attribute.Name)])
	}
	for _, nested := range block.BlockTypes {
		if inner, found := fields[apiName(nested.TypeName)].(map[string]any); found {
			arguments[nested.TypeName] = []any{fromAPI(nested.Block, inner)}
		}
	}
	return arguments
}

func apiName(argument string) string {
	words := strings.Split(argument, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
