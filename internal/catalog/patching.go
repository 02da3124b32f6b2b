package catalog

// PatchedWhole returns the keys of a list whose elements a patch writes as one
// piece, or nil. list is the name of the field that holds it. A variable's
// value and valueFrom exclude each other, and taints have keys that the API
// does not declare.
func PatchedWhole(groupKind, list string) []string {
	switch {
	case list == "env":
		return []string{"name"}
	case list == "taints" && groupKind == "Node":
		return []string{"effect", "key"}
	}
	return nil
}

// PodTemplatePath returns the fields that lead to a workload's pod template.
func PodTemplatePath(kind string) []string {
	if kind == "CronJob" {
		return []string{"spec", "jobTemplate", "spec", "template"}
	}
	return []string{"spec", "template"}
}
