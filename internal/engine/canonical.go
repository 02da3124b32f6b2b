package engine

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// serverMetadata is what `kubectl get -o yaml` shows but nobody can declare.
var serverMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
	"deletionGracePeriodSeconds", "managedFields", "selfLink",
}

// anyKind stands for the fields that every kind has.
var anyKind = &catalog.Struct{Fields: []catalog.Field{{
	API: "metadata", Encoding: catalog.Nested, Struct: &catalog.Struct{Fields: []catalog.Field{
		{API: "name"}, {API: "namespace"},
		{API: "labels", Shape: catalog.Map}, {API: "annotations", Shape: catalog.Map},
	}},
}}}

func bodyOf(ref object.Ref) *catalog.Struct {
	if kind := catalog.Lookup(ref.APIVersion, ref.Kind); kind != nil && kind.Body != nil {
		return kind.Body
	}
	return anyKind
}

// IsSecret reports whether the reference names a Secret.
func IsSecret(ref object.Ref) bool { return ref.GroupKind() == "Secret" }

// Canonical returns a declaration in the one form that the engine takes: no
// nulls, status or server metadata, stringData folded into data, and the
// scalars of a built-in kind in the type and spelling that the server stores.
// Lists keep their length and order. Values that are not JSON pass through.
func Canonical(declared object.Object) object.Object {
	ref := declared.Ref()
	fields := canonicalFields(declared, bodyOf(ref))
	delete(fields, "status")
	for _, name := range serverMetadata {
		delete(fields.Map("metadata"), name)
	}
	if kind := catalog.Lookup(ref.APIVersion, ref.Kind); kind != nil && !kind.Namespaced {
		delete(fields.Map("metadata"), "namespace")
	}
	if plain := fields.Map("stringData"); IsSecret(ref) && plain != nil {
		delete(fields, "stringData")
		encoded := make(map[string]any, len(plain))
		for key, v := range plain {
			encoded[key] = v
			if isScalar(v) {
				encoded[key] = base64.StdEncoding.EncodeToString([]byte(scalarText(v)))
			}
		}
		fields = fields.Overlay(object.Object{"data": encoded})
	}
	return fields
}

func canonicalFields(fields map[string]any, schema *catalog.Struct) object.Object {
	result := make(object.Object, len(fields))
	for name, v := range fields {
		if v != nil {
			result[name] = canonicalValue(v, schema.ByAPI(name))
		}
	}
	return result
}

func structOf(field *catalog.Field) *catalog.Struct {
	if field == nil {
		return nil
	}
	return field.Struct
}

func canonicalValue(v any, field *catalog.Field) any {
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = canonicalValue(item, field)
		}
		return items
	case map[string]any:
		fields := canonicalFields(v, structOf(field))
		if field != nil && field.Shape == catalog.Map {
			for key, entry := range fields {
				fields[key] = canonicalValue(entry, field)
			}
		}
		return map[string]any(fields)
	case json.Number:
		number, _ := v.Float64()
		return canonicalValue(number, field)
	}
	if field == nil || !isScalar(v) {
		return v
	}
	return canonicalScalar(v, field.Encoding)
}

// canonicalScalar converts as HCL does, since HCL's maps and lists turn mixed
// numbers and strings into strings unasked. What does not convert is left for
// the server to refuse.
func canonicalScalar(v any, encoding catalog.Encoding) any {
	text := scalarText(v)
	switch encoding {
	case catalog.Text:
		return text
	case catalog.Quantity:
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return quantity.String()
		}
	case catalog.Integer, catalog.DecimalText, catalog.IntOrString:
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	case catalog.Boolean:
		if text == "true" || text == "false" {
			return text == "true"
		}
	default:
	}
	return v
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, bool, int64, float64:
		return true
	}
	return false
}

func scalarText(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(v)
}
