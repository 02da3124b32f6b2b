package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/redact"
)

// Deletion says which object to delete, and how.
type Deletion struct {
	Ref object.Ref
	UID string
	// Propagation is Background, which is the default, Foreground or Orphan.
	// It is always sent, since the server's own default orphans a Job's pods.
	Propagation      string
	RemoveFinalizers bool
}

// Delete deletes the object with the given uid, and waits until it is gone. It
// succeeds if that object, or its kind, is gone already. A deadline that passes
// while the object lingers gives a *WaitError.
func (e *Engine) Delete(ctx context.Context, d Deletion) error {
	if d.UID == "" {
		return fmt.Errorf("%s was not deleted: its uid is not known, so it cannot be told from a namesake. Refresh it first", d.Ref)
	}
	defer e.wrote(d.Ref)
	lingering, err := e.beginDeletion(ctx, d)
	if byWebhook(err) || apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		e.concealSecret(ctx, d.Ref)
	}
	if err != nil || lingering == nil {
		return err
	}
	redact.Log().Info("waiting", "object", d.Ref.String(), "because", "it is being deleted")
	step := func(s sighting) (bool, error) {
		if s.gone || !d.RemoveFinalizers {
			return s.gone, nil
		}
		return false, e.removeFinalizers(ctx, s.object)
	}
	if _, err := step(sighting{object: lingering}); err != nil {
		return err
	}
	lingering, err = e.until(ctx, lingering.Ref(), lingering, step)
	if blindness, ok := timedOut(err); ok {
		return e.explainLingering(ctx, lingering, blindness)
	} else if err != nil {
		return fmt.Errorf("waiting for %s to be deleted: %w", d.Ref, err)
	}
	return nil
}

// concealSecret reads a Secret, whose values a policy's refusal may quote.
func (e *Engine) concealSecret(ctx context.Context, ref object.Ref) {
	if IsSecret(ref) {
		_, _ = e.Get(ctx, ref)
	}
}

// beginDeletion returns the object if it is still there afterwards.
func (e *Engine) beginDeletion(ctx context.Context, d Deletion) (object.Object, error) {
	options, err := json.Marshal(map[string]any{
		"apiVersion": "v1", "kind": "DeleteOptions",
		"preconditions":     map[string]string{"uid": d.UID},
		"propagationPolicy": cmp.Or(d.Propagation, "Background"),
	})
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		answer, err := e.askInAnyVersion(ctx, d.Ref, cluster.Request{Method: http.MethodDelete, Body: options})
		switch {
		case answer == nil && !apierrors.IsConflict(err), showsGone(answer, d.UID):
			return nil, err
		case readiness.Deleting(answer):
			return answer, nil
		}
		// A conflict usually means that the uid differs, but has other causes too.
		live, readErr := e.Get(ctx, d.Ref)
		switch {
		case readErr != nil || live.UID() != d.UID:
			return nil, readErr
		case readiness.Deleting(live):
			return live, nil
		case attempt == 3:
			return nil, cmp.Or(err, fmt.Errorf("the deletion of %s was accepted, but it is still there", d.Ref))
		}
	}
}

// showsGone reads the answer to a DELETE. It is a Status or, for some kinds,
// the object as it was when it went; or else the object, marked for deletion.
func showsGone(answer object.Object, uid string) bool {
	if answer.UID() != uid {
		return answer.Text("kind") == "Status" && answer.Text("status") == "Success"
	}
	grace, graceSet := answer.Int("metadata", "deletionGracePeriodSeconds")
	return !readiness.Deleting(answer) || graceSet && grace == 0 && len(finalizersOf(answer)) == 0
}
