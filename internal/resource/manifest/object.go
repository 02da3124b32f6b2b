package manifest

import (
	"encoding/json"
	"strings"
	"sync/atomic"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// The parts of `object`. show must fill each.
var (
	bodyParts     = []string{"apiVersion", "kind", "spec", "data", "status"}
	metadataParts = []string{"name", "namespace", "generateName", "uid", "resourceVersion", "creationTimestamp", "generation", "finalizers", "labels", "annotations"}
)

var specAsText atomic.Bool

// SuitCLI adapts `object` to the release of the CLI. Terraform 1.9 copies the
// sensitivity of an object to each of its attributes when it applies but not
// when it plans, and so plans an empty update for ever. Text has no attributes.
func SuitCLI(release string) { specAsText.Store(strings.HasPrefix(release, "1.9.")) }

// show returns the `object` attribute of a live object.
func show(live object.Object) value.Object {
	live = catalog.WithoutSchemas(live)
	shown, metadata := value.Object{}, value.Object{}
	value.Put(shown, "apiVersion", live["apiVersion"])
	value.Put(shown, "kind", live["kind"])
	value.Put(shown, "spec", value.Listed(live["spec"]))
	value.Put(shown, "status", value.Listed(live["status"]))
	for _, name := range metadataParts {
		value.Put(metadata, name, live.Get("metadata", name))
	}
	shown["metadata"] = metadata
	// A map of strings, if it is one, as in hashicorp/kubernetes.
	value.Put(shown, "data", value.Dynamic{Type: value.TypeOf(resource.StringMap)}.With(live["data"]))
	if live["spec"] != nil && specAsText.Load() {
		text, _ := json.Marshal(live["spec"])
		shown["spec"] = string(text)
	}
	return shown
}

// LastSeen implements resource.Form.
func (Form) LastSeen(state value.Object) object.Object {
	spec := value.Plain(value.Block(state["object"])["spec"])
	if fields, err := object.Decode([]byte(value.Text(spec))); err == nil {
		spec = map[string]any(fields)
	}
	return object.Object{"spec": spec}
}
