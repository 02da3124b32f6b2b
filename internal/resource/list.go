package resource

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// Listing is the list resource of a type: it finds objects to import.
type Listing struct {
	Of Lifecycle
}

// Found is one result of a Listing.
type Found struct {
	Ref object.Ref
	// State has the object's identity, and the rest only if that was asked for. It never has a Secret's values.
	State value.Object
}

// Every type repeats these in every run, so their descriptions are terse.
var (
	listClusterScoped = listSchema()
	listNamespaced    = listSchema(listNamespace)
	listAnyKind       = listSchema(listNamespace, Required("api_version", tftypes.String, "Such as `apps/v1`."), Required("kind", tftypes.String, "Such as `Deployment`."))
	listNamespace     = Optional("namespace", tftypes.String, "By default, all.")
)

func listSchema(more ...*tfprotov6.SchemaAttribute) *Schema {
	return NewSchema(func() *tfprotov6.Schema {
		return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: append(more,
			Optional("label_selector", tftypes.String, "Such as `app=web`."),
			Optional("field_selector", tftypes.String, "Such as `metadata.name!=old`."),
			Optional("include_owned", tftypes.Bool, "Also list what controllers make."),
			Optional(ClusterArgument, tftypes.String, "The cluster to use."),
		)}}
	})
}

// Schema implements Configurable.
func (l Listing) Schema() *Schema {
	switch kind := l.Of.Kind(); {
	case kind == nil:
		return listAnyKind
	case kind.Namespaced:
		return listNamespaced
	}
	return listClusterScoped
}

// Validate implements Configurable.
func (Listing) Validate(_ *Call, config value.Object) error {
	var problems []error
	if _, err := labels.Parse(value.Text(config["label_selector"])); err != nil {
		problems = append(problems, Invalid(value.Path{"label_selector"}, `%s Write one such as "app=web,tier in (a, b)".`, sentence(err.Error())))
	}
	if _, err := fields.ParseSelector(value.Text(config["field_selector"])); err != nil {
		problems = append(problems, Invalid(value.Path{"field_selector"}, `%s Write one such as "metadata.name!=old".`, sentence(err.Error())))
	}
	return errors.Join(problems...)
}

// List gives found each object that the configuration selects, until it returns false.
func (l Listing) List(call *Call, config value.Object, whole bool, found func(Found) bool) error {
	target, err := call.Connect(config)
	if err != nil {
		return err
	}
	call, cancel := call.Within(DefaultTimeout)
	defer cancel()
	selection := engine.Selection{
		APIVersion: value.Text(config["api_version"]), Kind: value.Text(config["kind"]), Namespace: value.Text(config["namespace"]),
		Labels: value.Text(config["label_selector"]), Fields: value.Text(config["field_selector"]),
	}
	if kind := l.Of.Kind(); kind != nil {
		selection.APIVersion, selection.Kind = kind.APIVersion, kind.Kind
	}
	for live, err := range target.List(call, selection) {
		if err != nil {
			return Failure("list", selected(selection), target, err)
		}
		if readiness.Deleting(live) || config["include_owned"] != true && engine.Automatic(live) {
			continue
		}
		state := l.stateOf(call, target, live, whole)
		value.Put(state, ClusterArgument, config[ClusterArgument])
		if !found(Found{live.Ref(), state}) {
			break
		}
	}
	return nil
}

func (l Listing) stateOf(call *Call, target *Target, live object.Object, whole bool) value.Object {
	if !whole {
		outline := live.Ref().Outline()
		return l.Of.Adopt(outline, outline)
	}
	// `terraform query -json` prints results whole, sensitive or not.
	if engine.IsSecret(live.Ref()) {
		annotations := object.Path{"metadata", "annotations"}
		live = withoutSecretData(live).With(annotations, annotations.In(engine.Authored(live, l.Of.Options(nil).Owner)))
	}
	return l.Of.stateOf(call, target, live)
}

type selected engine.Selection

func (s selected) String() string {
	if s.Namespace == "" {
		return s.Kind + " objects"
	}
	return fmt.Sprintf("%s objects in namespace %s", s.Kind, s.Namespace)
}
