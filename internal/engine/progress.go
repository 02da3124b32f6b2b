package engine

import "context"

type progressKey struct{}

// WithProgress returns a context whose waits report each new reason to go on waiting.
func WithProgress(ctx context.Context, report func(reason string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

func reportProgress(ctx context.Context, reason string) {
	if report, wanted := ctx.Value(progressKey{}).(func(string)); wanted {
		report(reason)
	}
}
