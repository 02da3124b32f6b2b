package value

import (
	"encoding/json"
	"errors"
	"slices"
)

var errBadType = errors.New("malformed type")

// NewDynamic gives v the type that HCL would give it as a literal.
func NewDynamic(v any) any { return Dynamic{}.With(v) }

// With returns v under d's type wherever v still fits it. Terraform shows a
// change of type as a change of the whole value, which would bury the one
// field that differs.
func (d Dynamic) With(v any) any {
	if v == nil {
		return nil
	}
	return Dynamic{Type: infer(v, d.Type), Value: v}
}

// Listed is NewDynamic, but makes a list of each tuple whose elements have one
// type. Terraform stores and parses a tuple's type once for each element.
func Listed(v any) any {
	if v == nil {
		return nil
	}
	return Dynamic{Type: infer(v, nil).listed(), Value: v}
}

// listed changes a type that infer has just made.
func (t *Type) listed() *Type {
	for name, attribute := range t.attributes {
		t.attributes[name] = attribute.listed()
	}
	for i, item := range t.items {
		t.items[i] = item.listed()
	}
	if len(t.items) == 0 || !t.items[0].isConcrete() || slices.ContainsFunc(t.items[1:], func(item *Type) bool { return !Equal(item, t.items[0]) }) {
		return t
	}
	return &Type{kind: kindList, element: t.items[0]}
}

// isConcrete is false for the type of a value that holds a null, which no list's element may have.
func (t *Type) isConcrete() bool {
	for _, attribute := range t.attributes {
		if !attribute.isConcrete() {
			return false
		}
	}
	return t.kind != kindDynamic && !slices.ContainsFunc(t.items, func(item *Type) bool { return !item.isConcrete() })
}

// Step returns the step into the named part of a map or object, and that part.
func (d Dynamic) Step(name string) (step any, part Dynamic) {
	entries, _ := d.Value.(Object)
	part = Dynamic{Type: d.Type.entry(name), Value: entries[name]}
	if d.Type.kind == kindMap {
		return Key(name), part
	}
	return name, part
}

// Index returns the i-th element of a list or tuple, and whether a path can lead to it.
func (d Dynamic) Index(i int) (Dynamic, bool) {
	list, _ := d.Value.([]any)
	if i >= len(list) || d.Type.kind == kindSet {
		return Dynamic{}, false
	}
	return Dynamic{Type: d.Type.item(i), Value: list[i]}, true
}

func infer(v any, hint *Type) *Type {
	if hint == nil {
		hint = Any
	}
	switch v := v.(type) {
	case string:
		return String
	case bool:
		return boolType
	case int64, float64, json.Number:
		return numberType
	case []any:
		items := make([]*Type, len(v))
		for i, item := range v {
			items[i] = infer(item, hint.item(i))
		}
		differs := func(item *Type) bool { return !Equal(item, hint.element) }
		if (hint.kind == kindList || hint.kind == kindSet) && !slices.ContainsFunc(items, differs) {
			return hint
		}
		return &Type{kind: kindTuple, items: items}
	case Object:
		attributes := make(map[string]*Type, len(v))
		fits := hint.kind == kindMap
		for name, item := range v {
			attributes[name] = infer(item, hint.entry(name))
			fits = fits && Equal(attributes[name], hint.element)
		}
		if fits {
			return hint
		}
		return objectType(attributes, false)
	}
	return hint
}

// parseType reads Terraform's JSON form of a type, already decoded. The
// library's parser scans a type once for each level of nesting, which takes
// seconds for a large CRD.
func parseType(spec any) (*Type, error) {
	if name, ok := spec.(string); ok {
		for _, simple := range []*Type{String, numberType, boolType, Any} {
			if simple.kind == kind(name) {
				return simple, nil
			}
		}
	}
	pair, _ := spec.([]any)
	if len(pair) < 2 {
		return nil, errBadType
	}
	var err error
	switch name := kind(Text(pair[0])); name {
	case kindList, kindSet, kindMap:
		parsed := &Type{kind: name}
		parsed.element, err = parseType(pair[1])
		return parsed, err
	case kindTuple:
		specs, _ := pair[1].([]any)
		items := make([]*Type, len(specs))
		for i, item := range specs {
			if items[i], err = parseType(item); err != nil {
				return nil, err
			}
		}
		return &Type{kind: kindTuple, items: items}, nil
	case kindObject:
		specs, _ := pair[1].(Object)
		attributes := make(map[string]*Type, len(specs))
		for name, attribute := range specs {
			if attributes[name], err = parseType(attribute); err != nil {
				return nil, err
			}
		}
		return objectType(attributes, false), nil
	default:
		return nil, errBadType
	}
}

// spec is the inverse of parseType.
func (t *Type) spec() any {
	switch t.kind {
	case kindList, kindSet, kindMap:
		return []any{t.kind, t.element.spec()}
	case kindTuple:
		items := make([]any, len(t.items))
		for i, item := range t.items {
			items[i] = item.spec()
		}
		return []any{t.kind, items}
	case kindObject:
		attributes := make(Object, len(t.attributes))
		for name, attribute := range t.attributes {
			attributes[name] = attribute.spec()
		}
		return []any{t.kind, attributes}
	default:
		return t.kind
	}
}
