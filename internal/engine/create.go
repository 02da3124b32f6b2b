package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/rand"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/redact"
)

// lastLook bounds the check, after an interrupted write, of whether it took effect.
const lastLook = 3 * time.Second

// Creation describes a new object.
type Creation struct {
	Owner
	Desired object.Object
	// Hidden is merged over Desired when sent, and is never compared or kept.
	Hidden object.Object
	// Patience bounds the wait for the object's kind or namespace to appear.
	Patience time.Duration
	// Provided is set for an object that a controller makes, and we only write into.
	Provided bool
}

// ExistsError says that someone else's object has the name.
type ExistsError struct {
	Live object.Object
}

func (e *ExistsError) Error() string { return e.Live.Ref().String() + " exists already" }

// PrerequisiteError says that something the object needs did not appear in time.
type PrerequisiteError struct {
	Waited time.Duration
	Cause  error
}

func (e *PrerequisiteError) Error() string {
	return "after waiting " + e.Waited.Round(time.Second).String() + ": " + e.Cause.Error()
}

func (e *PrerequisiteError) Unwrap() error { return e.Cause }

var errNameNotFree = errors.New("an earlier object of that name is still being deleted")

// GenerateName makes a name as the server would. Choosing it here lets a
// create whose answer was lost be found again.
func GenerateName(prefix string) string {
	const suffixLength, maxLength = 5, 63
	return prefix[:min(len(prefix), maxLength-suffixLength)] + rand.String(suffixLength)
}

// WithGeneratedName gives an object without a name one from its generateName.
func WithGeneratedName(o object.Object) object.Object {
	if o.Ref().Name != "" {
		return o
	}
	return o.With(object.Path{"metadata", "name"}, GenerateName(o.Text("metadata", "generateName")))
}

// Create makes an object, and never adopts one that exists. It waits for the
// object's kind and namespace, and for a namesake that is being deleted.
func (e *Engine) Create(ctx context.Context, c Creation) (Result, error) {
	if c.Provided {
		return e.claim(ctx, c)
	}
	start := time.Now()
	for pause := 25 * time.Millisecond; ; pause = min(pause*2, 500*time.Millisecond) {
		result, err := e.tryCreate(ctx, c)
		if err == nil || !errors.Is(err, errNameNotFree) && !lacksPrerequisite(err) {
			return result, err
		}
		if time.Since(start) > c.Patience && !errors.Is(err, errNameNotFree) {
			return result, &PrerequisiteError{time.Since(start), err}
		}
		redact.Log().Info("waiting to create", "object", c.Desired.Ref().String(), "reason", err.Error())
		if !cluster.Sleep(ctx, pause) {
			return result, &PrerequisiteError{time.Since(start), err}
		}
	}
}

func (e *Engine) tryCreate(ctx context.Context, c Creation) (Result, error) {
	w, err := e.writer(ctx, c.Desired.Ref(), c.Owner)
	if err != nil {
		return Result{}, err
	}
	body := c.Desired.Overlay(c.Hidden)
	// No object has version 1, so this conflicts with any that exists, while
	// the server disregards the version of one that it creates.
	live, err := w.apply(ctx, body.With(object.Path{"metadata", "resourceVersion"}, "1"))
	if cannotApply(err) {
		live, err = w.post(ctx, body)
	}
	if err != nil {
		if live, err = w.afterFailedCreate(ctx, err); err != nil {
			return Result{}, err
		}
	}
	return Result{live, baselineAfter(c.Desired, live, c.Owner, nil), w.last.Warnings}, nil
}

// afterFailedCreate returns the object if an unanswered attempt made it after all.
func (w *writer) afterFailedCreate(ctx context.Context, cause error) (object.Object, error) {
	taken := apierrors.IsConflict(cause) || apierrors.IsAlreadyExists(cause)
	unanswered := w.last.Unanswered || ctx.Err() != nil
	if !taken && !unanswered {
		if pathUnknown(cause) {
			w.engine.client.Forget(w.ref.APIVersion)
		}
		return nil, cause
	}
	if !taken {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
	}
	live, err := w.engine.Get(ctx, w.ref)
	switch {
	case live != nil && unanswered && w.window().Made(live, w.manager):
		return live, nil
	case err != nil && w.last.Unanswered && taken:
		return nil, &UnconfirmedError{w.window(), err}
	case err != nil && w.last.Unanswered && !lacksPrerequisite(cause):
		return nil, &UnconfirmedError{w.window(), cause}
	case !taken:
		return nil, cause
	case apierrors.IsForbidden(err):
		return nil, &ExistsError{named(nil, w.ref)}
	case err != nil:
		return nil, err
	case live == nil || readiness.Deleting(live):
		return nil, errNameNotFree
	}
	return nil, &ExistsError{live}
}

// lacksPrerequisite reports whether the create may pass once the rest of this run is applied.
func lacksPrerequisite(err error) bool {
	return cluster.IsUnserved(err) || pathUnknown(err) || apierrors.IsNotFound(err) ||
		apierrors.HasStatusCause(err, "NamespaceTerminating") || lacksServiceAccount(err)
}

// lacksServiceAccount recognises the refusal of a pod in a namespace so new
// that it has no default account yet. Only the words tell it from a denial.
func lacksServiceAccount(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "error looking up service account")
}
