package bundle

import (
	"context"
	"errors"
	"sync"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

var goal = readiness.Goal{Ready: true, Lenient: true}

func waits(arguments value.Object) bool { return arguments["wait"] != false }

// watch is the waits of one run. Each begins at its object's write, so that a
// Job cannot finish and vanish unseen, but none holds up a later stage: a pod
// may need what a custom resource leads to.
type watch struct {
	run     *run
	ctx     context.Context //nolint:containedctx // It ends the waits when one fails.
	cancel  context.CancelFunc
	pending sync.WaitGroup
	failed  failures
}

func (r *run) newWatch() *watch {
	ctx, cancel := context.WithCancel(r.call)
	return &watch{run: r, ctx: ctx, cancel: cancel}
}

// add starts the wait for an object. Until stop, only the wait touches the record's Unready.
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
			}
			return resource.WaitFailure(live.Ref(), w.run.target, err, "set wait = false")
		})
	})
}

// finish returns once all are ready, or one has failed.
func (w *watch) finish() error {
	w.pending.Wait()
	return w.failed.err()
}

func (w *watch) stop() {
	w.cancel()
	w.pending.Wait()
}
