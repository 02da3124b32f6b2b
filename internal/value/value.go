// Package value moves Terraform values to and from plain Go values.
//
// A value is nil, a bool, a string, an int64, a json.Number (any other
// number, exactly as Terraform spelt it), a []any, a map[string]any, Unknown
// or Dynamic. Objects of a schema are sparse: null attributes and absent
// blocks have no key. A pod spec is mostly nulls, so this keeps a call's cost
// in step with what the user wrote rather than with the size of the schema.
package value

import (
	"encoding/json"
	"reflect"
	"strconv"
)

// Object is a Terraform object: a configuration, a plan, a state or a block.
type Object = map[string]any

// Unknown stands for a value that is not known until apply.
type Unknown struct {
	// Assigned marks a value that the provider left for the server to choose,
	// as against one that the configuration has yet to supply. The mark does
	// not survive the trip through Terraform.
	Assigned bool
}

// Dynamic is the value of an attribute that takes any type, with the exact
// type it has. Its objects are not sparse, since their keys make the type.
type Dynamic struct {
	Type  *Type
	Value any
}

// Plain returns the value inside a Dynamic, and any other value as it is.
func Plain(v any) any {
	if dynamic, ok := v.(Dynamic); ok {
		return dynamic.Value
	}
	return v
}

// IsUnknown reports whether v itself is unknown.
func IsUnknown(v any) bool {
	_, unknown := Plain(v).(Unknown)
	return unknown
}

// IsKnown reports whether v and everything in it is known.
func IsKnown(v any) bool {
	switch v := Plain(v).(type) {
	case Unknown:
		return false
	case []any:
		for _, item := range v {
			if !IsKnown(item) {
				return false
			}
		}
	case Object:
		for _, item := range v {
			if !IsKnown(item) {
				return false
			}
		}
	}
	return true
}

// Equal reports whether two values are the same, types included.
func Equal(a, b any) bool { return reflect.DeepEqual(a, b) }

// Either returns a value that both a and b can turn out to be: it is unknown
// wherever they differ.
func Either(a, b any) any {
	switch a := a.(type) {
	case Object:
		if b, ok := b.(Object); ok {
			either := make(Object, len(a))
			for _, side := range []Object{a, b} {
				for name := range side {
					either[name] = Either(a[name], b[name])
				}
			}
			return either
		}
	case []any:
		if b, ok := b.([]any); ok && len(a) == len(b) {
			either := make([]any, len(a))
			for i := range a {
				either[i] = Either(a[i], b[i])
			}
			return either
		}
	}
	if Equal(a, b) {
		return a
	}
	return Unknown{}
}

// Put sets an attribute of a sparse object, or removes it if v is null.
func Put(o Object, name string, v any) {
	if v == nil {
		delete(o, name)
		return
	}
	o[name] = v
}

// Block returns a single block or object, or the first of a list of them.
func Block(v any) Object {
	if list, ok := v.([]any); ok && len(list) > 0 {
		v = list[0]
	}
	block, _ := v.(Object)
	return block
}

// Text returns v if it is a known string, and "" otherwise.
func Text(v any) string {
	text, _ := v.(string)
	return text
}

// Texts returns the known strings of a list or set.
func Texts(v any) []string {
	list, _ := v.([]any)
	var texts []string
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// TextMap returns the known strings of a map.
func TextMap(v any) map[string]string {
	entries, _ := v.(Object)
	texts := make(map[string]string, len(entries))
	for key, item := range entries {
		if text, ok := item.(string); ok {
			texts[key] = text
		}
	}
	return texts
}

// Number returns a float in this package's form for numbers.
func Number(f float64) any { return parseNumber(strconv.FormatFloat(f, 'f', -1, 64)) }

func parseNumber(text string) any {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole
	}
	return json.Number(text)
}
