package data

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"k8s.io/apimachinery/pkg/labels"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

func allNamespaces() source {
	return source{
		schema: resource.NewSchema(func() *tfprotov6.Schema {
			return awaiting(&tfprotov6.SchemaBlock{Description: "Lists the names of the cluster's namespaces.", Attributes: []*tfprotov6.SchemaAttribute{
				text("id", "A digest of the names."), resource.Computed("namespaces", resource.StringList, "The names, sorted."),
			}}, waitForAll)
		}),
		read: asking(func(q query, _ value.Object) (value.Object, error) {
			found, err := q.all(selection{Selection: engine.Selection{APIVersion: "v1", Kind: "Namespace"}})
			names := make([]any, len(found))
			for i, namespace := range found {
				names[i] = namespace.Ref().Name
			}
			return value.Object{"id": digestOfNames(found), "namespaces": names}, err
		}),
	}
}

func digestOfNames(objects []object.Object) string {
	digest := sha256.New()
	for _, o := range objects {
		digest.Write([]byte(o.Ref().Name))
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// nodesField is written out, since Node has no resource to take its fields from.
func nodesField() *catalog.Field {
	texts := func(name, api string, shape catalog.Shape) catalog.Field {
		return catalog.Field{Name: name, API: api, Shape: shape}
	}
	field := repeated("nodes", "",
		nested("metadata", "metadata",
			plain("name", "name"), plain("uid", "uid"), plain("resource_version", "resourceVersion"),
			catalog.Field{Name: "generation", API: "generation", Encoding: catalog.Integer},
			texts("labels", "labels", catalog.Map), texts("annotations", "annotations", catalog.Map)),
		nested("spec", "spec",
			plain("pod_cidr", "podCIDR"), texts("pod_cidrs", "podCIDRs", catalog.List), plain("provider_id", "providerID"),
			catalog.Field{Name: "unschedulable", API: "unschedulable", Encoding: catalog.Boolean},
			repeated("taints", "taints", plain("key", "key"), plain("value", "value"), plain("effect", "effect"))),
		nested("status", "status",
			repeated("addresses", "addresses", plain("type", "type"), plain("address", "address")),
			texts("allocatable", "allocatable", catalog.Map), texts("capacity", "capacity", catalog.Map),
			repeated("conditions", "conditions", plain("type", "type"), plain("status", "status"), plain("reason", "reason"), plain("message", "message"),
				plain("last_heartbeat_time", "lastHeartbeatTime"), plain("last_transition_time", "lastTransitionTime")),
			nested("node_info", "nodeInfo",
				plain("architecture", "architecture"), plain("boot_id", "bootID"), plain("container_runtime_version", "containerRuntimeVersion"),
				plain("kernel_version", "kernelVersion"), plain("kube_proxy_version", "kubeProxyVersion"), plain("kubelet_version", "kubeletVersion"),
				plain("machine_id", "machineID"), plain("operating_system", "operatingSystem"), plain("os_image", "osImage"), plain("system_uuid", "systemUUID"))),
	)
	return &field
}

func nodes() source {
	return source{
		schema: resource.NewSchema(func() *tfprotov6.Schema {
			return awaiting(&tfprotov6.SchemaBlock{
				Description: "Lists the cluster's nodes.",
				Attributes: []*tfprotov6.SchemaAttribute{
					text("id", "A digest of the nodes' names."), resource.Computed("nodes", typed.TypeOf(nodesField()), "The nodes, sorted by name."),
				},
				BlockTypes: []*tfprotov6.SchemaNestedBlock{resource.Listed(resource.SingleBlock("metadata", "Which nodes to list. By default, all.",
					resource.Required("labels", resource.StringMap, "Labels that each node must have.")), 1)},
			}, waitForAll)
		}),
		read: asking(readNodes),
	}
}

func readNodes(q query, config value.Object) (value.Object, error) {
	// Unchecked, a value with a comma would be read as more of the selector.
	selector, err := labels.ValidatedSelectorFromSet(value.TextMap(value.Block(config["metadata"])["labels"]))
	if err != nil {
		return nil, resource.Invalid(value.Path{"metadata", 0, "labels"}, "These cannot be labels: %v.", err)
	}
	found, err := q.all(selection{Selection: engine.Selection{APIVersion: "v1", Kind: "Node", Labels: selector.String()}})
	items := make([]any, len(found))
	for i, node := range found {
		items[i] = map[string]any(node)
	}
	return value.Object{"id": digestOfNames(found), "nodes": typed.Show(nodesField(), items)}, err
}

var versionFields = catalog.Struct{Fields: []catalog.Field{
	{Name: "major", API: "major", Description: "The major version."},
	{Name: "minor", API: "minor", Description: "The minor version, to which some providers add `+`."},
	{Name: "git_version", API: "gitVersion", Description: "The version as the server spells it, such as `v1.34.3`."},
	{Name: "git_commit", API: "gitCommit", Description: "The commit that the server was built from."},
	{Name: "git_tree_state", API: "gitTreeState", Description: "Whether that tree was `clean`."},
	{Name: "build_date", API: "buildDate", Description: "When the server was built."},
	{Name: "go_version", API: "goVersion", Description: "The Go release that built it."},
	{Name: "compiler", API: "compiler", Description: "The compiler that built it."},
	{Name: "platform", API: "platform", Description: "Its system and architecture, such as `linux/amd64`."},
}}

func serverVersion() source {
	return source{
		schema: resource.NewSchema(func() *tfprotov6.Schema {
			attributes := []*tfprotov6.SchemaAttribute{text("id", "The same as `version`."), text("version", "The version without its `v`, such as `1.34.3`.")}
			for _, field := range versionFields.Fields {
				attributes = append(attributes, text(field.Name, field.Description))
			}
			return connected(&tfprotov6.SchemaBlock{Description: "Reads the API server's version.", Attributes: attributes})
		}),
		read: asking(readVersion),
	}
}

func readVersion(q query, _ value.Object) (value.Object, error) {
	var info object.Object
	response, err := q.target.Client().Do(q, cluster.Request{Path: "/version"})
	if err == nil {
		info, err = object.Decode(response.Body)
	}
	if err != nil {
		return nil, resource.Failure("read", phrase("the server's version"), q.target, err)
	}
	state := typed.ShowBlock(&versionFields, info)
	version := strings.TrimPrefix(info.Text("gitVersion"), "v")
	state["id"], state["version"] = version, version
	return state, nil
}

// phrase names in a message what is not an object.
type phrase string

func (p phrase) String() string { return string(p) }
