package typed

import (
	"encoding/base64"
	"maps"
	"unicode/utf8"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// Refresh implements resource.Form.
func (f *Form) Refresh(state value.Object, declared object.Object, drift []engine.Difference, live object.Object) value.Object {
	if len(drift) > 0 {
		state = absorb(f.root, state, declared, engine.Reflect(declared, drift))
	}
	return f.observe(state, live)
}

// Adopt implements resource.Form.
func (f *Form) Adopt(declared, live object.Object) value.Object {
	return f.observe(absorb(f.root, nil, nil, engine.Canonical(declared)), live)
}

// absorb returns the block that declares the fields in after, given one that
// declares those in before. What is the same in both keeps its spelling.
func absorb(s *catalog.Struct, prior value.Object, before, after map[string]any) value.Object {
	block := value.Object{}
	maps.Copy(block, prior)
	for i := range s.Fields {
		switch field := &s.Fields[i]; {
		case field.Is(catalog.ReadOnly | catalog.Unsent | catalog.WriteOnly):
		case field.API == "":
			if inner := absorb(field.Struct, value.Block(prior[field.Name]), before, after); len(inner) > 0 || prior[field.Name] != nil {
				block[field.Name] = valueOf(field, []any{inner})
			}
		case value.Equal(before[field.API], after[field.API]):
		case prior[field.Name] == nil && isFilling(s, field, after[field.API]):
		case field.Encoding == catalog.Nested:
			value.Put(block, field.Name, absorbNested(field, prior[field.Name], before[field.API], after[field.API]))
		case field.Shape == catalog.Map:
			value.Put(block, field.Name, absorbMap(s, field, prior, before, after))
		case after[field.API] == nil || engine.SaysNothing(after[field.API], &catalog.Field{Flags: field.Flags, Encoding: field.Encoding}) && field.Encoding != catalog.JSON:
			delete(block, field.Name)
		default:
			block[field.Name] = flatten(field, after[field.API])
		}
	}
	absorbShorthands(s, block, prior, before, after)
	return block
}

// isFilling reports a value that the server fills in, and that a plan would
// change if the state had it and the configuration did not.
func isFilling(s *catalog.Struct, field *catalog.Field, v any) bool {
	if field.Is(catalog.Required) || !engine.SaysNothing(v, field) {
		return false
	}
	if field.Encoding == catalog.Nested {
		return s.Fills(field)
	}
	return field.Default != nil && !value.Equal(fromAPI(field, v), field.Default)
}

// absorbShorthands shows a value by its shorthand, unless the state spells it out.
func absorbShorthands(s *catalog.Struct, block, prior value.Object, before, after map[string]any) {
	for i := range s.Fields {
		short := s.Fields[i].Shorthand
		if short == nil || value.Equal(before[short.For], after[short.For]) {
			continue
		}
		long := s.ByAPI(short.For).Name
		delete(block, s.Fields[i].Name)
		if number, ok := short.Match(after[short.For]); ok && prior[long] == nil {
			block[s.Fields[i].Name] = number
			delete(block, long)
		}
	}
}

func absorbNested(field *catalog.Field, prior, before, after any) any {
	priors, was, now := elementsOf(prior), elementsOf(before), elementsOf(after)
	// A fanned-out or shorthand value has no block for each element.
	if len(priors) != len(was) && field.Shape != catalog.Single {
		priors, was = nil, nil
	}
	pairs := pairItems(field, now, was).By(value.Equal)
	if len(field.Keys) == 0 {
		pairs.InOrder()
	}
	blocks := make([]any, len(now))
	for i, item := range now {
		var old value.Object
		if j := pairs.Right[i]; j != object.Unpaired && j < len(priors) {
			old = value.Block(priors[j])
		}
		blocks[i] = absorb(field.Struct, old, value.Block(pairs.Of(i)), value.Block(item))
	}
	return valueOf(field, blocks)
}

func absorbMap(s *catalog.Struct, field *catalog.Field, prior value.Object, before, after map[string]any) any {
	old, was := value.Block(prior[field.Name]), value.Block(before[field.API])
	entries := value.Object{}
	for key, entry := range value.Block(after[field.API]) {
		switch {
		case holderOf(s, field.API, prior, key, entry) != field:
		case old[key] != nil && value.Equal(was[key], entry):
			entries[key] = old[key]
		default:
			entries[key] = fromAPI(field, entry)
		}
	}
	if len(entries) == 0 && old == nil {
		return nil
	}
	return entries
}

// holderOf picks the argument for an entry, where two write one map: the one
// that had it, else the first that can spell it.
func holderOf(s *catalog.Struct, api string, prior value.Object, key string, entry any) *catalog.Field {
	var first *catalog.Field
	for i := range s.Fields {
		field := &s.Fields[i]
		if field.API != api || field.Is(catalog.WriteOnly) || field.Encoding == catalog.PlainBytes && !isPlainText(entry) {
			continue
		}
		if value.Block(prior[field.Name])[key] != nil {
			return field
		}
		if first == nil {
			first = field
		}
	}
	return first
}

func isPlainText(encoded any) bool {
	plain, err := base64.StdEncoding.DecodeString(value.Text(encoded))
	return err == nil && utf8.Valid(plain)
}
