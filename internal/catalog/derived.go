package catalog

import (
	"strings"

	"hawser.local/hawser/internal/object"
)

// Derived returns the default that the server works out for an omitted field
// from the fields beside it, or nil if there is no such rule.
func (f *Field) Derived(siblings object.Object) any {
	switch f.API {
	case "imagePullPolicy":
		return pullPolicy(siblings.Text("image"))
	case "targetPort":
		return siblings["port"]
	case "externalTrafficPolicy":
		return "Cluster"
	case "singular":
		return strings.ToLower(siblings.Text("kind"))
	case "listKind":
		return siblings.Text("kind") + "List"
	case "apiGroup":
		if kind := siblings["kind"]; f.Is(ServerAssigned) && (kind == "User" || kind == "Group") {
			return "rbac.authorization.k8s.io"
		}
	case "completions":
		if f.Default != nil && siblings["parallelism"] == int64(1) && siblings["completionMode"] == "NonIndexed" {
			return int64(1)
		}
	case "podReplacementPolicy":
		if f.Is(ServerAssigned) && siblings["podFailurePolicy"] == nil {
			return "TerminatingOrFailed"
		}
	}
	return nil
}

func pullPolicy(image string) string {
	name, _, pinned := strings.Cut(image, "@")
	_, tag, tagged := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || !tagged && !pinned {
		return "Always"
	}
	return "IfNotPresent"
}
