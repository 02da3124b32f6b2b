// Package data has the data sources, and the ephemeral resources that read.
// None writes to a cluster, and none shows a Secret's values outside a
// sensitive attribute or an ephemeral result.
package data

import (
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Sources returns them by name.
func Sources() map[string]resource.Reader {
	all := map[string]resource.Reader{
		"kubernetes_resource":       anyObject(),
		"kubernetes_resources":      anyObjects(),
		"kubernetes_nodes":          nodes(),
		"kubernetes_all_namespaces": allNamespaces(),
		"kubernetes_server_version": serverVersion(),
		"kubernetes_kustomization":  kustomization(),
	}
	maps.Copy(all, typedSources())
	return all
}

// Ephemeral returns their ephemeral forms by name.
func Ephemeral() map[string]resource.Reader {
	return map[string]resource.Reader{
		"kubernetes_secret_v1": resource.Ephemeral{Reader: ephemeralSecret(), Needs: func(config value.Object) object.Ref { return named("v1", "Secret", config) }},
		"kubernetes_resource":  resource.Ephemeral{Reader: ephemeralObject(), Needs: namedOfAnyKind},
	}
}

// source is a resource.Reader.
type source struct {
	schema *resource.Schema
	// check validates what is the source's own. It may be nil.
	check func(call *resource.Call, config value.Object) error
	// read returns the attributes to set over the configuration.
	read func(call *resource.Call, config value.Object) (value.Object, error)
}

func (s source) Schema() *resource.Schema { return s.schema }

func (s source) Validate(call *resource.Call, config value.Object) error {
	_, _, err := goalOf(config)
	problems := []error{err, resource.ValidateShared(config), resource.ValidateResults(s.schema.Wire().Block, config, nil)}
	if s.check != nil {
		problems = append(problems, s.check(call, config))
	}
	return errors.Join(problems...)
}

func (s source) Read(call *resource.Call, config value.Object) (value.Object, error) {
	results, err := s.read(call, config)
	state := maps.Clone(config)
	maps.Copy(state, results)
	return state, err
}

// connected adds the arguments that say which cluster to ask, and for how long.
func connected(block *tfprotov6.SchemaBlock) *tfprotov6.Schema {
	block.Attributes = append(block.Attributes, resource.ClusterAttribute())
	block.BlockTypes = append(block.BlockTypes, resource.TimeoutBlock(resource.Reading, "The limit on the read and its wait. Defaults to `10m`."))
	return &tfprotov6.Schema{Block: block}
}

// awaiting is connected, with a `wait` block.
func awaiting(block *tfprotov6.SchemaBlock, description string) *tfprotov6.Schema {
	wait := resource.Listed(resource.WaitBlock(), 1)
	wait.Block.Description = description
	block.BlockTypes = append(block.BlockTypes, wait)
	return connected(block)
}

// What a `wait` block means for a source of one object, and of many.
const (
	waitForOne = "Wait until the object exists, and meets all that this block names."
	waitForAll = "Wait until there is an object, and each one meets all that this block names."
)

func text(name, description string) *tfprotov6.SchemaAttribute {
	return resource.Computed(name, tftypes.String, description)
}

// metadataBlock is the one block that names an object.
func metadataBlock(attributes ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaNestedBlock {
	return resource.AtLeastOne(resource.SingleBlock("metadata", "The object to read.", attributes...), 1)
}
