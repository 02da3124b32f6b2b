package engine

import (
	"slices"
	"time"

	"hawser.local/hawser/internal/object"
)

// Window is when a create was under way, in Unix seconds by the server's clock.
// It is stored in private state.
type Window struct {
	From  int64 `json:"from"`
	Until int64 `json:"until"`
}

// Made reports whether the manager created the object in the window.
func (w Window) Made(live object.Object, manager string) bool {
	created, err := time.Parse(time.RFC3339, live.Text("metadata", "creationTimestamp"))
	if err != nil || created.Unix() < w.From || created.Unix() > w.Until {
		return false
	}
	// An object with nothing but a name has no owners.
	entries := managedFields(live)
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry object.Object) bool { return entry.Text("manager") == manager })
}

// window spans the attempts of the latest request.
func (w *writer) window() Window {
	const (
		rounding    = 2 * time.Second // Both the timestamp and the server's clock are read in whole seconds.
		serverLimit = time.Minute     // After which the server abandons a request.
	)
	return Window{w.last.FirstSent.Add(-rounding).Unix(), w.last.FirstSent.Add(w.last.Took + serverLimit).Unix()}
}

// UnconfirmedError says that a create may have taken effect, and that the
// cluster could not be asked.
type UnconfirmedError struct {
	Window Window
	Cause  error
}

func (e *UnconfirmedError) Error() string { return e.Cause.Error() }
func (e *UnconfirmedError) Unwrap() error { return e.Cause }
