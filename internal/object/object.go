// Package object is the vocabulary that every layer shares: a Kubernetes
// object as decoded JSON, and the reference that names one. It does no I/O.
package object

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
)

// Object is a Kubernetes object of any kind. Its values are nil, bool, string,
// int64, float64, []any and map[string]any.
type Object map[string]any

// Decode reads one object from JSON, keeping integers exact.
func Decode(data []byte) (Object, error) {
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, fmt.Errorf("decoding an object: %w", err)
	}
	return fields, nil
}

// Get returns the value under the given field names, or nil.
func (o Object) Get(names ...string) any {
	var at any = map[string]any(o)
	for _, name := range names {
		fields, _ := at.(map[string]any)
		at = fields[name]
	}
	return at
}

// Text returns the string under the given field names, or "".
func (o Object) Text(names ...string) string {
	text, _ := o.Get(names...).(string)
	return text
}

// Int returns the integer under the given field names, and whether there is one.
func (o Object) Int(names ...string) (int64, bool) {
	number, ok := o.Get(names...).(int64)
	return number, ok
}

// Map returns the object under the given field names, or nil.
func (o Object) Map(names ...string) Object {
	fields, _ := o.Get(names...).(map[string]any)
	return fields
}

// Items returns the objects in the list under the given field names.
func (o Object) Items(names ...string) []Object {
	list, _ := o.Get(names...).([]any)
	items := make([]Object, 0, len(list))
	for _, item := range list {
		if fields, ok := item.(map[string]any); ok {
			items = append(items, fields)
		}
	}
	return items
}

// UID returns metadata.uid.
func (o Object) UID() string { return o.Text("metadata", "uid") }

// ResourceVersion returns metadata.resourceVersion.
func (o Object) ResourceVersion() string { return o.Text("metadata", "resourceVersion") }

// Ref returns the reference that the object's own fields spell.
func (o Object) Ref() Ref {
	return Ref{
		APIVersion: o.Text("apiVersion"),
		Kind:       o.Text("kind"),
		Namespace:  o.Text("metadata", "namespace"),
		Name:       o.Text("metadata", "name"),
	}
}

// Ref names one object in a cluster.
type Ref struct {
	APIVersion string
	Kind       string
	Namespace  string // Empty for a cluster-scoped object.
	Name       string
}

// Group returns the API group, which is "" for the core group.
func (r Ref) Group() string {
	group, _, found := strings.Cut(r.APIVersion, "/")
	if !found {
		return ""
	}
	return group
}

// GroupKind returns "Kind" for the core group and "Kind.group" for the others.
func (r Ref) GroupKind() string {
	if group := r.Group(); group != "" {
		return r.Kind + "." + group
	}
	return r.Kind
}

// Same reports whether both name one object. API versions are views of the
// same object, so they may differ.
func (r Ref) Same(other Ref) bool {
	return r.GroupKind() == other.GroupKind() && r.Namespace == other.Namespace && r.Name == other.Name
}

// Outline returns the object that has only the fields that spell the reference.
func (r Ref) Outline() Object {
	metadata := map[string]any{"name": r.Name}
	if r.Namespace != "" {
		metadata["namespace"] = r.Namespace
	}
	return Object{"apiVersion": r.APIVersion, "kind": r.Kind, "metadata": metadata}
}

// String gives the form used in messages, such as "Deployment shop/web".
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}
