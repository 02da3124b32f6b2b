package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

// The pauses between looks at an object that cannot be watched.
const (
	firstPoll   = 100 * time.Millisecond
	longestPoll = time.Second
)

// sighting is one look at an object.
type sighting struct {
	object object.Object // The last known state, if it is gone. Nil beside err.
	gone   bool
	err    error
}

// follower reports what becomes of one object, through any fault.
type follower struct {
	engine    *Engine
	ref       object.Ref
	uid       string // Empty to follow whichever object has the name.
	last      object.Object
	sightings chan sighting
}

// follow sends the states that come after from, in order, until the context
// ends. It may skip one that is overtaken. With a nil from it follows the name.
func (e *Engine) follow(ctx context.Context, ref object.Ref, from object.Object) <-chan sighting {
	f := &follower{engine: e, ref: ref, uid: from.UID(), last: from, sightings: make(chan sighting)}
	go func() {
		if from != nil {
			f.followFeed(ctx)
		}
		for pause := firstPoll; ctx.Err() == nil; pause = min(pause*3/2, longestPoll) {
			f.followAlone(ctx)
			cluster.Sleep(ctx, pause)
		}
	}()
	return f.sightings
}

// followFeed uses a shared watch for as long as that lasts.
func (f *follower) followFeed(ctx context.Context) {
	resource, err := f.engine.Resolve(ctx, f.ref)
	if err != nil {
		return
	}
	seat := f.engine.watches.join(f.engine.client, resource, f.last)
	defer seat.leave()
	if seat.late && !f.look(ctx) {
		return
	}
	for {
		select {
		case event := <-seat.events:
			f.saw(ctx, event)
		case <-seat.ended:
			// What came just before the end may be a deleted Job's last word.
			if len(seat.events) == 0 {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

// followAlone needs no resourceVersion, and no right but to get the object.
// The watch is opened before the look, so that no deletion falls between them.
func (f *follower) followAlone(ctx context.Context) {
	var stream *cluster.Stream
	resource, err := f.engine.Resolve(ctx, f.ref)
	if err == nil {
		request := cluster.Request{Resource: resource, Namespace: f.ref.Namespace, Name: f.ref.Name, Impatient: true}
		stream, err = f.engine.client.Watch(ctx, request)
	}
	if err != nil {
		redact.Log().Debug("polling, since there is no watch", "object", f.ref.String(), "cause", err)
		f.look(ctx)
		return
	}
	defer stream.Close()
	for ok := f.look(ctx); ok; {
		event, err := stream.Next()
		if ok = err == nil; ok && event.Type != "BOOKMARK" {
			f.saw(ctx, event)
		}
	}
}

// look reads the object, and reports whether there was an answer.
func (f *follower) look(ctx context.Context) bool {
	live, err := f.engine.Get(ctx, f.ref)
	if f.uid == "" && live.Text("apiVersion") != f.ref.APIVersion {
		live = nil // What is yet to come is wanted in the version that was named.
	}
	switch {
	case err != nil:
		f.send(ctx, sighting{err: err})
	case live == nil || f.uid != "" && live.UID() != f.uid:
		f.send(ctx, sighting{object: f.last, gone: true})
	default:
		f.last = live
		f.send(ctx, sighting{object: live})
	}
	return err == nil
}

func (f *follower) saw(ctx context.Context, event cluster.Event) {
	gone := event.Type == "DELETED"
	if f.uid != "" && event.Object.UID() != f.uid || !gone && precedes(event.Object.ResourceVersion(), f.last.ResourceVersion()) {
		return
	}
	f.last = event.Object
	f.send(ctx, sighting{object: event.Object, gone: gone})
}

func (f *follower) send(ctx context.Context, s sighting) {
	if ctx.Err() != nil {
		return
	}
	select {
	case f.sightings <- s:
	case <-ctx.Done():
	}
}

// precedes is false where the versions have no order, as an aggregated API's may not.
func precedes(version, other string) bool {
	order, err := resourceversion.CompareResourceVersion(version, other)
	return err == nil && order < 0
}

// until follows an object until done is true. It returns the last state seen,
// and an error if the object may not be read or the context ends.
func (e *Engine) until(ctx context.Context, ref object.Ref, from object.Object, done func(sighting) (bool, error)) (object.Object, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var fault error
	for sightings := e.follow(ctx, ref, from); ; {
		select {
		case s := <-sightings:
			if fault = s.err; refused(fault) {
				return from, fault
			} else if fault != nil {
				continue
			}
			from = s.object
			if finished, err := done(s); finished || err != nil {
				return from, err
			}
		case <-ctx.Done():
			return from, e.expiry(ctx, fault)
		}
	}
}

// refused tells an error that waiting will not cure from an outage.
func refused(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsBadRequest(err)
}

// expiry is the end of a wait's context, with the fault, if any, that kept the
// latest look from succeeding.
type expiry struct{ cause, fault error }

// A look that is still being retried has not reported its fault.
func (e *Engine) expiry(ctx context.Context, fault error) *expiry {
	return &expiry{ctx.Err(), cmp.Or(fault, e.client.Silence())}
}

func (e *expiry) Error() string { return e.cause.Error() }
func (e *expiry) Unwrap() error { return e.cause }

// timedOut reports whether err is a wait's deadline, and gives a sentence on
// any fault that hid the object at the time.
func timedOut(err error) (blindness string, ok bool) {
	end, ok := errors.AsType[*expiry](err)
	if ok && end.fault != nil {
		blindness = "The last attempt to read it failed: " + end.fault.Error()
	}
	return blindness, ok && errors.Is(err, context.DeadlineExceeded)
}
