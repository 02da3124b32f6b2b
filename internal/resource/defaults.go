package resource

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"k8s.io/apimachinery/pkg/util/validation"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// The provider's arguments that go on every object's own metadata. A resource
// records those that it carries under the same names, so a change shows in its plan.
const (
	DefaultLabels      = "default_labels"
	DefaultAnnotations = "default_annotations"
)

var defaulted = map[string]object.Path{
	DefaultLabels:      {"metadata", "labels"},
	DefaultAnnotations: {"metadata", "annotations"},
}

// DefaultsAttributes record the defaults that a resource's object carries.
func DefaultsAttributes() []*tfprotov6.SchemaAttribute {
	return []*tfprotov6.SchemaAttribute{
		Computed(DefaultLabels, StringMap, "The labels that come from the provider's `default_labels`."),
		Computed(DefaultAnnotations, StringMap, "The annotations that come from the provider's `default_annotations`."),
	}
}

// DefaultsOf checks and returns the defaults in the provider's configuration.
func DefaultsOf(config value.Object) (value.Object, error) {
	defaults := value.Object{}
	var problems []error
	for _, name := range []string{DefaultLabels, DefaultAnnotations} {
		value.Put(defaults, name, withoutOwn(config[name], nil))
		entries := value.Block(defaults[name])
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
// from is Session.Defaults, or a state that records them.
func WithDefaults(o object.Object, from value.Object) object.Object {
	for name, path := range defaulted {
		switch extra := withoutOwn(from[name], path.In(o)).(type) {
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

// planDefaults returns a configuration as if it had the defaults for arguments.
func (l Lifecycle) planDefaults(config, defaults value.Object) value.Object {
	if len(defaults) == 0 {
		return config
	}
	own, _ := l.Object(config)
	config = maps.Clone(config)
	for name, path := range defaulted {
		entries := path.In(own)
		if own == nil || value.IsUnknown(own["metadata"]) {
			entries = value.Unknown{}
		}
		value.Put(config, name, withoutOwn(defaults[name], entries))
	}
	return config
}

// refreshDefaults shows the drift of defaults in the state. It returns the
// declaration and the drift without them, for the form to show.
func refreshDefaults(state value.Object, declared object.Object, drift []engine.Difference) (value.Object, object.Object, []engine.Difference) {
	for name, path := range defaulted {
		defaults := value.Block(state[name])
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
		state, declared = maps.Clone(state), declared.With(path, own)
		value.Put(state, name, withoutOwn(shown, nil))
	}
	return state, declared, drift
}
