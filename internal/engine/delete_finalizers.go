package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
)

func finalizersOf(o object.Object) []string {
	names := textsAt(o, "metadata", "finalizers")
	if o.Ref().GroupKind() == catalog.NamespaceKind {
		names = append(names, textsAt(o, "spec", "finalizers")...)
	}
	return names
}

func textsAt(o object.Object, names ...string) []string {
	list, _ := o.Get(names...).([]any)
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i], _ = item.(string)
	}
	return texts
}

// removeFinalizers takes one step, under the object's resourceVersion. Both its
// success and a conflict mean a change, after which it is called again.
func (e *Engine) removeFinalizers(ctx context.Context, live object.Object) error {
	request := cluster.Request{Method: http.MethodPatch, ContentType: "application/merge-patch+json"}
	metadata := map[string]any{"name": live.Ref().Name, "resourceVersion": live.ResourceVersion()}
	body := object.Object{"metadata": metadata}

	// The garbage collector's own carry out the propagation policy. Without
	// "orphan" it would delete what was meant to stay.
	if kept, changed := keepOnly(textsAt(live, "metadata", "finalizers"), "orphan", "foregroundDeletion"); changed {
		metadata["finalizers"] = kept
	} else if kept, changed := namespaceFinalizersToKeep(live); changed {
		request = cluster.Request{Method: http.MethodPut, Subresource: "finalize"}
		body = live.With(object.Path{"spec", "finalizers"}, kept)
	} else {
		return nil
	}
	var err error
	if request.Body, err = json.Marshal(body); err == nil {
		_, err = e.askInAnyVersion(ctx, live.Ref(), request)
	}
	if err != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("removing the finalizers of %s: %w", live.Ref(), err)
	}
	return nil
}

// namespaceFinalizersToKeep keeps "kubernetes" until the namespace is known to
// be empty. Objects left behind would come back with the next of its name.
func namespaceFinalizersToKeep(live object.Object) (kept []string, changed bool) {
	if live.Ref().GroupKind() != catalog.NamespaceKind {
		return nil, false
	}
	emptied := readiness.Goal{Conditions: []readiness.Condition{
		{Type: "NamespaceContentRemaining", Status: "False"}, {Type: "NamespaceDeletionContentFailure", Status: "False"},
	}}
	if emptied.Judge(object.Object{"status": live["status"]}).State == readiness.Ready {
		return keepOnly(textsAt(live, "spec", "finalizers"))
	}
	return keepOnly(textsAt(live, "spec", "finalizers"), "kubernetes")
}

func keepOnly(finalizers []string, wanted ...string) (kept []string, changed bool) {
	kept = slices.DeleteFunc(slices.Clone(finalizers), func(name string) bool { return !slices.Contains(wanted, name) })
	return kept, len(kept) < len(finalizers)
}
