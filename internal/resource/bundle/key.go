package bundle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"hawser.local/hawser/internal/object"
)

// key names an object without its API version: "Deployment.apps/shop/web", or "Namespace/shop".
type key string

func keyOf(ref object.Ref) key {
	if ref.Namespace == "" {
		return key(ref.GroupKind() + "/" + ref.Name)
	}
	return key(ref.GroupKind() + "/" + ref.Namespace + "/" + ref.Name)
}

func (k key) groupKind() string {
	groupKind, _, _ := strings.Cut(string(k), "/")
	return groupKind
}

// ref guesses the version "v1". The engine finds an object in whichever is served.
func (k key) ref() object.Ref {
	groupKind, rest, _ := strings.Cut(string(k), "/")
	kind, group, _ := strings.Cut(groupKind, ".")
	ref := object.Ref{APIVersion: path.Join(group, "v1"), Kind: kind, Name: rest}
	if namespace, name, found := strings.Cut(rest, "/"); found {
		ref.Namespace, ref.Name = namespace, name
	}
	return ref
}

// unscoped is the key that the object has if its kind is cluster-scoped.
func (k key) unscoped() key {
	ref := k.ref()
	ref.Namespace = ""
	return keyOf(ref)
}

func (k key) String() string { return k.ref().String() }

func sortedKeys[V any](byKey map[key]V) []key { return slices.Sorted(maps.Keys(byKey)) }
