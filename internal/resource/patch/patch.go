// Package patch has the resources that own some fields of an existing object.
// They never create or delete it, and they put back what they overwrote.
//
// Each type is a form: a way to write a partial object. All share one lifecycle.
package patch

import (
	"errors"
	"strings"
	"unicode"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

const (
	managerArgument = "field_manager"
	// longestManager is the API server's limit on the name of a field manager.
	longestManager = 128
)

// Types returns them by name.
func Types() map[string]resource.Managed {
	return map[string]resource.Managed{
		"kubernetes_patch":              lifecycle{general{}},
		"kubernetes_labels":             lifecycle{labels()},
		"kubernetes_annotations":        lifecycle{annotations()},
		"kubernetes_env":                lifecycle{env()},
		"kubernetes_config_map_v1_data": lifecycle{configMapData()},
		"kubernetes_secret_v1_data":     lifecycle{secretData()},
		"kubernetes_node_taint":         lifecycle{nodeTaint()},
	}
}

// form is one way to write a patch. It does no I/O.
type form interface {
	Schema() *resource.Schema
	validate(config value.Object) error
	// draft returns the state that a configuration gives, without its undo record.
	draft(config, prior value.Object) value.Object
	// declared returns the canonical partial object, or nil if its outline is unknown.
	declared(state value.Object) object.Object
	// show returns the state changed to show the drift.
	show(state value.Object, declared object.Object, drift []engine.Difference, live object.Object) value.Object
	// fits checks that the live object has the place that the patch is for.
	fits(state value.Object, live object.Object) error
	// options says how to write: Manager and Force.
	options(state value.Object) engine.Patch
	// inherit rids a state of hashicorp/kubernetes of what nobody declared.
	inherit(state value.Object) value.Object
	// outlivesTarget reports whether the state is kept when the target has gone.
	outlivesTarget() bool
}

// lifecycle is the resource.Managed of every form.
type lifecycle struct {
	form
}

// Validate implements resource.Managed.
func (l lifecycle) Validate(_ *resource.Call, config value.Object) error {
	_, waitErr := goal(config)
	return errors.Join(l.validate(config), validateManager(config), waitErr, resource.ValidateShared(config))
}

func validateManager(config value.Object) error {
	name, named := config[managerArgument].(string)
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	if named && (strings.TrimSpace(name) == "" || len(name) > longestManager || strings.ContainsFunc(name, unprintable)) {
		return resource.Invalid(value.Path{managerArgument}, "It must be 1 to %d printable characters. Leave it out to give the patch a manager of its own.", longestManager)
	}
	return nil
}

func goal(state value.Object) (readiness.Goal, error) {
	return resource.Goal(value.Block(state["wait"]), value.Path{"wait"})
}

// partial is declared, with a Secret's values kept out of every later message.
func (l lifecycle) partial(state value.Object) object.Object {
	declared := l.declared(state)
	resource.ConcealSecret(declared)
	return declared
}
