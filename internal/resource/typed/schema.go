package typed

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/catalog"
)

// blocks holds the schema of each struct, since a pod spec appears dozens of times.
var blocks sync.Map

// IDAttribute is the `id` of a resource.
func IDAttribute() *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: "id", Type: tftypes.String, Computed: true, Description: "The id that imports the object."}
}

// Block returns the schema of a struct. Callers share it, and must not change it.
func Block(s *catalog.Struct) *tfprotov6.SchemaBlock {
	if block, found := blocks.Load(s); found {
		return block.(*tfprotov6.SchemaBlock) //nolint:forcetypeassert // Only blocks are stored.
	}
	block := &tfprotov6.SchemaBlock{}
	for i := range s.Fields {
		if field := &s.Fields[i]; isBlock(field) {
			block.BlockTypes = append(block.BlockTypes, nestedBlock(field))
		} else {
			block.Attributes = append(block.Attributes, attribute(field))
		}
	}
	blocks.Store(s, block)
	return block
}

func isBlock(field *catalog.Field) bool {
	return field.Encoding == catalog.Nested && !field.Is(catalog.Attribute|catalog.ReadOnly)
}

// isBare reports whether a nested field's value is one object, not a list of them.
func isBare(field *catalog.Field) bool {
	return field.Is(catalog.Attribute) && field.Shape == catalog.Single
}

func nestedBlock(field *catalog.Field) *tfprotov6.SchemaNestedBlock {
	inner := *Block(field.Struct)
	inner.Description = field.Description
	nested := &tfprotov6.SchemaNestedBlock{TypeName: field.Name, Block: &inner, Nesting: tfprotov6.SchemaNestedBlockNestingModeList, MaxItems: field.MaxItems}
	if field.Shape == catalog.Set {
		nested.Nesting = tfprotov6.SchemaNestedBlockNestingModeSet
	}
	if field.Is(catalog.Required) {
		nested.MinItems = 1
	}
	return nested
}

func attribute(field *catalog.Field) *tfprotov6.SchemaAttribute {
	a := &tfprotov6.SchemaAttribute{
		Name: field.Name, Description: field.Description,
		Required: field.Is(catalog.Required), Optional: !field.Is(catalog.Required | catalog.ReadOnly),
		Sensitive: field.Is(catalog.Sensitive), WriteOnly: field.Is(catalog.WriteOnly),
	}
	if field.Encoding == catalog.Nested && !field.Is(catalog.ReadOnly) {
		a.NestedType = &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingModeList}
		if isBare(field) {
			a.NestedType.Nesting = tfprotov6.SchemaObjectNestingModeSingle
		}
		for i := range field.Struct.Fields {
			a.NestedType.Attributes = append(a.NestedType.Attributes, attribute(&field.Struct.Fields[i]))
		}
		return a
	}
	// Only a Computed attribute may be planned with a default, or keep a value that is not configured.
	a.Type, a.Computed = TypeOf(field), !a.Required && !a.WriteOnly
	return a
}

// TypeOf returns the type of a field's value.
func TypeOf(field *catalog.Field) tftypes.Type {
	var element tftypes.Type
	switch field.Encoding {
	case catalog.Boolean:
		element = tftypes.Bool
	case catalog.Integer, catalog.Real:
		element = tftypes.Number
	case catalog.Nested:
		attributes := map[string]tftypes.Type{}
		for i := range field.Struct.Fields {
			attributes[field.Struct.Fields[i].Name] = TypeOf(&field.Struct.Fields[i])
		}
		element = tftypes.Object{AttributeTypes: attributes}
	default:
		element = tftypes.String
	}
	switch {
	case field.Shape == catalog.Set:
		return tftypes.Set{ElementType: element}
	case field.Shape == catalog.Map:
		return tftypes.Map{ElementType: element}
	case field.Shape == catalog.List || field.Encoding == catalog.Nested && !isBare(field):
		return tftypes.List{ElementType: element}
	}
	return element
}

// elementsOf returns a nested field's blocks, whichever way HCL writes them.
func elementsOf(v any) []any {
	if block, ok := v.(map[string]any); ok {
		return []any{block}
	}
	list, _ := v.([]any)
	return list
}

// valueOf is the inverse of elementsOf.
func valueOf(field *catalog.Field, elements []any) any {
	switch {
	case len(elements) == 0:
		return nil
	case isBare(field):
		return elements[0]
	}
	return elements
}
