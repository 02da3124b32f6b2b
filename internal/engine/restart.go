package engine

import (
	"context"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/object"
)

// Restart has a workload replace its pods. It leaves the mark that `kubectl
// rollout restart` does, under that command's manager, so it is never drift.
func (e *Engine) Restart(ctx context.Context, live object.Object) (object.Object, error) {
	w, err := e.writer(ctx, live.Ref(), Owner{Manager: "kubectl-rollout"})
	if err != nil {
		return nil, err
	}
	// With whole seconds, the second of two quick restarts would change nothing.
	now := time.Now().UTC().Format(time.RFC3339Nano)
	patch := object.Object{"metadata": map[string]any{"uid": live.UID()}}.
		With(object.Path{"spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"}, now)
	return w.send(ctx, http.MethodPatch, string(types.MergePatchType), patch)
}
