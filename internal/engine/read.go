package engine

import (
	"context"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
)

// Get reads an object afresh. It returns nil if the object does not exist, or
// its kind is not served. If only its API version has gone, the object comes in
// another version.
func (e *Engine) Get(ctx context.Context, ref object.Ref) (object.Object, error) {
	return e.askInAnyVersion(ctx, ref, cluster.Request{})
}

// askInAnyVersion is ask, but gives nil if the object is gone. An object
// outlives the API version that it was written in, so the others are tried.
func (e *Engine) askInAnyVersion(ctx context.Context, ref object.Ref, request cluster.Request) (object.Object, error) {
	answer, err := e.ask(ctx, ref, request)
	if cluster.IsUnserved(err) {
		versions, listErr := e.client.Versions(ctx, ref.Group())
		if listErr != nil {
			return nil, listErr
		}
		for i := 0; i < len(versions) && cluster.IsUnserved(err); i++ {
			ref.APIVersion = versions[i]
			answer, err = e.ask(ctx, ref, request)
		}
	}
	if objectNotFound(err) || cluster.IsUnserved(err) {
		return nil, nil
	}
	if IsSecret(ref) {
		ConcealData(answer)
	}
	return answer, err
}
