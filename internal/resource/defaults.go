package resource

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/util/validation"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// The provider's arguments that go on every object's own metadata.
const (
	DefaultLabels      = "default_labels"
	DefaultAnnotations = "default_annotations"
)

// DefaultsName is where a resource records the defaults that it carries, so that a change shows in its plan.
const DefaultsName = "defaults"

var defaulted = map[string]object.Path{
	"labels":      {"metadata", "labels"},
	"annotations": {"metadata", "annotations"},
}

// DefaultsAttribute is that record. It is one attribute because every line of state costs Terraform time.
func DefaultsAttribute() *tfprotov6.SchemaAttribute {
	return Computed(DefaultsName, tftypes.Object{AttributeTypes: map[string]tftypes.Type{"labels": StringMap, "annotations": StringMap}},
		"The labels and annotations that come from the provider's `default_labels` and `default_annotations`.")
}

// recording returns a copy of a state that records the defaults.
func recording(state, defaults value.Object) value.Object {
	state = maps.Clone(state)
	value.Put(state, DefaultsName, withoutOwn(defaults, nil))
	return state
}

// DefaultsOf checks and returns the defaults in the provider's configuration.
func DefaultsOf(config value.Object) (value.Object, error) {
	defaults := value.Object{}
	var problems []error
	for _, name := range []string{DefaultLabels, DefaultAnnotations} {
		value.Put(defaults, strings.TrimPrefix(name, "default_"), withoutOwn(config[name], nil))
		entries := value.Block(config[name])
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			faults := validation.IsQualifiedName(strings.ToLower(key))
			if name == DefaultLabels {
				faults = append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value.Text(entries[key]))...)
			}
			if len(faults) > 0 {
				problems = append(problems, Invalid(value.Path{name, value.Key(key)}, "%s", sentence(faults[0])))
			}
		}
	}
	return defaults, errors.Join(problems...)
}

// WithDefaults returns an object with the defaults that it does not set itself.
func WithDefaults(o object.Object, defaults value.Object) object.Object {
	for name, path := range defaulted {
		switch extra := withoutOwn(defaults[name], path.In(o)).(type) {
		case value.Unknown:
			o = o.With(path, extra)
		case value.Object:
			maps.Copy(extra, value.Block(path.In(o)))
			o = o.With(path, extra)
		}
	}
	return o
}

// withoutOwn returns a copy of the defaults that an object's own entries leave in force, or nil.
func withoutOwn(defaults, own any) any {
	if defaults == nil {
		return nil
	}
	if value.IsUnknown(defaults) || value.IsUnknown(own) {
		return value.Unknown{}
	}
	kept := maps.Clone(value.Block(defaults))
	maps.DeleteFunc(kept, func(key string, v any) bool { return v == nil || value.Block(own)[key] != nil })
	if len(kept) == 0 {
		return nil
	}
	return kept
}

// planDefaults returns a configuration as if it recorded the defaults.
func (l Lifecycle) planDefaults(config, defaults value.Object) value.Object {
	if len(defaults) == 0 {
		return config
	}
	own, _ := l.Object(config)
	inForce := value.Object{}
	for name, path := range defaulted {
		entries := path.In(own)
		if own == nil || value.IsUnknown(own["metadata"]) {
			entries = value.Unknown{}
		}
		value.Put(inForce, name, withoutOwn(defaults[name], entries))
	}
	return recording(config, inForce)
}

// refreshDefaults shows the drift of defaults in the state. It returns the
// declaration and the drift without them, for the form to show.
func refreshDefaults(state value.Object, declared object.Object, drift []engine.Difference) (value.Object, object.Object, []engine.Difference) {
	recorded := maps.Clone(value.Block(state[DefaultsName]))
	if recorded == nil {
		return state, declared, drift
	}
	for name, path := range defaulted {
		defaults := value.Block(recorded[name])
		if defaults == nil {
			continue
		}
		own := withoutOwn(path.In(declared), defaults)
		shown := maps.Clone(defaults)
		drift = slices.DeleteFunc(drift, func(d engine.Difference) bool {
			if !d.Path.HasPrefix(path) {
				return false
			}
			if len(d.Path) == len(path) {
				clear(shown)
				return own == nil
			}
			key := value.Text(d.Path[len(path)])
			if defaults[key] != nil {
				value.Put(shown, key, d.Live)
			}
			return defaults[key] != nil
		})
		declared = declared.With(path, own)
		value.Put(recorded, name, withoutOwn(shown, nil))
	}
	return recording(state, recorded), declared, drift
}
