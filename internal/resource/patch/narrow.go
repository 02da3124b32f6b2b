package patch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

const (
	// formerManager is the default of hashicorp/kubernetes, under which patches of
	// one object erase each other. Here it stands for a manager of the patch's own.
	formerManager    = "Terraform"
	defaultNamespace = "default"
)

// narrow is the form of a resource of hashicorp/kubernetes that patches one part of an object.
type narrow struct {
	schema *resource.Schema
	// kind is nil where the arguments name the kind.
	kind *catalog.Kind
	// parts says where each of the state's arguments goes in the object.
	parts func(state value.Object) []part

	// The rest are optional.
	check     func(config value.Object) error
	checkLive func(state value.Object, live object.Object) error
	id        func(state value.Object) any
	inherited func(state value.Object) value.Object
}

// part is an argument that stands for one map or list of the object.
type part struct {
	argument string
	path     object.Path
	// beside is what the object needs around the path, such as a container's name.
	beside object.Object
}

// narrowSchema adds what all six have to a type's own arguments. Optional ones are
// Defaulted, so that they can keep the zero that hashicorp/kubernetes stored.
func narrowSchema(kind *catalog.Kind, own func() *tfprotov6.SchemaBlock) *resource.Schema {
	return resource.NewSchema(func() *tfprotov6.Schema {
		block := own()
		metadata := resource.SingleBlock("metadata", "The object to patch.", resource.Required("name", tftypes.String, "Its name."))
		if kind == nil || kind.Namespaced {
			metadata.Block.Attributes = append(metadata.Block.Attributes, resource.Defaulted("namespace", tftypes.String, "Its namespace. Defaults to `default`."))
		}
		if kind == nil {
			block.Attributes = append(block.Attributes,
				resource.Required("api_version", tftypes.String, "The API version of the object to patch, such as `apps/v1`."),
				resource.Required("kind", tftypes.String, "The kind of the object to patch, such as `Deployment`."))
		}
		block.Attributes = append(block.Attributes,
			resource.Computed("id", tftypes.String, "Names the patched object."),
			resource.Defaulted("force", tftypes.Bool, "Overwrite values that another field manager has set. Destroying the resource puts them back."),
			resource.Defaulted(managerArgument, tftypes.String, "The field manager to write as. The default, `Terraform`, stands for one of the resource's own."),
			resource.ClusterAttribute(), undoAttribute())
		block.BlockTypes = append(block.BlockTypes, resource.AtLeastOne(metadata, 1), resource.TimeoutsBlock())
		return &tfprotov6.Schema{Block: block}
	})
}

func (n narrow) Schema() *resource.Schema { return n.schema }

func (n narrow) validate(config value.Object) error {
	for _, path := range []value.Path{{"api_version"}, {"kind"}, {"metadata", 0, "name"}} {
		if path.In(config) == "" {
			return resource.Invalid(path, "It is empty. Name the object to patch.")
		}
	}
	if n.check == nil {
		return nil
	}
	return n.check(config)
}

func (n narrow) draft(config, prior value.Object) value.Object {
	defaults := value.Object{managerArgument: formerManager, "api_version": "v1", "divisor": "1"}
	if n.kind != nil {
		defaults["namespace"] = defaultNamespace
	}
	config = maps.Clone(config)
	config["id"] = n.identify(config)
	draft := withDefaults(n.schema.Wire().Block, config, prior, defaults)
	// An id of an older spelling stays for as long as nothing else changes.
	kept := maps.Clone(draft)
	kept["id"] = prior["id"]
	if value.Put(kept, undoName, prior[undoName]); value.Equal(kept, prior) {
		return kept
	}
	return draft
}

// withDefaults fills in a block's unset arguments, by name.
func withDefaults(block *tfprotov6.SchemaBlock, config, prior, defaults value.Object) value.Object {
	draft := maps.Clone(config)
	for _, attribute := range block.Attributes {
		if name := attribute.Name; config[name] == nil && attribute.Optional && attribute.Computed {
			value.Put(draft, name, defaults[name])
			if prior != nil && object.IsEmpty(prior[name]) {
				value.Put(draft, name, prior[name])
			}
		}
	}
	for _, nested := range block.BlockTypes {
		elements, isList := config[nested.TypeName].([]any)
		if !isList {
			continue
		}
		elements = slices.Clone(elements)
		for i, element := range elements {
			if fields, known := element.(value.Object); known {
				elements[i] = withDefaults(nested.Block, fields, value.Block(value.Path{nested.TypeName, i}.In(prior)), defaults)
			}
		}
		draft[nested.TypeName] = elements
	}
	return draft
}

// target returns the object as the arguments spell it, and whether they are known.
func (n narrow) target(state value.Object) (ref object.Ref, known bool) {
	metadata := value.Block(state["metadata"])
	ref = object.Ref{
		APIVersion: value.Text(state["api_version"]), Kind: value.Text(state["kind"]),
		Namespace: value.Text(metadata["namespace"]), Name: value.Text(metadata["name"]),
	}
	if n.kind != nil {
		ref.APIVersion, ref.Kind = n.kind.APIVersion, n.kind.Kind
	}
	return ref, value.IsKnown([]any{state["api_version"], state["kind"], state["metadata"]})
}

func (n narrow) identify(state value.Object) any {
	ref, known := n.target(state)
	switch {
	case !known:
		return value.Unknown{}
	case n.id != nil:
		return n.id(state)
	case n.kind != nil:
		ref.Namespace = cmp.Or(ref.Namespace, defaultNamespace)
	}
	return resource.ID(ref, n.kind)
}

func (n narrow) declared(state value.Object) object.Object {
	ref, known := n.target(state)
	if !known {
		return nil
	}
	declared := object.Object{
		"apiVersion": ref.APIVersion, "kind": ref.Kind,
		"metadata": map[string]any{"name": ref.Name, "namespace": cmp.Or(ref.Namespace, defaultNamespace)},
	}
	for _, p := range n.parts(state) {
		if v := state[p.argument]; !object.IsEmpty(v) {
			declared = declared.Overlay(p.beside).With(p.path, toAPI(v))
		}
	}
	return engine.Canonical(declared)
}

func (n narrow) show(state value.Object, _ object.Object, drift []engine.Difference, live object.Object) value.Object {
	state = maps.Clone(state)
	for _, p := range n.parts(state) {
		at := p.path
		if at[0] == "stringData" {
			at = object.Path{"data"}
		}
		var shown []engine.Difference
		for _, d := range drift {
			if !d.Path.HasPrefix(at) || len(d.Path) != len(at)+1 {
				continue
			}
			d.Path = object.Path{p.argument, d.Path[len(at)]}
			switch element, isElement := d.Live.(map[string]any); {
			case isElement:
				d.Live = fromAPI(n.block(p.argument), element)
			case d.Live != nil && engine.IsSecret(live.Ref()) && at[0] == "data":
				d.Live = resource.Placeholder
			}
			shown = append(shown, d)
		}
		state = engine.Reflect(state, shown)
	}
	return state
}

func (n narrow) block(name string) *tfprotov6.SchemaBlock {
	blocks := n.schema.Wire().Block.BlockTypes
	return blocks[slices.IndexFunc(blocks, func(b *tfprotov6.SchemaNestedBlock) bool { return b.TypeName == name })].Block
}

func (n narrow) fits(state value.Object, live object.Object) error {
	if n.checkLive == nil {
		return nil
	}
	return n.checkLive(state, live)
}

func (narrow) options(state value.Object) engine.Patch {
	patch := engine.Patch{Force: state["force"] == true}
	if name := value.Text(state[managerArgument]); name != formerManager {
		patch.Manager = name
	}
	return patch
}

func (n narrow) inherit(state value.Object) value.Object {
	if n.inherited == nil {
		return state
	}
	return n.inherited(state)
}

func (narrow) outlivesTarget() bool { return true }
