package engine

import (
	"slices"

	"hawser.local/hawser/internal/object"
)

// systemManagers are the parts of Kubernetes that write into others' objects.
var systemManagers = []string{"kube-controller-manager", "kube-scheduler", "kubelet"}

// bookkeeping are the labels and annotations that the server or kubectl writes
// under the author's name.
var bookkeeping = []object.Path{
	{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"},
	{"metadata", "annotations", "deprecated.daemonset.template.generation"},
	{"metadata", "labels", "kubernetes.io/metadata.name"},
}

// Authored returns the part of a live object that its authors wrote, without
// what admission and controllers put there. It holds the server's defaults,
// which count as their author's.
func Authored(live object.Object, owner Owner) object.Object {
	authored := live
	if root := rootOf(live, owner); len(root.stakes) > 0 {
		authors := root.authors()
		authored, _ = root.part(map[string]any(live), func(m *manager) bool { return slices.Contains(authors, m) }).(map[string]any)
	}
	for _, path := range bookkeeping {
		authored = authored.With(path, nil)
		if parent := path[:len(path)-1]; object.IsEmpty(parent.In(authored)) {
			authored = authored.With(parent, nil)
		}
	}
	if tolerations := authored.Items("spec", "tolerations"); live.Ref().GroupKind() == "Pod" && len(tolerations) > 0 {
		authored = authored.With(object.Path{"spec", "tolerations"}, withoutAdmitted(tolerations))
	}
	return Canonical(named(authored, live.Ref()))
}

// authors are we and people. Where we never wrote, they are also the programs
// that did more than mark the object's metadata.
func (p place) authors() []*manager {
	var authors []*manager
	for _, s := range p.stakes {
		onlyMarks := s.below.Members.Size()+s.below.Children.Size() == 1 &&
			p.field("metadata").has(func(m *manager) bool { return m == s.manager })
		program := s.role == controller && !p.has(isUs) && !onlyMarks && !slices.Contains(systemManagers, s.name)
		if s.role == us || s.role == person || program || len(p.stakes) == 1 {
			authors = append(authors, s.manager)
		}
	}
	return authors
}

// withoutAdmitted drops the tolerations that admission gives every pod. The
// list is atomic, so ownership credits them to whoever wrote the others.
func withoutAdmitted(tolerations []object.Object) any {
	var kept []any
	for _, toleration := range tolerations {
		key := toleration.Text("key")
		seconds, _ := toleration.Int("tolerationSeconds")
		if seconds != 300 || key != "node.kubernetes.io/not-ready" && key != "node.kubernetes.io/unreachable" {
			kept = append(kept, map[string]any(toleration))
		}
	}
	if kept == nil {
		return nil
	}
	return kept
}
