package value

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// kind is named as in Terraform's JSON form of a type.
type kind string

const (
	kindString  kind = "string"
	kindNumber  kind = "number"
	kindBool    kind = "bool"
	kindDynamic kind = "dynamic"
	kindList    kind = "list"
	kindSet     kind = "set"
	kindMap     kind = "map"
	kindTuple   kind = "tuple"
	kindObject  kind = "object"
)

// Type is a Terraform type, laid out for encoding and decoding.
type Type struct {
	kind       kind
	element    *Type   // Of a list, set or map.
	items      []*Type // Of a tuple.
	attributes map[string]*Type
	names      []string // The attributes, sorted.
	sparse     bool     // An object of a schema.
	blocks     bool     // A list or set of blocks: empty, never null.
}

// The types with no parts.
var (
	String     = &Type{kind: kindString}
	Any        = &Type{kind: kindDynamic}
	numberType = &Type{kind: kindNumber}
	boolType   = &Type{kind: kindBool}
)

func objectType(attributes map[string]*Type, sparse bool) *Type {
	return &Type{kind: kindObject, attributes: attributes, names: slices.Sorted(maps.Keys(attributes)), sparse: sparse}
}

// item returns the type of a list's, set's or tuple's i-th element, or nil.
func (t *Type) item(i int) *Type {
	if t.kind == kindTuple && i < len(t.items) {
		return t.items[i]
	}
	return t.element
}

// entry returns the type of a map's or object's named part, or nil.
func (t *Type) entry(name string) *Type {
	if t.kind == kindObject {
		return t.attributes[name]
	}
	return t.element
}

// omits reports whether a sparse object leaves out this value of the type.
func (t *Type) omits(v any) bool {
	list, isList := v.([]any)
	return v == nil || t.blocks && isList && len(list) == 0
}

// BlockType returns the type of the values that a schema describes.
func BlockType(block *tfprotov6.SchemaBlock) *Type {
	attributes := attributeTypes(block.Attributes)
	for _, nested := range block.BlockTypes {
		inner := BlockType(nested.Block)
		switch nested.Nesting {
		case tfprotov6.SchemaNestedBlockNestingModeList:
			inner = &Type{kind: kindList, element: inner, blocks: true}
		case tfprotov6.SchemaNestedBlockNestingModeSet:
			inner = &Type{kind: kindSet, element: inner, blocks: true}
		default:
		}
		attributes[nested.TypeName] = inner
	}
	return objectType(attributes, true)
}

func attributeTypes(schema []*tfprotov6.SchemaAttribute) map[string]*Type {
	attributes := make(map[string]*Type, len(schema))
	for _, attribute := range schema {
		attributes[attribute.Name] = TypeOf(attribute.ValueType())
	}
	return attributes
}

// TypeOf converts a type that a schema declares.
func TypeOf(declared tftypes.Type) *Type {
	switch declared := declared.(type) {
	case tftypes.List:
		return &Type{kind: kindList, element: TypeOf(declared.ElementType)}
	case tftypes.Set:
		return &Type{kind: kindSet, element: TypeOf(declared.ElementType)}
	case tftypes.Map:
		return &Type{kind: kindMap, element: TypeOf(declared.ElementType)}
	case tftypes.Object:
		attributes := make(map[string]*Type, len(declared.AttributeTypes))
		for name, attribute := range declared.AttributeTypes {
			attributes[name] = TypeOf(attribute)
		}
		return objectType(attributes, true)
	}
	switch {
	case declared.Is(tftypes.String):
		return String
	case declared.Is(tftypes.Number):
		return numberType
	case declared.Is(tftypes.Bool):
		return boolType
	}
	return Any
}
