package resource

import (
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// ValidateResults refuses a value for an attribute that only the provider sets,
// which Terraform lets through. It might be taken for a filter.
func ValidateResults(block *tfprotov6.SchemaBlock, config value.Object, path value.Path) error {
	var problems []error
	for _, attribute := range block.Attributes {
		if !attribute.Optional && !attribute.Required && config[attribute.Name] != nil {
			problems = append(problems, Invalid(path.To(attribute.Name), "It is a result, and cannot be set. Remove it."))
		}
	}
	for _, nested := range block.BlockTypes {
		if blocks, _ := config[nested.TypeName].([]any); len(blocks) > 0 {
			problems = append(problems, ValidateResults(nested.Block, value.Block(blocks), path.To(nested.TypeName, 0)))
		}
	}
	return errors.Join(problems...)
}

// Ephemeral is a Reader whose results are unknown in a plan that has yet to make
// its cluster or its object. Terraform opens one during the plan whatever it
// depends on, and again during the apply. OpenTofu does heed what it depends on.
type Ephemeral struct {
	Reader
	// Needs returns the object that must exist. It may be nil.
	Needs func(config value.Object) object.Ref
}

// TooEarly is the advice for an object that a data source or an ephemeral resource did not find.
const TooEarly = "If this run makes it, name its resource in depends_on. " +
	"Under Terraform, an ephemeral resource is put off only by an argument that is unknown until the apply."

// Read implements Reader.
func (e Ephemeral) Read(call *Call, config value.Object) (value.Object, error) {
	target, err := call.TryConnect(config)
	switch {
	case err != nil:
		return nil, err
	case target == nil:
		call.WarnOnce("Ephemeral values are unknown until the cluster exists",
			"OpenTofu accepts that only if the ephemeral resource has depends_on, naming the resource that makes the cluster. Terraform needs no change.")
	case e.Needs == nil || !call.awaits(config, e.Needs(config)):
		return e.Reader.Read(call, config)
	}
	return withUnknownResults(e.Schema().Wire().Block, config), nil
}

// creation is an object that this process has planned to create.
type creation struct {
	cluster, groupKind, namespace, name string
}

func creationOf(arguments value.Object, ref object.Ref) creation {
	return creation{value.Text(arguments[ClusterArgument]), ref.GroupKind(), ref.Namespace, ref.Name}
}

func (l Lifecycle) announce(call *Call, planned value.Object) {
	ref, _ := l.Holds(planned)
	call.creations.Store(creationOf(planned, ref), nil)
}

// awaits reports whether an object, or its namespace, is to come with the apply of this plan.
func (c *Call) awaits(arguments value.Object, ref object.Ref) bool {
	clusterScoped := ref
	clusterScoped.Namespace = ""
	return !c.Applying.Load() && slices.ContainsFunc([]object.Ref{ref, clusterScoped, {Kind: "Namespace", Name: ref.Namespace}}, func(ref object.Ref) bool {
		_, planned := c.creations.Load(creationOf(arguments, ref))
		return planned
	})
}

func withUnknownResults(block *tfprotov6.SchemaBlock, config value.Object) value.Object {
	result := maps.Clone(config)
	for _, attribute := range block.Attributes {
		if attribute.Computed && config[attribute.Name] == nil {
			result[attribute.Name] = value.Unknown{}
		}
	}
	for _, nested := range block.BlockTypes {
		switch inner := config[nested.TypeName].(type) {
		case value.Object:
			result[nested.TypeName] = withUnknownResults(nested.Block, inner)
		case []any:
			blocks := make([]any, len(inner))
			for i, element := range inner {
				blocks[i] = withUnknownResults(nested.Block, value.Block(element))
			}
			result[nested.TypeName] = blocks
		}
	}
	return result
}
