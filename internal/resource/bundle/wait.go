package bundle

import (
	"context"
	"errors"
	"sync"
	"time"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

var goal = readiness.Goal{Ready: true, Lenient: true}

// lastWrites is how long writes go on after a wait has failed. Those that need
// the failed workload, as their webhook, would be retried until the timeout.
const lastWrites = 15 * time.Second

func waits(arguments value.Object) bool { return arguments["wait"] != false }

// watch is the waits of one run. Each begins at its object's write, so that a
// Job cannot finish and vanish unseen, but none holds up a later stage: a pod
// may need what a custom resource leads to.
type watch struct {
	run        *run
	ctx        context.Context //nolint:containedctx // It ends the waits when one fails.
	cancel     context.CancelFunc
	stopWrites context.CancelFunc
	pending    sync.WaitGroup
	failed     failures
}

func (r *run) newWatch() *watch {
	ctx, cancel := context.WithCancel(r.call)
	w := &watch{run: r, ctx: ctx, cancel: cancel}
	r.writing, w.stopWrites = context.WithCancel(r.call)
	return w
}

// add starts the wait for an object. Until the watch ends, only the wait touches the record's Unready.
func (w *watch) add(r *record, live object.Object) {
	if r.Unready = waits(w.run.arguments) && goal.Judge(live).State != readiness.Ready; !r.Unready {
		return
	}
	w.pending.Go(func() {
		w.failed.try(func() error {
			_, err := w.run.target.Wait(w.ctx, live, goal)
			if r.Unready = err != nil; err == nil || errors.Is(err, context.Canceled) && w.run.call.Err() == nil {
				return nil
			}
			if w.run.call.Err() == nil {
				w.cancel()
				time.AfterFunc(lastWrites, w.stopWrites)
			}
			return resource.WaitFailure(live.Ref(), w.run.target, err, "set wait = false")
		})
	})
}

// finish returns once all are ready, or one has failed.
func (w *watch) finish() error {
	w.pending.Wait()
	w.cancel()
	w.stopWrites()
	return w.run.brief(w.failed.err())
}

// abort ends the waits after writes have failed, and returns what is worth reporting.
func (w *watch) abort(writeErr error) error {
	cutShort := w.run.writing.Err() != nil && w.run.call.Err() == nil
	w.cancel()
	waitErr := w.finish()
	if cutShort {
		return waitErr
	}
	return w.run.brief(errors.Join(writeErr, waitErr))
}

// brief keeps one error of an interrupted run, since all say the same.
func (r *run) brief(err error) error {
	if err != nil && errors.Is(r.call.Err(), context.Canceled) {
		return resource.Problems(err)[0]
	}
	return err
}
