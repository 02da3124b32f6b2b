package engine

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"hawser.local/hawser/internal/object"
)

const (
	// readsBeforeCount is how many single reads of one kind and namespace make
	// it worth asking how many such objects there are.
	readsBeforeCount = 4
	// readsBesideCount may go ahead while that is asked. Any more wait for the answer.
	readsBesideCount = 20
	// listedPerRead is how many listed objects cost about as much as one GET.
	// Listing starts once the GETs so far have cost as much as it will.
	listedPerRead = 60
	pageBytes     = 8 << 20
	maxListBytes  = 128 << 20
	// batchLife bounds the age of a listed object when it is served.
	batchLife = time.Minute
)

// readBatches turns many reads of one kind into one LIST: of a namespace or,
// when they are spread over many, of the whole cluster.
type readBatches struct {
	mu      sync.Mutex
	batches map[batchKey]*batch
}

// batchKey has no namespace for the whole cluster.
type batchKey struct {
	groupKind, namespace string
}

type itemKey struct {
	Namespace, Name string
}

type batch struct {
	apiVersion string
	started    time.Time
	reads      int
	// total is how many objects there are, or 0 while that is not known.
	total    int
	itemSize int
	counting bool
	// listed is nil until reads have a list to wait for, and closed when they need wait no more.
	listed chan struct{}
	items  map[itemKey]json.RawMessage
	// written are the objects that only a GET may answer for.
	written map[itemKey]bool
}

// Read is Get for a refresh. Its answer may come from a LIST made moments ago,
// though never from before our own write. Absence is always confirmed by a GET.
func (e *Engine) Read(ctx context.Context, ref object.Ref) (object.Object, error) {
	// Listing Secrets would download those that we do not manage.
	if IsSecret(ref) {
		return e.Get(ctx, ref)
	}
	ref, resource, err := e.Locate(ctx, ref)
	if err != nil {
		return e.Get(ctx, ref)
	}
	raw := e.reads.take(ctx, ref, pager{e.client, resource, ref.Namespace})
	if raw == nil {
		return e.Get(ctx, ref)
	}
	live, err := object.Decode(raw)
	if err != nil {
		return nil, err
	}
	live["apiVersion"], live["kind"] = ref.APIVersion, ref.Kind
	return live, nil
}

// wrote keeps a listed copy of the object from being served.
func (e *Engine) wrote(ref object.Ref) {
	e.reads.mu.Lock()
	defer e.reads.mu.Unlock()
	for _, namespace := range []string{ref.Namespace, ""} {
		if b := e.reads.batches[batchKey{ref.GroupKind(), namespace}]; b != nil {
			b.written[itemKey{ref.Namespace, ref.Name}] = true
		}
	}
}

// take returns the object from a list, or nil if the caller should GET it.
func (r *readBatches) take(ctx context.Context, ref object.Ref, p pager) json.RawMessage {
	b, listed := r.join(context.WithoutCancel(ctx), ref, p)
	if listed == nil {
		return nil
	}
	select {
	case <-listed:
	case <-ctx.Done():
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := itemKey{ref.Namespace, ref.Name}
	raw := b.items[key]
	delete(b.items, key)
	if b.written[key] {
		return nil
	}
	return raw
}

// join counts a read, and returns the batch that will answer it, if one will.
func (r *readBatches) join(ctx context.Context, ref object.Ref, p pager) (*batch, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	near, wide := r.batch(ref, ref.Namespace), r.batch(ref, "")
	if wide.listed != nil && wide.apiVersion == ref.APIVersion {
		return wide, wide.listed
	}
	if r.tally(ctx, near, ref, p) {
		return near, near.listed
	}
	// A namespace's first read counts for the cluster, so work in a few never lists the rest.
	p.namespace = ""
	if near != wide && (near.reads == 1 || wide.reads >= readsBeforeCount) && r.tally(ctx, wide, ref, p) {
		return wide, wide.listed
	}
	return nil, nil
}

func (r *readBatches) batch(ref object.Ref, namespace string) *batch {
	key := batchKey{ref.GroupKind(), namespace}
	if b := r.batches[key]; b == nil || time.Since(b.started) > batchLife {
		if r.batches == nil {
			r.batches = map[batchKey]*batch{}
		}
		r.batches[key] = &batch{apiVersion: ref.APIVersion, started: time.Now(), written: map[itemKey]bool{}}
	}
	return r.batches[key]
}

// tally starts counting or listing a batch's objects when that is due, and reports whether it is listed.
func (r *readBatches) tally(ctx context.Context, b *batch, ref object.Ref, p pager) bool {
	if b.apiVersion != ref.APIVersion {
		return false
	}
	b.reads++
	switch {
	case b.reads == readsBeforeCount:
		b.counting = true
		go r.count(ctx, b, p)
	case b.listed != nil:
	case b.counting && b.reads > readsBesideCount:
		b.listed = make(chan struct{})
	case b.isWorthListing():
		b.listed = make(chan struct{})
		go r.list(ctx, b, p)
	}
	return b.listed != nil
}

func (b *batch) isWorthListing() bool {
	return b.total > 0 && b.reads*listedPerRead >= b.total && b.total*b.itemSize <= maxListBytes
}

// count runs beside the reads. If it fails, as it does for an account that may not list, they stay GETs.
func (r *readBatches) count(ctx context.Context, b *batch, p pager) {
	first, size, err := p.page(ctx, 1, "")
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil && (first.Metadata.Continue == "" || first.Metadata.RemainingItemCount > 0) {
		b.total, b.itemSize = len(first.Items)+first.Metadata.RemainingItemCount, size
	}
	switch b.counting = false; {
	case b.listed == nil:
	case b.isWorthListing():
		go r.list(ctx, b, p)
	default:
		close(b.listed)
		b.listed = nil
	}
}

func (r *readBatches) list(ctx context.Context, b *batch, p pager) {
	defer close(b.listed)
	items := map[itemKey]json.RawMessage{}
	for token, total := "", 0; total < maxListBytes; {
		next, size, err := p.page(ctx, max(1, pageBytes/b.itemSize), token)
		if err != nil {
			break
		}
		for _, item := range next.Items {
			var head struct{ Metadata itemKey }
			if json.Unmarshal(item, &head) == nil {
				items[head.Metadata] = item
			}
		}
		if token, total = next.Metadata.Continue, total+size; token == "" {
			break
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	b.items = items
}
