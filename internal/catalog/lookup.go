package catalog

import (
	"slices"

	"hawser.local/hawser/internal/object"
)

// Lookup returns the built-in kind that is served at a stable API version, or
// nil. An older cluster may not serve it yet.
func Lookup(apiVersion, kind string) *Kind {
	for _, k := range kinds {
		if k.Kind == kind && k.APIVersion == apiVersion {
			return k
		}
	}
	return nil
}

// Builtin reports whether Kubernetes itself serves the API group. The core group is "".
func Builtin(group string) bool {
	return slices.ContainsFunc(kinds, func(k *Kind) bool {
		return object.Ref{APIVersion: k.APIVersion}.Group() == group
	})
}

// ByAPI returns the first field with the given JSON name, or nil. It looks
// through blocks that only wrap fields, and a nil Struct has no fields.
func (s *Struct) ByAPI(name string) *Field {
	if s == nil || name == "" {
		return nil
	}
	for i := range s.Fields {
		field := &s.Fields[i]
		if field.API == name {
			return field
		}
		if field.API == "" && !field.Is(Unsent) {
			if wrapped := field.Struct.ByAPI(name); wrapped != nil {
				return wrapped
			}
		}
	}
	return nil
}
