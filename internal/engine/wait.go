package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/redact"
)

// WaitError says that an object did not become ready, or did not go away. The
// caller adds the cluster to the summary, and a remedy to the cause.
type WaitError struct {
	Ref      object.Ref
	Summary  string // Such as "Deployment shop/web did not roll out".
	Cause    string // Whole sentences, on one or more lines.
	TimedOut bool   // Otherwise the failure is certain.
	// Alternative is a sentence to follow the remedy, with its leading space, or "".
	Alternative string
}

func (e *WaitError) Error() string { return e.Summary + "\n\n" + e.Cause }

// interruption is a cancelled wait, with the reason that it was waiting.
type interruption string

func (i interruption) Error() string { return string(i) }
func (i interruption) Unwrap() error { return context.Canceled }

// Wait waits until the object that a write returned meets the goal. It always
// returns the last state that it saw. A failure or a deadline gives a
// *WaitError, and a cancelled context an error that wraps context.Canceled.
func (e *Engine) Wait(ctx context.Context, live object.Object, goal readiness.Goal) (object.Object, error) {
	w := &waiter{engine: e, goal: goal, last: live, began: time.Now()}
	err := w.run(ctx)
	return w.last, err
}

// WaitFor waits until an object and its kind exist, and then as Wait does. If
// the object is deleted before it meets the goal, it waits for the next.
func (e *Engine) WaitFor(ctx context.Context, ref object.Ref, goal readiness.Goal) (object.Object, error) {
	live, err := e.Get(ctx, ref)
	for err == nil {
		var spent string
		if live != nil {
			w := &waiter{engine: e, goal: goal, last: live, began: time.Now()}
			if err := w.run(ctx); err == nil || ctx.Err() != nil || !w.gone && !readiness.Deleting(w.last) {
				return w.last, err
			}
			spent = live.UID()
		}
		live, err = e.appearance(ctx, ref, spent)
	}
	return live, err
}

// appearance waits for an object that has the name, and not the spent uid.
func (e *Engine) appearance(ctx context.Context, ref object.Ref, spent string) (object.Object, error) {
	redact.Log().Info("waiting", "object", ref.String(), "because", "it does not exist")
	live, err := e.until(ctx, ref, nil, func(s sighting) (bool, error) { return !s.gone && s.object.UID() != spent, nil })
	if err == nil {
		return live, nil
	}
	blindness, ok := timedOut(err)
	if !ok {
		return nil, fmt.Errorf("waiting for %s: %w", ref, err)
	}
	ctx, cancel := explaining(ctx)
	defer cancel()
	cause := "It does not exist"
	if _, err := e.Resolve(ctx, ref); cluster.IsUnserved(err) {
		cause = err.Error()
	} else if spent != "" {
		cause = "It was deleted during the wait, and not made again"
	}
	return nil, &WaitError{Ref: ref, Summary: ref.String() + " did not appear", Cause: sentences(cause, blindness), TimedOut: true}
}

// waiter is one wait for one uid.
type waiter struct {
	engine  *Engine
	goal    readiness.Goal
	last    object.Object
	gone    bool
	verdict readiness.Verdict
	began   time.Time
	// patientUntil is how long a failure from before the wait is borne.
	patientUntil time.Time
}

func (w *waiter) run(parent context.Context) error {
	if w.goal.Judge(w.last).State == readiness.Failed {
		w.patientUntil = w.began.Add(readiness.Patience(w.last))
	}
	if done, err := w.settle(parent); done {
		return err
	}
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	sightings := w.engine.follow(ctx, w.last.Ref(), w.last)
	inspector := newInspector(w)
	var fault error
	for {
		select {
		case s := <-sightings:
			if fault = s.err; refused(fault) {
				return fmt.Errorf("waiting for %s: %w", w.last.Ref(), fault)
			} else if fault == nil {
				w.last, w.gone = s.object, s.gone
			}
		case <-inspector.due.C:
			go inspector.inspect(ctx, w.last, w.goal)
		case found := <-inspector.findings:
			if found.doomed != nil && found.about(w.last) {
				return w.failure(ctx, found.doomed, false, "")
			}
			w.goal.Ready = w.goal.Ready && !found.excused
			inspector.schedule()
		case <-ctx.Done():
			return w.expired(ctx, fault)
		}
		if done, err := w.settle(ctx); done {
			return err
		}
	}
}

// settle judges the last state, and reports whether the wait is over.
func (w *waiter) settle(ctx context.Context) (bool, error) {
	verdict := w.goal.Judge(w.last)
	if w.gone && verdict.State != readiness.Ready && (verdict.State != readiness.Failed || readiness.Deleting(w.last)) {
		verdict = readiness.Verdict{State: readiness.Failed, Reason: "it was deleted during the wait"}
	}
	if verdict != w.verdict && (verdict.State != readiness.Ready || w.verdict.Reason != "") {
		redact.Log().Info("waiting", "object", w.last.Ref().String(), "state", verdict.State.String(), "because", verdict.Reason)
	}
	if verdict != w.verdict && verdict.State == readiness.Progressing {
		reportProgress(ctx, verdict.Reason)
	}
	w.verdict = verdict
	switch {
	case verdict.State == readiness.Ready:
		return true, nil
	case verdict.State == readiness.Progressing:
		w.patientUntil = time.Time{}
		return false, nil
	case time.Now().Before(w.patientUntil) && !w.gone && !readiness.Deleting(w.last):
		return false, nil
	}
	return true, w.failure(ctx, nil, false, "")
}

func (w *waiter) expired(ctx context.Context, fault error) error {
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return interruption(w.verdict.Reason)
	}
	blindness, _ := timedOut(w.engine.expiry(ctx, fault))
	return w.failure(ctx, nil, true, blindness)
}

func (w *waiter) failure(ctx context.Context, culprit *troubledPod, timedOut bool, blindness string) error {
	ctx, cancel := explaining(ctx)
	defer cancel()
	redact.Spare(w.last.Ref().String())
	cause := sentences(w.verdict.Reason, blindness)
	if !w.gone && blindness == "" {
		cause = w.engine.explain(ctx, w.last, w.verdict.Reason, culprit)
	}
	return &WaitError{Ref: w.last.Ref(), Summary: w.goal.Shortfall(w.last.Ref()), Cause: redact.Text(cause), TimedOut: timedOut}
}
