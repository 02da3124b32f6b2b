// Package bundle is kubernetes_bundle: one resource that owns a set of objects.
//
// Its state holds a digest of each object and never the object, so what was
// last declared is read back from the cluster. It changes or deletes only what
// is stamped as its own, and whatever it returns, also beside an error, lists
// every object that it may have made.
package bundle

import (
	"errors"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/util/validation"

	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Types returns the resource type by name.
func Types() map[string]resource.Managed {
	return map[string]resource.Managed{"kubernetes_bundle": &bundle{}}
}

// bundle holds what one call leaves for the next in the same process.
type bundle struct {
	parsed    sync.Map // The digest of some paths and texts, to a func that reads them once.
	refreshes sync.Map // An instance, to the sightings of its refresh.
	seats     sync.Map // A seatKey, to its *seat.
}

var inputArguments = []string{"paths", "yaml", "yaml_wo", "manifests"}

var schema = resource.NewSchema(func() *tfprotov6.Schema {
	hidden := resource.Sensitive(resource.Optional("yaml_wo", resource.StringList,
		"Like `yaml`, but only the objects' names reach the state or a plan file. Each is sent when it is new, and when `yaml_wo_revision` changes."))
	hidden.WriteOnly = true
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Description: "A set of objects from files, YAML or HCL: applied in order, waited for, and pruned when they leave the input.",
		Attributes: []*tfprotov6.SchemaAttribute{
			resource.Required("name", tftypes.String, "The bundle's name, unique in its cluster. Each object gets it as the label `"+nameLabel+"`."),
			resource.Optional("paths", resource.StringList, "Files, folders and kustomizations. Folders are read to any depth, and each path must hold an object."),
			resource.Sensitive(resource.Optional("yaml", resource.StringList, "YAML or JSON texts, each with any number of documents.")),
			hidden,
			resource.Optional("yaml_wo_revision", tftypes.Number, "Change this to send `yaml_wo` again."),
			resource.Sensitive(resource.Optional("manifests", tftypes.DynamicPseudoType, "A list or map of objects, written in HCL.")),
			resource.Optional("namespace", tftypes.String, "The namespace of the objects that name none."),
			resource.Optional("adopt", tftypes.Bool, "Take over objects that exist already. By default they are refused."),
			resource.Optional("wait", tftypes.Bool, "Wait until the objects are ready. Defaults to true."),
			resource.ClusterAttribute(),
			resource.Computed("objects", resource.StringMap, "A digest of each object, by `KIND.GROUP/NAMESPACE/NAME`. A refresh adds the fields that have drifted."),
			resource.Computed("instance", tftypes.String, "The random id that is stamped on the objects, which tells this bundle from another of its name."),
			resource.Sensitive(resource.Computed("seal", tftypes.String, "A digest of the Secrets in the files at the first plan, by which that apply notices a change.")),
			resource.Computed("status", tftypes.String, "`applied`, or `unfinished` after an apply or a wait that failed."),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{resource.TimeoutsBlock(), resource.DeletionBlock()},
	}}
})

// Schema implements resource.Managed.
func (*bundle) Schema() *resource.Schema { return schema }

// Validate implements resource.Managed. It leaves the input to the plan, which has all the values.
func (*bundle) Validate(_ *resource.Call, config value.Object) error {
	problems := []error{resource.ValidateShared(config)}
	if name, known := config["name"].(string); known && (name == "" || len(validation.IsValidLabelValue(name)) > 0) {
		problems = append(problems, resource.Invalid(value.Path{"name"},
			`%q cannot be a label's value. Use 1 to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.`, name))
	}
	if namespace := value.Text(config["namespace"]); namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		problems = append(problems, resource.Invalid(value.Path{"namespace"}, `%q cannot be a namespace. Use up to 63 lower-case letters, digits and "-".`, namespace))
	}
	given := false
	for _, name := range inputArguments {
		given = given || value.Plain(config[name]) != nil
	}
	if !given {
		problems = append(problems, &resource.Problem{Summary: "The bundle has no input", Detail: "Set paths, yaml, yaml_wo or manifests."})
	}
	return errors.Join(problems...)
}

// title names a bundle in messages.
type title string

func titleOf(arguments value.Object) title { return title(value.Text(arguments["name"])) }

func (t title) String() string { return `bundle "` + string(t) + `"` }
