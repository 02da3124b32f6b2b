// Package typed writes a Kubernetes object as HCL blocks, and shows one as
// them. It has no code for any single kind: the catalog says how each field is
// spelt, and the same few walks serve them all.
package typed

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Owner writes every typed resource. hashicorp/kubernetes names no manager, so
// the server recorded its user agent.
var Owner = engine.Owner{Manager: "hawser", Predecessors: []string{"HashiCorp"}, Force: true}

// Form is the resource.Form of one typed resource.
type Form struct {
	*catalog.Type
	// root is the body with the type's own arguments and attributes.
	root   *catalog.Struct
	schema *resource.Schema
	// foreign has the tag of each state that hashicorp/kubernetes wrote last, until it is read.
	foreign sync.Map
}

// New returns the form of a type.
func New(t *catalog.Type) *Form {
	f := &Form{Type: t, root: &catalog.Struct{Fields: slices.Clone(t.Body.Fields)}}
	if t.Status != nil {
		f.root.Fields = append(f.root.Fields, *t.Status)
	}
	if wait := t.Wait; wait != nil && wait.Argument != "" {
		argument := catalog.Field{Name: wait.Argument, Description: wait.Description, Flags: catalog.Unsent, Encoding: catalog.Boolean, Default: wait.Default}
		if wait.Phases {
			argument.Encoding, argument.Shape, argument.Default = catalog.Text, catalog.List, nil
		}
		f.root.Fields = append(f.root.Fields, argument)
	}
	f.schema = resource.NewSchema(func() *tfprotov6.Schema {
		block := *Block(f.root)
		block.Description = t.Description
		block.Attributes = append(slices.Clip(block.Attributes), IDAttribute(), resource.ClusterAttribute(), resource.DefaultsAttribute())
		block.BlockTypes = append(slices.Clip(block.BlockTypes), resource.TimeoutsBlock(), resource.DeletionBlock())
		return &tfprotov6.Schema{Version: t.SchemaVersion, Block: &block}
	})
	return f
}

// Schema implements resource.Form.
func (f *Form) Schema() *resource.Schema { return f.schema }

// Kind implements resource.Form.
func (f *Form) Kind() *catalog.Kind { return f.Type.Kind }

// IdentityVersion implements resource.Form.
func (f *Form) IdentityVersion() int64 { return f.Type.IdentityVersion }

// Validate implements resource.Form.
func (f *Form) Validate(call *resource.Call, config value.Object) error {
	e := expander{validating: call}
	e.block(f.root, config, nil)
	if metadata := value.Block(config["metadata"]); metadata != nil && object.IsEmpty(metadata["name"]) && object.IsEmpty(metadata["generate_name"]) {
		path, _ := f.Locate(config, object.Path{"metadata"})
		e.problems = append(e.problems, resource.Invalid(path, "The %s has no name. Set name, or generate_name to have one chosen.", f.Type.Kind.Kind))
	}
	return errors.Join(append(e.problems, resource.ValidateShared(config))...)
}

// Options implements resource.Form.
func (f *Form) Options(state value.Object) resource.Options {
	options := resource.Options{Owner: Owner, Additions: true, Timeouts: f.Timeouts, Propagation: catalog.Propagation(f.Type.Kind)}
	options.Once = state[catalog.RunOnce] == true
	wait := f.Wait
	if wait == nil {
		return options
	}
	setting := state[wait.Argument]
	switch {
	case wait.Phases:
		options.Goal.Phases = value.Texts(setting)
		if len(options.Goal.Phases) == 0 {
			options.Goal.Phases = []string{"Running"}
		}
		options.SkipWait = "set " + wait.Argument + ` = ["Pending"]`
	case wait.Argument == "":
		options.Goal = readiness.Goal{Ready: true}
	case setting == true || setting == nil && wait.Default:
		options.SkipWait = "set " + wait.Argument + " = false"
		ref, _ := f.Holds(state)
		options.Companion = catalog.Companion(ref)
		options.Goal = readiness.Goal{Ready: options.Companion == nil}
	}
	options.GoalOnUpdate = wait.OnUpdate || value.IsUnknown(state["status"])
	return options
}

// Object implements resource.Form.
func (f *Form) Object(state value.Object) (object.Object, error) {
	var e expander
	declared := e.block(f.root, state, nil)
	declared["apiVersion"], declared["kind"] = f.Type.Kind.APIVersion, f.Type.Kind.Kind
	switch metadata := declared.Map("metadata"); {
	case !f.Type.Kind.Namespaced:
		delete(metadata, "namespace")
	case metadata != nil && metadata["namespace"] == nil:
		metadata["namespace"] = "default"
	}
	return declared, errors.Join(e.problems...)
}

// Hidden implements resource.Form.
func (f *Form) Hidden(config value.Object) (object.Object, error) {
	var e expander
	hidden := object.Object{}
	for i := range f.root.Fields {
		if field := &f.root.Fields[i]; field.Is(catalog.WriteOnly) {
			e.put(hidden, field, config[field.Name], nil)
		}
	}
	return hidden, errors.Join(e.problems...)
}

// Holds implements resource.Form.
func (f *Form) Holds(state value.Object) (object.Ref, string) {
	metadata := value.Block(state["metadata"])
	ref := object.Ref{APIVersion: f.Type.Kind.APIVersion, Kind: f.Type.Kind.Kind, Name: value.Text(metadata["name"])}
	if f.Type.Kind.Namespaced {
		ref.Namespace = cmp.Or(value.Text(metadata["namespace"]), "default")
	}
	return ref, value.Text(metadata["uid"])
}

// LastSeen implements resource.Form. A typed state declares all that it has seen.
func (f *Form) LastSeen(value.Object) object.Object { return nil }
