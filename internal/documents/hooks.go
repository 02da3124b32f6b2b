package documents

import "strings"

// HelmHook returns the object's helm.sh/hook annotation, or "".
func (d Document) HelmHook() string {
	return d.Object.Text("metadata", "annotations", "helm.sh/hook")
}

// SplitHooks sets apart the objects of a rendered chart that Helm would create
// only to test, delete or roll back a release. Applying one, such as a Job
// that clears up, could undo the installation.
func SplitHooks(documents []Document) (wanted, hooks []Document) {
	for _, d := range documents {
		if d.HelmHook() == "" || installs(d.HelmHook()) {
			wanted = append(wanted, d)
		} else {
			hooks = append(hooks, d)
		}
	}
	return wanted, hooks
}

func installs(hook string) bool {
	for event := range strings.SplitSeq(strings.ToLower(hook), ",") {
		switch strings.TrimSpace(event) {
		case "test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback", "":
		default:
			return true
		}
	}
	return false
}
