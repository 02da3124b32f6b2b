package engine

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// Written is Authored without the server's defaults: what a person would write
// to get the object. A default stays where server-side apply shows that it was spelt out.
func (e *Engine) Written(ctx context.Context, live object.Object, owner Owner) object.Object {
	body := bodyOf(live.Ref())
	if !catalog.Builtin(live.Ref().Group()) {
		body = e.customBody(ctx, live.Ref())
	}
	return written(live, owner, body)
}

func written(live object.Object, owner Owner, body *catalog.Struct) object.Object {
	var u unfiller
	for _, entry := range managedFields(live) {
		if entry.Text("operation") == "Apply" {
			u.appliers = append(u.appliers, entry.Text("manager"))
		}
	}
	return named(u.fields(Authored(live, owner), body, rootOf(live, owner)), live.Ref())
}

// unfiller takes out of an object what the server filled in.
type unfiller struct {
	// appliers own only what they sent. Other managers own its defaults too.
	appliers []string
}

func (u unfiller) fields(fields object.Object, schema *catalog.Struct, at place) map[string]any {
	kept := make(map[string]any, len(fields))
	for name, v := range fields {
		field, inner := schema.ByAPI(name), at.field(name)
		spelt := !at.whole() && inner.has(func(m *manager) bool { return slices.Contains(u.appliers, m.name) })
		switch {
		case field == nil:
			if !isEcho(schema, name) {
				kept[name] = v
			}
		case spelt && isScalar(v), field.Is(catalog.Required):
			kept[name] = u.value(v, field, inner)
		case isScalar(v) && (SaysNothing(v, field) || equal(v, field.Derived(fields))):
		case schema.Fills(field) && SaysNothing(v, field):
		default:
			kept[name] = u.value(v, field, inner)
		}
	}
	return kept
}

func (u unfiller) value(v any, field *catalog.Field, at place) any {
	if field.Struct == nil {
		return v
	}
	switch v := v.(type) {
	case map[string]any:
		return u.fields(v, field.Struct, at)
	case []any:
		items, keys := make([]any, len(v)), at.keys()
		for i, item := range v {
			items[i] = u.value(item, field, at.element(item, keys))
		}
		return items
	}
	return v
}

// isEcho reports a field that only repeats another, or that makes the template
// of a claim look like a whole object.
func isEcho(schema *catalog.Struct, name string) bool {
	if schema == nil {
		return false
	}
	if spec := structOf(schema.ByAPI("spec")); spec.ByAPI("accessModes") != nil && slices.Contains([]string{"apiVersion", "kind", "status"}, name) {
		return true
	}
	return slices.ContainsFunc(schema.Fields, func(field catalog.Field) bool { return field.Alias == name })
}

// customBodies holds a func() *catalog.Struct for each custom kind.
type customBodies struct{ byKind sync.Map }

// customBody describes the defaults in a custom kind's definition, if that can be read.
func (e *Engine) customBody(ctx context.Context, ref object.Ref) *catalog.Struct {
	load, _ := e.bodies.byKind.LoadOrStore(ref.APIVersion+" "+ref.Kind, sync.OnceValue(func() *catalog.Struct {
		resource, err := e.Resolve(ctx, ref)
		if err != nil {
			return anyKind
		}
		definition, _ := e.Get(ctx, catalog.Definition(resource.Plural, ref.Group()))
		for _, version := range definition.Items("spec", "versions") {
			if strings.HasSuffix(ref.APIVersion, "/"+version.Text("name")) {
				return defaultsIn(version.Map("schema", "openAPIV3Schema"))
			}
		}
		return anyKind
	}))
	return load.(func() *catalog.Struct)() //nolint:forcetypeassert // Nothing else is stored.
}

// defaultsIn returns the fields of an OpenAPI schema that have a scalar default, or lead to one.
func defaultsIn(schema object.Object) *catalog.Struct {
	if items := schema.Map("items"); items != nil {
		return defaultsIn(items)
	}
	var fields []catalog.Field
	for name := range schema.Map("properties") {
		property := schema.Map("properties", name)
		if isScalar(property["default"]) {
			fields = append(fields, catalog.Field{API: name, Implied: property["default"]})
		} else if inner := defaultsIn(property); inner != nil {
			fields = append(fields, catalog.Field{API: name, Encoding: catalog.Nested, Struct: inner})
		}
	}
	if fields == nil {
		return nil
	}
	return &catalog.Struct{Fields: fields}
}

// WithChosen adds to a declaration the values that the server would have
// assigned, such as a replica count, had the owner not chosen them.
func WithChosen(declared, live object.Object, owner Owner) object.Object {
	ours := func(entry object.Object) bool { return owner.roleOf(entry.Text("manager")) == us }
	var entries []any
	for _, entry := range managedFields(live) {
		if ours(entry) {
			entries = append(entries, map[string]any(entry))
		}
	}
	if entries == nil {
		return declared
	}
	body := bodyOf(live.Ref())
	chosen := written(live.With(object.Path{"metadata", "managedFields"}, entries), owner, body)
	fields, _ := withChosen(map[string]any(declared), map[string]any(chosen), &catalog.Field{Struct: body}).(map[string]any)
	return fields
}

func withChosen(declared, chosen any, field *catalog.Field) any {
	switch items, _ := declared.([]any); {
	case field == nil:
	case declared == nil && field.Is(catalog.ServerAssigned) && field.AssignedWhen == nil:
		return chosen
	case field.Struct == nil:
	case items != nil:
		if others, _ := chosen.([]any); len(others) == len(items) {
			items = slices.Clone(items)
			for i := range items {
				if object.NameOf(items[i]) == object.NameOf(others[i]) {
					items[i] = withChosen(items[i], others[i], field)
				}
			}
			return items
		}
	default:
		own, _ := declared.(map[string]any)
		others, _ := chosen.(map[string]any)
		fields := map[string]any{}
		maps.Copy(fields, own)
		for name, v := range others {
			if added := withChosen(own[name], v, field.Struct.ByAPI(name)); added != nil {
				fields[name] = added
			}
		}
		if len(fields) > 0 {
			return fields
		}
	}
	return declared
}
