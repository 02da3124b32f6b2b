package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

// typedSources returns a data source for each kind that has a typed resource.
func typedSources() map[string]resource.Reader {
	all := map[string]resource.Reader{}
	for i := range catalog.Types {
		t := &catalog.Types[i]
		if t.Lifecycle != catalog.Stored && t.Lifecycle != catalog.SigningRequest || !strings.HasSuffix(t.Name, "_v1") && !strings.HasSuffix(t.Name, "_v2") {
			continue
		}
		v := newView(t.Name, t.Kind, exceptions[t.Kind.Kind])
		all[t.Name] = v.source()
		if v.alias != "" {
			all[v.alias] = all[t.Name]
		}
	}
	all["kubernetes_ingress"] = newView("", catalog.Lookup("networking.k8s.io/v1", "Ingress"), betaIngress).source()
	return all
}

// view shows the objects of one kind in the spelling of its typed resource.
// Its results are attributes, not blocks: they take a fraction of the schema,
// and are unknown, not empty, in a plan that puts the read off.
type view struct {
	exception
	resourceName string
	kind         *catalog.Kind
	fields       func() []catalog.Field
}

func newView(resourceName string, kind *catalog.Kind, e exception) *view {
	v := &view{exception: e, resourceName: resourceName, kind: kind}
	v.fields = sync.OnceValue(v.gatherFields)
	return v
}

func (v *view) source() source {
	return source{schema: resource.NewSchema(v.schema), check: v.check, read: asking(v.read)}
}

func (v *view) gatherFields() []catalog.Field {
	fields := slices.Clone(v.kind.Body.Fields)
	if v.kind.Status != nil {
		fields = append(fields, nested("status", "status", v.kind.Status.Fields...))
		fields[len(fields)-1].Description = "What the cluster last observed."
	}
	fields = slices.DeleteFunc(fields, func(field catalog.Field) bool {
		replaced := slices.ContainsFunc(v.own, func(own catalog.Field) bool { return own.Name == field.Name })
		return replaced || field.Is(catalog.WriteOnly|catalog.Unsent)
	})
	return append(fields, v.own...)
}

func (v *view) schema() *tfprotov6.Schema {
	block := &tfprotov6.SchemaBlock{
		Description: fmt.Sprintf("Reads one %s. %s", v.kind.Kind, v.whenMissing()),
		Attributes:  []*tfprotov6.SchemaAttribute{text("id", "The object's name, after its namespace if it has one.")},
	}
	for _, field := range v.fields() {
		if field.API == "metadata" {
			block.BlockTypes = append(block.BlockTypes, metadataBlock(metadataAttributes(field.Struct)...))
		} else {
			block.Attributes = append(block.Attributes, v.attribute(&field))
		}
	}
	return awaiting(block, waitForOne)
}

func (v *view) whenMissing() string {
	if v.mustExist {
		return "It is an error if there is none."
	}
	return "If there is none, `metadata[0].uid` is empty and the other results are null."
}

func (v *view) attribute(field *catalog.Field) *tfprotov6.SchemaAttribute {
	a := resource.Computed(field.Name, tftypes.DynamicPseudoType, field.Description)
	if field.Name != v.untyped {
		a.Type = typed.TypeOf(field)
	} else {
		a.Description = fmt.Sprintf("As in the `%s` resource.", v.resourceName)
	}
	a.Sensitive, a.Optional = field.Is(catalog.Sensitive), slices.Contains(v.ignored, field.Name) || field.Name == v.base64Keys
	return a
}

var metadataDescriptions = map[string]string{"name": "The object's name.", "namespace": "Its namespace. Defaults to `default`."}

func metadataAttributes(metadata *catalog.Struct) []*tfprotov6.SchemaAttribute {
	var attributes []*tfprotov6.SchemaAttribute
	for _, field := range metadata.Fields {
		a := resource.Computed(field.Name, typed.TypeOf(&field), metadataDescriptions[field.Name])
		// hashicorp/kubernetes accepts the last three, and disregards them.
		a.Optional = slices.Contains([]string{"name", "namespace", "generate_name", "labels", "annotations"}, field.Name)
		attributes = append(attributes, a)
	}
	return attributes
}

func (v *view) check(call *resource.Call, config value.Object) error {
	for _, name := range v.ignored {
		if !object.IsEmpty(config[name]) {
			call.Warnings = append(call.Warnings, &resource.Problem{
				Summary: name + " has no effect", Detail: "It is read from the cluster. Remove it from the data source.", Path: value.Path{name},
			})
		}
	}
	if metadata := value.Block(config["metadata"]); metadata != nil && metadata["name"] == nil {
		return resource.Invalid(value.Path{"metadata", 0}, "It names no %s. Set name, or select objects by their labels with kubernetes_resources.", v.kind.Kind)
	}
	return nil
}

func (v *view) read(q query, config value.Object) (value.Object, error) {
	ref := named(v.kind.APIVersion, v.kind.Kind, config)
	if !v.kind.Namespaced {
		ref.Namespace = ""
	}
	live, err := q.one(ref)
	switch {
	case err != nil:
		return nil, err
	case live == nil && v.mustExist:
		return nil, q.notFound(ref)
	case live == nil:
		return v.showMissing(ref), nil
	}
	if v.adapt != nil {
		v.adapt(live)
	}
	state := v.show(live)
	if engine.IsSecret(ref) {
		divideSecret(state, value.Block(config[v.base64Keys]))
	}
	return state, nil
}

// named returns the object that a metadata block names, as if its kind were namespaced.
func named(apiVersion, kind string, config value.Object) object.Ref {
	metadata := value.Block(config["metadata"])
	return object.Ref{APIVersion: apiVersion, Kind: kind, Namespace: cmp.Or(value.Text(metadata["namespace"]), "default"), Name: value.Text(metadata["name"])}
}

func (v *view) show(live object.Object) value.Object {
	state := value.Object{"id": resource.ID(live.Ref(), v.kind)}
	for _, field := range v.fields() {
		field = literal(field)
		shown := typed.Show(&field, live[field.API])
		if field.API == "metadata" {
			// It is a block here, also where the resource has an attribute.
			shown = []any{value.Block(shown)}
		} else if field.Name == v.untyped {
			shown = value.Dynamic{Type: value.TypeOf(typed.TypeOf(&field)), Value: shown}
		}
		state[field.Name] = shown
	}
	return state
}

// showMissing answers as hashicorp/kubernetes does, since configurations test for an object that way.
func (v *view) showMissing(ref object.Ref) value.Object {
	blank := v.show(object.Object{"metadata": map[string]any{"name": ref.Name, "namespace": ref.Namespace}})
	return value.Object{"id": cmp.Or(v.missingID, resource.ID(ref, v.kind)), "metadata": blank["metadata"]}
}

// literal returns a field that shows an empty string as it is. The "-" that
// stands for one is only a way to write it.
func literal(field catalog.Field) catalog.Field {
	field.Flags &^= catalog.DashIsEmpty
	if field.Struct != nil {
		field.Struct = &catalog.Struct{Fields: slices.Clone(field.Struct.Fields)}
		for i, inner := range field.Struct.Fields {
			field.Struct.Fields[i] = literal(inner)
		}
	}
	return field
}

// nested returns a field that holds one struct.
func nested(name, api string, fields ...catalog.Field) catalog.Field {
	return catalog.Field{Name: name, API: api, Encoding: catalog.Nested, Struct: &catalog.Struct{Fields: fields}}
}

// repeated returns a field that holds a list of structs.
func repeated(name, api string, fields ...catalog.Field) catalog.Field {
	field := nested(name, api, fields...)
	field.Shape = catalog.List
	return field
}

// plain returns a field that holds a string.
func plain(name, api string) catalog.Field { return catalog.Field{Name: name, API: api} }
