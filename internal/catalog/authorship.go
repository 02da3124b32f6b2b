package catalog

import (
	"slices"

	"hawser.local/hawser/internal/object"
)

// LastApplied is the annotation in which `kubectl apply` keeps its input.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// TemplateGeneration is the annotation in which the server counts a DaemonSet's templates.
const TemplateGeneration = "deprecated.daemonset.template.generation"

// bookkeeping are the labels and annotations that the server or kubectl writes
// under the author's name. In an object that records no owners, so do controllers.
var bookkeeping = []object.Path{
	{"metadata", "annotations", LastApplied},
	{"metadata", "annotations", TemplateGeneration},
	{"metadata", "annotations", "deployment.kubernetes.io/revision"},
	{"metadata", "annotations", "pv.kubernetes.io/bind-completed"},
	{"metadata", "annotations", "pv.kubernetes.io/bound-by-controller"},
	{"metadata", "labels", "kubernetes.io/metadata.name"},
}

// IsBookkeeping reports whether the path is such a label or annotation.
func IsBookkeeping(path object.Path) bool { return slices.ContainsFunc(bookkeeping, path.HasPrefix) }

// jobLabels are what the server selects a Job's pods by, unless its selector is manual.
var jobLabels = []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}

// Generated returns the places in an object that no author wrote, whoever owns them.
func Generated(live object.Object) []object.Path {
	paths := slices.Clone(bookkeeping)
	if live.Ref().GroupKind() == "Job.batch" && live.Get("spec", "manualSelector") != true {
		paths = append(paths, object.Path{"spec", "selector"})
		for _, key := range jobLabels {
			paths = append(paths, object.Path{"metadata", "labels", key}, object.Path{"spec", "template", "metadata", "labels", key})
		}
	}
	return paths
}

// WithoutAdmitted drops the tolerations that admission gives every pod. The
// list is atomic, so ownership credits them to whoever wrote the others.
func WithoutAdmitted(o object.Object) object.Object {
	tolerations := o.Items("spec", "tolerations")
	if o.Ref().GroupKind() != "Pod" || len(tolerations) == 0 {
		return o
	}
	var kept []any
	for _, toleration := range tolerations {
		key := toleration.Text("key")
		seconds, _ := toleration.Int("tolerationSeconds")
		if seconds != 300 || key != "node.kubernetes.io/not-ready" && key != "node.kubernetes.io/unreachable" {
			kept = append(kept, map[string]any(toleration))
		}
	}
	if kept == nil {
		return o.With(object.Path{"spec", "tolerations"}, nil)
	}
	return o.With(object.Path{"spec", "tolerations"}, kept)
}

// Undeclared reports whether a program keeps the object though nothing in it
// says so: a namespace's default account, or Helm's record of a release.
func Undeclared(live object.Object) bool {
	ref := live.Ref()
	return ref.GroupKind() == "ServiceAccount" && ref.Name == "default" || ref.GroupKind() == "Secret" && live["type"] == "helm.sh/release.v1"
}
