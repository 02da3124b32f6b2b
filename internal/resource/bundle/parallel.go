package bundle

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"hawser.local/hawser/internal/resource"
)

const (
	// readers is as many as the connection serves at once.
	readers = 64
	// writers is wider, since a write may sit waiting for a namespace or a finalizer.
	writers = 256
	// maxFailures stops the work, since so many have a common cause.
	maxFailures = 10
)

// failures collects the errors of concurrent work.
type failures struct {
	mu   sync.Mutex
	errs []error
}

// try runs one piece of work. A panic outside the call's own goroutine would
// end the plugin, and the record of what was written with it.
func (f *failures) try(work func() error) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = resource.Panicked("kubernetes_bundle", cause)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		if err != nil && len(f.errs) < maxFailures {
			f.errs = append(f.errs, err)
		}
	}()
	err = work()
}

func (f *failures) full() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.errs) == maxFailures
}

// err must be called after all work has ended.
func (f *failures) err() error {
	slices.SortFunc(f.errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(f.errs...)
}

// each works on up to width keys at once. It goes on past an error, up to maxFailures.
func each(keys []key, width int, work func(key) error) error {
	var failed failures
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(width, len(keys)) {
		workers.Go(func() {
			for i := int(next.Add(1)); i <= len(keys) && !failed.full(); i = int(next.Add(1)) {
				failed.try(func() error { return work(keys[i-1]) })
			}
		})
	}
	workers.Wait()
	return failed.err()
}
