package engine

import (
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// systemManagers are the parts of Kubernetes that make objects, or write into others'.
var systemManagers = []string{
	"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "clusterrole-aggregation-controller",
	"api-priority-and-fairness-config-producer-v1", "api-priority-and-fairness-config-consumer-v1",
}

// Authored returns the part of a live object that its authors wrote, without
// what admission and controllers put there. It holds the server's defaults,
// which count as their author's.
func Authored(live object.Object, owner Owner) object.Object {
	authored := live
	if root := rootOf(live, owner); len(root.stakes) > 0 {
		authored = root.partBy(live, root.authors())
	}
	for _, path := range generated(live) {
		if path.In(authored) == nil {
			continue
		}
		authored = authored.With(path, nil)
		if parent := path[:len(path)-1]; object.IsEmpty(parent.In(authored)) {
			authored = authored.With(parent, nil)
		}
	}
	return Canonical(catalog.WithoutAdmitted(named(authored, live.Ref())))
}

func (p place) partBy(live object.Object, authors []*manager) object.Object {
	chosen := func(m *manager) bool { return slices.Contains(authors, m) }
	fields, _ := p.part(map[string]any(live), chosen).(map[string]any)
	// Server-side apply records a Secret's keys under stringData if they came that way.
	if plain := p.field("stringData").part(live["data"], chosen); plain != nil {
		return object.Object(fields).Overlay(object.Object{"data": plain})
	}
	return fields
}

// generated adds to the catalog's places the annotations that repeat a Secret's values.
func generated(live object.Object) []object.Path {
	paths := catalog.Generated(live)
	if IsSecret(live.Ref()) {
		for _, key := range SecretCopies(live) {
			paths = append(paths, object.Path{"metadata", "annotations", key})
		}
	}
	return paths
}

// authors are we and people. Programs, such as Helm, are authors too where one
// of them wrote most of the object, or where one chose an image. Otherwise
// what they add, such as a CA bundle, stays theirs.
func (p place) authors() []*manager {
	substantial := slices.DeleteFunc(slices.Clone(p.stakes), func(s stake) bool { return p.onlyMarks(s) || isSystem(s) })
	byProgram := len(substantial) > 0 &&
		slices.MaxFunc(substantial, func(a, b stake) int { return a.below.Size() - b.below.Size() }).role == controller
	var authors []*manager
	for _, s := range p.stakes {
		program := s.role == controller && slices.Contains(substantial, s) && (byProgram || s.ownsImage())
		if s.role == us || s.role == person || program || len(p.stakes) == 1 || len(substantial) == 0 && !p.onlyMarks(s) {
			authors = append(authors, s.manager)
		}
	}
	return authors
}

func isSystem(s stake) bool { return slices.Contains(systemManagers, s.name) }

// onlyMarks reports whether a manager owns nothing outside the object's metadata.
func (p place) onlyMarks(s stake) bool {
	marks := true
	s.below.Iterate(func(path fieldpath.Path) {
		marks = marks && path[0].FieldName != nil && *path[0].FieldName == "metadata"
	})
	return marks
}

func (s stake) ownsImage() bool {
	owns := false
	s.below.Iterate(func(path fieldpath.Path) { owns = owns || strings.HasSuffix(path.String(), "].image") })
	return owns
}

// Automatic reports whether a program makes and keeps the object, so that nobody would declare it.
func Automatic(live object.Object) bool {
	if controllerOf(live) != "" || catalog.Undeclared(live) {
		return true
	}
	root := rootOf(live, Owner{})
	// What only bears labels, such as a namespace, is its author's even if a controller has marked it too.
	bySystem := slices.ContainsFunc(root.stakes, func(s stake) bool { return isSystem(s) && (s.name == "kube-apiserver" || !root.onlyMarks(s)) })
	return bySystem && !slices.ContainsFunc(root.stakes, func(s stake) bool { return !isSystem(s) && !root.onlyMarks(s) })
}

// LastApplied returns the document that `kubectl apply` was given, in its
// author's spelling, if nobody has written anything else. Otherwise it is nil.
func LastApplied(live object.Object, owner Owner) object.Object {
	applied, err := object.Decode([]byte(live.Text("metadata", "annotations", catalog.LastApplied)))
	authors := rootOf(live, owner).authors()
	if err != nil || applied.Ref() != live.Ref() || len(authors) != 1 || authors[0].name != "kubectl-client-side-apply" {
		return nil
	}
	if object.IsEmpty(applied.Get("metadata", "annotations")) {
		applied = applied.With(object.Path{"metadata", "annotations"}, nil)
	}
	// What `kubectl get` printed before it was applied is no configuration.
	if applied["status"] != nil || slices.ContainsFunc(serverMetadata, func(name string) bool { return applied.Get("metadata", name) != nil }) {
		return nil
	}
	if slices.ContainsFunc(compare(Canonical(applied), live, Comparison{Owner: owner}), func(d Difference) bool { return !d.Added }) {
		return nil
	}
	return applied
}
