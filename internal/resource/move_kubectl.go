package resource

import (
	"cmp"
	"regexp"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/value"
)

// kubectlManifest is the resource of alekc/kubectl, and of gavinbunney/kubectl before it.
const kubectlManifest = "kubectl_manifest"

// namespaceInID finds the namespace in its id, which is the object's path in the API.
var namespaceInID = regexp.MustCompile(`/namespaces/([^/]+)/[^/]+/[^/]+$`)

func departKubectl(state value.Object) (departure, error) {
	declared, err := documents.ParseOne("yaml_body", value.Text(state["yaml_body"]))
	if err != nil {
		return departure{}, CannotMove(Source{TypeName: kubectlManifest}, sentence(err.Error()))
	}
	d := departure{
		ref: declared.Ref(), uid: cmp.Or(value.Text(state["live_uid"]), value.Text(state["uid"])),
		declared: declared, arguments: value.Object{},
	}
	// It may come from override_namespace, or be the default.
	if found := namespaceInID.FindStringSubmatch(value.Text(state["id"])); found != nil {
		d.ref.Namespace = found[1]
	}
	// Its client-side apply names no manager, so the server recorded its user agent.
	d.memory.Predecessors = []string{"HashiCorp"}
	if state["server_side_apply"] == true {
		d.memory.Predecessors = appendNew(d.memory.Predecessors, cmp.Or(value.Text(state["field_manager"]), "kubectl"))
	}
	if state["apply_only"] == true {
		d.arguments["deletion"] = value.Object{"keep": true}
	}
	if ignored, _ := state["ignore_fields"].([]any); len(ignored) > 0 {
		d.arguments["computed_fields"] = ignored
	}
	return d, nil
}
