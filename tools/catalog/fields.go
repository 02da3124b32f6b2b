package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"hawser.local/hawser/internal/catalog"
)

// leaves are the Go types that are not taken apart.
var leaves = map[string]catalog.Encoding{
	"string": catalog.Text, "bool": catalog.Boolean, "int32": catalog.Integer, "int64": catalog.Integer, "float64": catalog.Real,
	"Quantity": catalog.Quantity, "IntOrString": catalog.IntOrString,
	"Time": catalog.Text, "MicroTime": catalog.Text, "Duration": catalog.Text,
	"RawExtension": catalog.JSON, "FieldsV1": catalog.JSON, "JSONSchemaProps": catalog.JSON,
}

// goType is a field's Go type, with names and pointers seen through.
type goType struct {
	encoding catalog.Encoding
	shape    catalog.Shape
	pointer  bool
	nested   *declaration
}

// resolve reads a type expression that stands within a declaration.
func (b *builder) resolve(expr ast.Expr, within *declaration) (goType, error) {
	switch expr := expr.(type) {
	case *ast.StructType:
		return goType{encoding: catalog.Nested, nested: within}, nil
	case *ast.StarExpr:
		t, err := b.resolve(expr.X, within)
		t.pointer = true
		return t, err
	case *ast.ArrayType:
		if element, ok := expr.Elt.(*ast.Ident); ok && element.Name == "byte" {
			return goType{encoding: catalog.Base64}, nil
		}
		return b.collection(catalog.List, expr.Elt, within)
	case *ast.MapType:
		return b.collection(catalog.Map, expr.Value, within)
	case *ast.Ident:
		return b.resolveName(within.pkg.path, expr.Name)
	case *ast.SelectorExpr:
		return b.resolveName(within.imports[fmt.Sprint(expr.X)], expr.Sel.Name)
	}
	return goType{}, fmt.Errorf("%s: no encoding for a %T", within.name, expr)
}

func (b *builder) resolveName(importPath, name string) (goType, error) {
	if encoding, ok := leaves[name]; ok {
		return goType{encoding: encoding}, nil
	}
	pkg, err := b.api.load(importPath)
	if err != nil {
		return goType{}, err
	}
	decl, ok := pkg.types[name]
	if !ok {
		return goType{}, fmt.Errorf("%s has no type %s", importPath, name)
	}
	return b.resolve(decl.expr, decl)
}

// collection falls back on JSON for what blocks cannot spell: collections of
// collections, and maps of structs.
func (b *builder) collection(shape catalog.Shape, element ast.Expr, within *declaration) (goType, error) {
	t, err := b.resolve(element, within)
	if t.shape != catalog.Single || shape == catalog.Map && t.nested != nil {
		return goType{encoding: catalog.JSON}, err
	}
	t.shape = shape
	return t, err
}

// structAt builds the struct at a place. Its fields are owned by the given
// names, which for an embedded struct include those of its host.
func (b *builder) structAt(decl *declaration, at place, owners []string) (*catalog.Struct, error) {
	if !at.inline && slices.ContainsFunc(at.steps, func(s step) bool { return slices.Contains(s.owners, decl.qualified()) }) {
		return nil, fmt.Errorf("%s: %s is recursive; add it to leaves as JSON", at, decl.name)
	}
	result := &catalog.Struct{}
	b.origins[result] = decl.name
	for _, member := range decl.expr.(*ast.StructType).Fields.List {
		field, err := b.field(member, decl, at, owners)
		switch {
		case err != nil:
			return nil, err
		case field.Name == "":
			result.Fields = append(result.Fields, field.Struct.Fields...)
		case field.Name != omitted:
			result.Fields = append(result.Fields, field)
		}
	}
	return result, nil
}

// field builds one member of a struct. An embedded struct has no name, unless
// an exception gives it one.
func (b *builder) field(member *ast.Field, within *declaration, parent place, owners []string) (catalog.Field, error) {
	t, err := b.resolve(member.Type, within)
	if err != nil {
		return catalog.Field{}, err
	}
	field := byRule(member, t)
	at := place{steps: parent.steps, inline: field.API == ""}
	if !at.inline {
		at.steps = append(slices.Clip(parent.steps), step{owners: owners, field: field.API})
		owners = nil
	}
	if t.nested != nil {
		at.holds = t.nested.names()
		if markersIn(t.nested.doc).has("structType=atomic") {
			field.Flags |= catalog.Atomic
		}
		field.Description = cmp.Or(field.Description, describe(t.nested.doc))
		if field.Struct, err = b.structAt(t.nested, at, slices.Concat(owners, at.holds)); err != nil {
			return catalog.Field{}, err
		}
	}
	b.except(&field, at)
	if writtenAsText(field) && field.Shape == catalog.Single && !field.Is(catalog.Required|catalog.ReadOnly|catalog.Unsent) {
		field.Flags |= catalog.ZeroIsUnset
	}
	return field, nil
}

// mentionsGate finds a marker or a sentence that makes a field depend on a feature gate.
var mentionsGate = regexp.MustCompile(`(?i)feature\s*(gate|flag)|alpha(-level)?\s+field`)

// byRule spells a field from its Go type, tag and markers alone.
func byRule(member *ast.Field, t goType) catalog.Field {
	tag := reflect.StructTag(strings.Trim(member.Tag.Value, "`"))
	name, options, _ := strings.Cut(tag.Get("json"), ",")
	omitEmpty := strings.Contains(options, "omit")
	marks := markersIn(member.Doc.Text())
	field := catalog.Field{
		Name: snake(name), API: name, Description: describe(member.Doc.Text()),
		Encoding: t.encoding, Shape: t.shape, Keys: marks.values("listMapKey"), Implied: markedDefault(marks),
	}
	if field.Implied == nil && name != "" && (marks.has("required") || !omitEmpty && !marks.has("optional")) {
		field.Flags |= catalog.Required
	}
	if mentionsGate.MatchString(member.Doc.Text()) {
		field.Flags |= catalog.Gated
	}
	switch {
	case t.nested != nil && t.shape == catalog.List:
		field.Name = singular(field.Name)
	case t.nested != nil:
		field.MaxItems = 1
	case t.shape == catalog.Single && !t.pointer && (omitEmpty || !field.Is(catalog.Required)):
		// The server cannot tell such a zero from an omitted field.
		field.Flags |= catalog.ZeroIsUnset
	}
	return field
}

// markedDefault reads "+default=". It is nil too where the marker names a Go constant.
func markedDefault(marks markers) any {
	var value any
	for _, text := range marks.values("default") {
		if json.Unmarshal([]byte(text), &value) != nil {
			return nil
		}
	}
	return value
}

func writtenAsText(f catalog.Field) bool {
	return !slices.Contains([]catalog.Encoding{catalog.Boolean, catalog.Integer, catalog.Real, catalog.Nested}, f.Encoding)
}

// names are those by which an exception may pick the type.
func (d *declaration) names() []string { return []string{d.name, d.qualified()} }

func (d *declaration) qualified() string { return d.pkg.folder() + "/" + d.name }
