package resource

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// clusterSeparator sets a cluster's name before an import id: "prod//shop/web".
// No object's id has it, while a context's name may hold anything else.
const clusterSeparator = "//"

func (l Lifecycle) importTarget(id string, identity value.Object) (arguments value.Object, ref object.Ref, err error) {
	arguments = value.Object{}
	if identity != nil {
		value.Put(arguments, ClusterArgument, identity[ClusterArgument])
		ref = object.Ref{
			APIVersion: value.Text(identity["api_version"]), Kind: value.Text(identity["kind"]),
			Namespace: value.Text(identity["namespace"]), Name: value.Text(identity["name"]),
		}
	} else {
		if at := strings.LastIndex(id, clusterSeparator); at > 0 {
			arguments[ClusterArgument], id = id[:at], id[at+len(clusterSeparator):]
		}
		if ref, err = parseID(id, l.Kind()); err != nil {
			return nil, ref, err
		}
	}
	if ref.Name == "" || l.Kind() == nil && (ref.APIVersion == "" || ref.Kind == "") {
		return nil, ref, &Problem{Summary: "Invalid import identity", Detail: "One of its required attributes is empty. Give each a value."}
	}
	if kind := l.Kind(); kind != nil {
		if ref.Kind != "" && !strings.EqualFold(ref.Kind, kind.Kind) {
			return nil, ref, &Problem{
				Summary: "Invalid import identity",
				Detail:  fmt.Sprintf("Its kind is %q, and this type is for %s objects. Import it into the type for that kind.", ref.Kind, kind.Kind),
			}
		}
		ref.APIVersion, ref.Kind = kind.APIVersion, kind.Kind
	}
	return arguments, ref, nil
}

// ID spells a reference as an import id: the short form for a resource of one
// kind, and the long form for one that takes any.
func ID(ref object.Ref, kind *catalog.Kind) string {
	if kind == nil {
		id := fmt.Sprintf("apiVersion=%s,kind=%s,name=%s", ref.APIVersion, ref.Kind, ref.Name)
		if ref.Namespace != "" {
			id += ",namespace=" + ref.Namespace
		}
		return id
	}
	if kind.Namespaced {
		return ref.Namespace + "/" + ref.Name
	}
	return ref.Name
}

// parseID is the inverse of ID.
func parseID(id string, kind *catalog.Kind) (object.Ref, error) {
	var ref object.Ref
	valid := true
	switch {
	case kind == nil:
		parts := map[string]*string{"apiVersion": &ref.APIVersion, "kind": &ref.Kind, "namespace": &ref.Namespace, "name": &ref.Name}
		for part := range strings.SplitSeq(id, ",") {
			key, text, _ := strings.Cut(strings.TrimSpace(part), "=")
			if into := parts[key]; into != nil {
				*into = strings.TrimSpace(text)
			} else {
				valid = false
			}
		}
		valid = valid && ref.APIVersion != "" && ref.Kind != ""
	case kind.Namespaced:
		ref.Namespace, ref.Name, _ = strings.Cut(id, "/")
		valid = ref.Namespace != ""
	default:
		ref.Name = id
	}
	if !valid || ref.Name == "" || strings.Contains(ref.Name, "/") {
		form := ID(object.Ref{APIVersion: "VERSION", Kind: "KIND", Namespace: "NAMESPACE", Name: "NAME"}, kind)
		return ref, &Problem{
			Summary: "Invalid import id",
			Detail:  fmt.Sprintf("%q does not have the form %q. To name a cluster, write %q.", id, form, "CLUSTER"+clusterSeparator+form),
		}
	}
	return ref, nil
}

// IdentitySchema implements Identified.
func (l Lifecycle) IdentitySchema() *tfprotov6.ResourceIdentitySchema {
	attribute := func(name string, required bool) *tfprotov6.ResourceIdentitySchemaAttribute {
		return &tfprotov6.ResourceIdentitySchemaAttribute{Name: name, Type: tftypes.String, RequiredForImport: required, OptionalForImport: !required}
	}
	anyKind := l.Kind() == nil
	schema := &tfprotov6.ResourceIdentitySchema{Version: l.IdentityVersion(), IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
		attribute("api_version", anyKind), attribute("kind", anyKind), attribute("name", true), attribute(ClusterArgument, false),
	}}
	if anyKind || l.Kind().Namespaced {
		schema.IdentityAttributes = append(schema.IdentityAttributes, attribute("namespace", false))
	}
	return schema
}

// Identity implements Identified.
func (l Lifecycle) Identity(state value.Object) value.Object {
	ref, _ := l.Holds(state)
	return value.Object{
		"api_version": ref.APIVersion, "kind": ref.Kind, "namespace": ref.Namespace, "name": ref.Name,
		ClusterArgument: state[ClusterArgument],
	}
}
