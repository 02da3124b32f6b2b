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
	// listedPerRead is how many listed objects cost about as much as one GET.
	// Listing starts once the GETs so far have cost as much as it will.
	listedPerRead = 60
	pageBytes     = 8 << 20
	maxListBytes  = 128 << 20
	// batchLife bounds the age of a listed object when it is served.
	batchLife = time.Minute
)

// readBatches turns many reads of one kind and namespace into one LIST.
type readBatches struct {
	mu      sync.Mutex
	batches map[batchKey]*batch
}

type batchKey struct {
	groupKind, namespace string
}

type batch struct {
	apiVersion string
	started    time.Time
	reads      int
	// total is how many objects there are, or 0 while that is not known.
	total    int
	itemSize int
	// listed is nil until listing starts, and closed when it ends.
	listed chan struct{}
	items  map[string]json.RawMessage
	// spent are the names served once or written since, which only a GET may answer.
	spent map[string]bool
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
	if b := e.reads.batches[batchKey{ref.GroupKind(), ref.Namespace}]; b != nil {
		b.spent[ref.Name] = true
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
	raw := b.items[ref.Name]
	delete(b.items, ref.Name)
	if b.spent[ref.Name] {
		return nil
	}
	return raw
}

// join counts a read, and starts counting or listing the objects when that is due.
func (r *readBatches) join(ctx context.Context, ref object.Ref, p pager) (*batch, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := batchKey{ref.GroupKind(), ref.Namespace}
	b := r.batches[key]
	if b == nil || time.Since(b.started) > batchLife {
		b = &batch{apiVersion: ref.APIVersion, started: time.Now(), spent: map[string]bool{}}
		if r.batches == nil {
			r.batches = map[batchKey]*batch{}
		}
		r.batches[key] = b
	}
	if b.apiVersion != ref.APIVersion {
		return nil, nil
	}
	b.reads++
	switch {
	case b.reads == readsBeforeCount:
		go r.count(ctx, b, p)
	case b.listed == nil && b.total > 0 && b.reads*listedPerRead >= b.total && b.total*b.itemSize <= maxListBytes:
		b.listed = make(chan struct{})
		go r.list(ctx, b, p, max(1, pageBytes/b.itemSize))
	}
	return b, b.listed
}

// count runs beside the reads. If it fails, as it does for an account that may not list, they stay GETs.
func (r *readBatches) count(ctx context.Context, b *batch, p pager) {
	first, size, err := p.page(ctx, 1, "")
	if err != nil || first.Metadata.Continue != "" && first.Metadata.RemainingItemCount == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	b.total, b.itemSize = len(first.Items)+first.Metadata.RemainingItemCount, size
}

func (r *readBatches) list(ctx context.Context, b *batch, p pager, limit int) {
	defer close(b.listed)
	items := map[string]json.RawMessage{}
	for token, total := "", 0; total < maxListBytes; {
		next, size, err := p.page(ctx, limit, token)
		if err != nil {
			break
		}
		for _, item := range next.Items {
			var head struct{ Metadata struct{ Name string } }
			if json.Unmarshal(item, &head) == nil {
				items[head.Metadata.Name] = item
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
