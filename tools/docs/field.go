package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/catalog"
)

// use says who sets a field. Tables list them in this order.
type use int

const (
	required use = iota
	optional
	readOnly
)

func (u use) String() string { return [...]string{"required", "optional", "read-only"}[u] }

// field is an argument, an attribute or a block, as a reader sees it.
type field struct {
	name        string
	kind        string // Such as "list of strings" or "block".
	description string
	use         use
	marks       []string // Such as "sensitive".
	fallback    string   // The default, in HCL.
	inert       bool     // It has no API field, and stands for none.
	fields      []*field
}

func (f *field) child(name string) *field {
	if f == nil {
		return nil
	}
	if i := slices.IndexFunc(f.fields, func(c *field) bool { return c.name == name }); i >= 0 {
		return f.fields[i]
	}
	return nil
}

func (f *field) adopt(fields []*field) {
	slices.SortFunc(fields, func(a, b *field) int { return cmp.Or(cmp.Compare(a.use, b.use), cmp.Compare(a.name, b.name)) })
	f.fields = fields
}

// fromBlock reads a schema. The catalog, where it knows the block, adds the
// defaults, which the protocol cannot carry.
func fromBlock(block *tfprotov6.SchemaBlock, known *catalog.Struct) *field {
	fields := fromAttributes(block.Attributes, known)
	for _, nested := range block.BlockTypes {
		facts := factsOf(known, nested.TypeName)
		f := fromBlock(nested.Block, facts.Struct)
		f.name, f.kind, f.description = nested.TypeName, "blocks", tidy(f.description, facts.API)
		if nested.MaxItems == 1 || nested.Nesting == tfprotov6.SchemaNestedBlockNestingModeSingle {
			f.kind = "block"
		}
		if nested.MinItems > 0 {
			f.use = required
		}
		fields = append(fields, f)
	}
	f := &field{description: block.Description, use: optional}
	f.adopt(fields)
	return f
}

var nestings = map[tfprotov6.SchemaObjectNestingMode]string{
	tfprotov6.SchemaObjectNestingModeSingle: "object",
	tfprotov6.SchemaObjectNestingModeList:   "list of objects",
	tfprotov6.SchemaObjectNestingModeSet:    "set of objects",
	tfprotov6.SchemaObjectNestingModeMap:    "map of objects",
}

func fromAttributes(attributes []*tfprotov6.SchemaAttribute, known *catalog.Struct) (fields []*field) {
	for _, a := range attributes {
		facts := factsOf(known, a.Name)
		f := &field{name: a.Name, use: readOnly, description: tidy(cmp.Or(a.Description, facts.Description), facts.API)}
		f.inert = facts.Is(catalog.Unsent) && facts.Shorthand == nil
		if a.Required {
			f.use = required
		} else if a.Optional {
			f.use, f.fallback = optional, fallbackOf(facts)
		}
		for mark, is := range map[string]bool{"sensitive": a.Sensitive, "write-only": a.WriteOnly, "deprecated": a.Deprecated} {
			if is {
				f.marks = append(f.marks, mark)
			}
		}
		slices.Sort(f.marks)
		if a.NestedType != nil {
			f.kind = nestings[a.NestedType.Nesting]
			f.adopt(fromAttributes(a.NestedType.Attributes, facts.Struct))
		} else {
			f.kind = typeName(a.Type)
			f.adopt(fromAttributes(membersOf(a.Type, a.Optional || a.Required), facts.Struct))
		}
		fields = append(fields, f)
	}
	return fields
}

// membersOf spells out the objects inside a plain type.
func membersOf(t tftypes.Type, written bool) (members []*tfprotov6.SchemaAttribute) {
	switch t := t.(type) {
	case tftypes.List:
		return membersOf(t.ElementType, written)
	case tftypes.Set:
		return membersOf(t.ElementType, written)
	case tftypes.Map:
		return membersOf(t.ElementType, written)
	case tftypes.Object:
		for name, member := range t.AttributeTypes {
			members = append(members, &tfprotov6.SchemaAttribute{Name: name, Type: member, Optional: written})
		}
	}
	return members
}

func factsOf(known *catalog.Struct, name string) catalog.Field {
	if known != nil {
		if i := slices.IndexFunc(known.Fields, func(f catalog.Field) bool { return f.Name == name }); i >= 0 {
			return known.Fields[i]
		}
	}
	return catalog.Field{}
}

// fallbackOf returns what an omitted argument comes to, by Hawser's doing or the server's.
func fallbackOf(facts catalog.Field) string {
	fallback := cmp.Or(facts.Default, facts.Implied)
	if number, ok := fallback.(int64); ok && facts.Encoding == catalog.OctalText {
		fallback = fmt.Sprintf("%04o", number)
	}
	if fallback == nil || fallback == "" || fallback == int64(0) && facts.Is(catalog.ZeroIsUnset) {
		return ""
	}
	return fmt.Sprintf("%#v", fallback)
}

func typeName(t tftypes.Type) string {
	collection := func(kind string, element tftypes.Type) string {
		head, rest, _ := strings.Cut(typeName(element), " of")
		if rest != "" {
			rest = " of" + rest
		}
		return kind + " of " + strings.Replace(head+"s", "anys", "any", 1) + rest
	}
	switch t := t.(type) {
	case tftypes.List:
		return collection("list", t.ElementType)
	case tftypes.Set:
		return collection("set", t.ElementType)
	case tftypes.Map:
		return collection("map", t.ElementType)
	case tftypes.Object:
		return "object"
	}
	if t.Is(tftypes.DynamicPseudoType) {
		return "any"
	}
	return strings.ToLower(strings.TrimPrefix(t.String(), "tftypes."))
}
