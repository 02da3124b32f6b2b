// Package manifest is kubernetes_manifest: any object, written as an HCL value.
// It needs no schema, and its state keeps the user's own spelling and types.
package manifest

import (
	"cmp"
	"errors"
	"time"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

const (
	// defaultManager is the one that hashicorp/kubernetes uses, so its objects need no take-over.
	defaultManager = "Terraform"
	hiddenArgument = "manifest_wo"
	defaultTimeout = 10 * time.Minute
)

// Form is the resource.Form of kubernetes_manifest.
type Form struct{}

// Schema implements resource.Form.
func (Form) Schema() *resource.Schema { return schema }

// Kind implements resource.Form.
func (Form) Kind() *catalog.Kind { return nil }

// IdentityVersion implements resource.Form.
func (Form) IdentityVersion() int64 { return 1 }

// Validate implements resource.Form.
func (f Form) Validate(_ *resource.Call, config value.Object) error {
	_, optionsErr := options(config)
	_, hiddenErr := f.Hidden(config)
	return errors.Join(Validate(value.Plain(config["manifest"]), value.Path{"manifest"}), hiddenErr, optionsErr, resource.ValidateShared(config))
}

// Options implements resource.Form.
func (Form) Options(state value.Object) resource.Options {
	valid, _ := options(state)
	return valid
}

func options(state value.Object) (resource.Options, error) {
	manager := value.Block(state["field_manager"])
	o := resource.Options{
		Owner:        engine.Owner{Manager: cmp.Or(value.Text(manager["name"]), defaultManager), Force: manager["force_conflicts"] == true},
		Timeouts:     catalog.Timeouts{Create: defaultTimeout, Read: defaultTimeout, Update: defaultTimeout, Delete: defaultTimeout},
		GoalOnUpdate: true,
		SkipWait:     "remove the wait block",
	}
	wait, path := value.Block(state["wait"]), value.Path{"wait", 0}
	if deprecated := value.Block(state["wait_for"]); deprecated != nil {
		wait, path = deprecated, value.Path{"wait_for"}
	}
	var err error
	o.Goal, err = resource.Goal(wait, path)
	for i, field := range value.Texts(state["computed_fields"]) {
		steps, pathErr := object.ParsePath(field)
		if pathErr != nil {
			err = errors.Join(err, resource.Invalid(value.Path{"computed_fields", i}, "%v.", pathErr))
			continue
		}
		o.Unwatched = append(o.Unwatched, steps)
	}
	return o, err
}

// Object implements resource.Form.
func (f Form) Object(state value.Object) (object.Object, error) {
	written, known := value.Plain(state["manifest"]).(value.Object)
	if state["manifest"] == nil {
		// hashicorp/kubernetes imports with no manifest.
		ref, _ := f.Holds(state)
		return ref.Outline(), nil
	}
	if !known || value.IsUnknown(written["metadata"]) {
		return nil, nil
	}
	return engine.Canonical(written), nil
}

// Hidden implements resource.Form.
func (Form) Hidden(config value.Object) (object.Object, error) {
	switch hidden := value.Plain(config[hiddenArgument]).(type) {
	case nil:
		return nil, nil
	case value.Unknown:
		return object.Object{"spec": hidden}, nil
	case value.Object:
		written := object.Object(value.Block(value.Plain(config["manifest"])))
		for _, path := range object.RefPaths {
			if path.In(hidden) != nil {
				return nil, resource.Invalid(value.Path{hiddenArgument}, "It sets %s, which names the object. Set that in manifest.", path)
			}
		}
		canonical := engine.Canonical(object.Object(hidden).Overlay(object.Object{"apiVersion": written["apiVersion"], "kind": written["kind"]}))
		delete(canonical, "apiVersion")
		delete(canonical, "kind")
		return canonical, nil
	}
	return nil, resource.Invalid(value.Path{hiddenArgument}, "It must be an object with some of the manifest's fields, such as { stringData = { ... } }.")
}

// Holds implements resource.Form.
func (Form) Holds(state value.Object) (object.Ref, string) {
	shown := object.Object(value.Block(state["object"]))
	return shown.Ref(), shown.UID()
}

// Locate implements resource.Form.
func (Form) Locate(state value.Object, path object.Path) (value.Path, int) {
	argument := value.Path{"manifest"}
	at, _ := state["manifest"].(value.Dynamic)
	for steps, step := range asWritten(at, path) {
		found := false
		switch index, isIndex := step.(int); {
		case at.Type == nil:
		case isIndex:
			at, found = at.Index(index)
		default:
			step, at = at.Step(value.Text(step))
			found = at.Value != nil
		}
		if !found {
			return argument, steps
		}
		argument = argument.To(step)
	}
	return argument, len(path)
}

// asWritten returns where the manifest has a field of the canonical object.
func asWritten(manifest value.Dynamic, path object.Path) object.Path {
	written := object.Object(value.Block(manifest.Value))
	if len(path) == 2 && path[0] == "data" && engine.IsSecret(written.Ref()) && written.Get("stringData", value.Text(path[1])) != nil {
		return object.Path{"stringData", path[1]}
	}
	return path
}
