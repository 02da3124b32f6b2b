package main

import (
	"cmp"
	"slices"

	"hawser.local/hawser/internal/catalog"
)

// edit changes a field from what the rules made of it.
type edit func(*catalog.Field)

// omitted stands in a field's Name until its struct drops it.
const omitted = "-"

func omit(f *catalog.Field)      { f.Name = omitted }
func verbatim(f *catalog.Field)  { f.Name = snake(f.API) }
func optional(f *catalog.Field)  { f.Flags &^= catalog.Required }
func unordered(f *catalog.Field) { f.Shape = catalog.Set }
func repeated(f *catalog.Field)  { f.MaxItems = 0 }

func named(name string) edit          { return func(f *catalog.Field) { f.Name = name } }
func described(text string) edit      { return func(f *catalog.Field) { f.Description = text } }
func aliased(name string) edit        { return func(f *catalog.Field) { f.Alias = name } }
func copiedFrom(name string) edit     { return func(f *catalog.Field) { f.CopiedFrom = name } }
func is(flags catalog.Flags) edit     { return func(f *catalog.Field) { f.Flags |= flags } }
func encoded(e catalog.Encoding) edit { return func(f *catalog.Field) { f.Encoding = e } }
func formerly(value any) edit         { return func(f *catalog.Field) { f.Former = widen(value) } }

// defaults gives the value that Hawser sends for an unset argument.
func defaults(value any) edit {
	return func(f *catalog.Field) { f.Default = widen(value); optional(f) }
}

// implies gives the value that the server stores for an omitted field.
func implies(value any) edit {
	return func(f *catalog.Field) { f.Implied = widen(value); optional(f) }
}

// fills gives, as JSON, the list or block that the server stores for an omitted field.
func fills(text string) edit { return func(f *catalog.Field) { f.ImpliedJSON = text } }

// agreed gives a default that is also the server's.
func agreed(value any) edit { return all(defaults(value), implies(value)) }

func onlyWhen(sibling, value string) edit {
	return func(f *catalog.Field) { f.OnlyWhen = &catalog.Condition{Sibling: sibling, Value: value} }
}

func assignedWhen(sibling, value string) edit {
	return func(f *catalog.Field) {
		f.Flags |= catalog.ServerAssigned
		f.AssignedWhen = &catalog.Condition{Sibling: sibling, Value: value}
	}
}

// attribute spells a field with `=`: plurals stay, lists keep their order, and
// nothing has a default.
func attribute(f *catalog.Field) {
	f.Default = nil
	if f.Shape == catalog.Set {
		f.Shape = catalog.List
	}
	if f.Encoding == catalog.Nested && f.Name != omitted {
		f.Flags |= catalog.Attribute
		all(verbatim, repeated)(f)
	}
}

// wrappedIn puts a struct's fields one attribute further down.
func wrappedIn(name string) edit {
	return func(f *catalog.Field) {
		wrapper := catalog.Field{Name: name, Description: f.Description, Encoding: catalog.Nested, Flags: catalog.Attribute, Struct: f.Struct}
		f.Struct = &catalog.Struct{Fields: []catalog.Field{wrapper}}
	}
}

// adds gives a struct arguments that the API type lacks.
func adds(fields ...catalog.Field) edit {
	return func(f *catalog.Field) { f.Struct.Fields = append(f.Struct.Fields, fields...) }
}

// leads moves the named fields to the front of a struct.
func leads(names ...string) edit {
	rank := func(f catalog.Field) int { return cmp.Or(slices.Index(names, f.API)+1, len(names)+1) }
	return func(f *catalog.Field) {
		slices.SortStableFunc(f.Struct.Fields, func(a, b catalog.Field) int { return rank(a) - rank(b) })
	}
}

func all(edits ...edit) edit {
	return func(f *catalog.Field) {
		for _, apply := range edits {
			apply(f)
		}
	}
}

// widen lets the table write 1 for int64(1).
func widen(value any) any {
	if number, ok := value.(int); ok {
		return int64(number)
	}
	return value
}
