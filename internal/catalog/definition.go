package catalog

import "hawser.local/hawser/internal/object"

// The kinds that hold other objects, as object.Ref.GroupKind names them.
const (
	NamespaceKind  = "Namespace"
	DefinitionKind = "CustomResourceDefinition.apiextensions.k8s.io"
)

// Definition names the CustomResourceDefinition of a custom kind.
func Definition(plural, group string) object.Ref {
	return object.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: plural + "." + group}
}

// DefinedKind returns the kind that a definition defines, as object.Ref.GroupKind names it.
func DefinedKind(definition object.Object) string {
	return definition.Text("spec", "names", "kind") + "." + definition.Text("spec", "group")
}

// WithoutSchemas returns a definition less the schemas of its versions, which
// can run to a megabyte, and any other object as it is.
func WithoutSchemas(o object.Object) object.Object {
	if o.Ref().GroupKind() != DefinitionKind {
		return o
	}
	for i := range o.Items("spec", "versions") {
		o = o.With(object.Path{"spec", "versions", i, "schema"}, nil)
	}
	return o
}
