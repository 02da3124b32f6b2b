package data

import (
	"fmt"
	"path"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

func kustomization() source {
	return source{read: readKustomization, schema: resource.NewSchema(func() *tfprotov6.Schema {
		return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
			Description: "Builds a kustomization, to manage each of its objects as a `kubernetes_manifest`. It needs no cluster. " +
				"To apply them in order as one resource, use `kubernetes_bundle`.",
			Attributes: []*tfprotov6.SchemaAttribute{
				resource.Required("path", tftypes.String, "A folder with a kustomization. A file, or a folder of YAML and JSON files, is read as it is."),
				resource.Computed("ids", tftypes.Set{ElementType: tftypes.String}, "The id of every object, such as `Deployment.apps/shop/web`, for `for_each`."),
				resource.Computed("manifests", tftypes.DynamicPseudoType, "Every object but the Secrets, by id."),
				resource.Sensitive(resource.Computed("secrets", tftypes.DynamicPseudoType, "The Secrets, by id.")),
			},
		}}
	})}
}

func readKustomization(_ *resource.Call, config value.Object) (value.Object, error) {
	read, err := documents.Read([]string{value.Text(config["path"])})
	if err != nil {
		return nil, unreadable(err.Error())
	}
	var ids []any
	manifests, secrets, sources := value.Object{}, value.Object{}, map[string]documents.Source{}
	for _, document := range read {
		ref := document.Object.Ref()
		// Without the API version, an upgrade of it keeps the resource's address.
		id := path.Join(ref.GroupKind(), ref.Namespace, ref.Name)
		if ref.Name == "" {
			return nil, unreadable(fmt.Sprintf("%s: the %s has no metadata.name, which its id needs", document.Source, ref.Kind))
		} else if first, twice := sources[id]; twice {
			return nil, unreadable(fmt.Sprintf("%s: %s is also in %s. Keep only one", document.Source, ref, first))
		}
		ids, sources[id] = append(ids, id), document.Source
		if engine.IsSecret(ref) {
			resource.ConcealSecret(engine.Canonical(document.Object))
			secrets[id] = map[string]any(document.Object)
		} else {
			manifests[id] = map[string]any(document.Object)
		}
	}
	return value.Object{"ids": ids, "manifests": manifests, "secrets": secrets}, nil
}

func unreadable(cause string) error {
	return &resource.Problem{Summary: "Cannot read the objects", Detail: cause + ".", Path: value.Path{"path"}}
}
