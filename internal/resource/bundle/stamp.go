package bundle

import (
	"strings"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
)

// The marks on an object. They outlive any release, so they never change their meaning.
const (
	nameLabel = "hawser.local/bundle"
	// stampAnnotation is "v1/INSTANCE", or "v1/released" on an object that its bundle has let go.
	stampAnnotation = "hawser.local/stamp"
	stampFormat     = "v1/"
	released        = "released"

	keepAnnotation     = "hawser.local/keep"
	helmKeepAnnotation = "helm.sh/resource-policy"
)

// owner is the same for all bundles, so that one can remove the fields of an object that it takes from another.
var owner = engine.Owner{Manager: "hawser-bundle"}

// stamp says which bundle an object belongs to. The zero stamp is no bundle's.
type stamp struct {
	name     title
	instance string
}

func stampOf(live object.Object) stamp {
	// A later format is left whole, so that it is no instance of ours.
	instance := strings.TrimPrefix(live.Text("metadata", "annotations", stampAnnotation), stampFormat)
	return stamp{title(live.Text("metadata", "labels", nameLabel)), instance}
}

func (s stamp) on(o object.Object) object.Object {
	return o.Overlay(object.Object{"metadata": map[string]any{
		"labels":      map[string]any{nameLabel: string(s.name)},
		"annotations": map[string]any{stampAnnotation: stampFormat + s.instance},
	}})
}

func isKept(live object.Object) bool {
	annotations := live.Map("metadata", "annotations")
	return annotations.Text(keepAnnotation) == "true" || annotations.Text(helmKeepAnnotation) == "keep"
}
