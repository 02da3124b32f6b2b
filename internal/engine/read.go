package engine

import (
	"context"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
)

type readBatches struct{}

// Get reads an object afresh. It returns nil if the object does not exist, or
// its kind is not served.
func (e *Engine) Get(ctx context.Context, ref object.Ref) (object.Object, error) {
	live, err := e.ask(ctx, ref, cluster.Request{})
	if objectNotFound(err) || kindUnserved(err) {
		return nil, nil
	}
	return live, err
}

// wrote must follow any write, so that no older read is served afterwards.
func (e *Engine) wrote(object.Ref) {}
