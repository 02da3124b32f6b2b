package engine

import (
	"context"
	"errors"

	"hawser.local/hawser/internal/readiness"
)

// claim is Create for an object that a controller provides: it waits for one,
// and writes the declared fields into it.
func (e *Engine) claim(ctx context.Context, c Creation) (Result, error) {
	ref := c.Desired.Ref()
	for {
		live, err := e.WaitFor(ctx, ref, readiness.Goal{})
		if err != nil {
			return Result{}, err
		}
		result, err := e.Update(ctx, Change{Owner: c.Owner, UID: live.UID(), Previous: named(nil, ref), Desired: c.Desired, Hidden: c.Hidden, Live: live})
		if !errors.Is(err, ErrGone) {
			return result, err
		}
	}
}
