package documents

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// reader gathers the input of one call, cut into pieces, and then decodes the
// pieces in parallel.
type reader struct {
	pieces  []piece
	files   map[string]*input   // By real path, so that each is read once.
	reached map[string][]*input // By the path that the caller gave.

	bytes     int64
	expansion atomic.Int64
}

// input is one text, file or kustomization.
type input struct {
	objects int
	// built is set for a kustomization's output, whose lines nobody can open.
	built bool
}

func newReader() *reader {
	return &reader{files: map[string]*input{}, reached: map[string][]*input{}}
}

// spend counts input against MaxBytes, before it is read.
func (r *reader) spend(name string, size int64) error {
	if r.bytes += size; r.bytes > MaxBytes {
		return Source{File: name}.overLimit("the input is larger than the limit of %d MiB. Divide it", MaxBytes>>20)
	}
	return nil
}

func (r *reader) addText(name string, content []byte) error {
	if err := r.spend(name, int64(len(content))); err != nil {
		return err
	}
	return r.add(name, content, &input{})
}

func (r *reader) add(name string, content []byte, from *input) error {
	pieces, err := split(name, content, MaxObjects-len(r.pieces))
	for _, p := range pieces {
		if p.from = from; from.built {
			p.source.Line = 0
		}
		r.pieces = append(r.pieces, p)
	}
	return err
}

func tooMany(at Source) error {
	return at.overLimit("the input holds more than the limit of %d objects. Divide it", MaxObjects)
}

// decode returns the objects in input order, or the first error in that order.
func (r *reader) decode() ([]Document, error) {
	decoded := make([][]Document, len(r.pieces))
	errs := make([]error, len(r.pieces))
	var next atomic.Int64
	var stop atomic.Bool
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(r.pieces)) {
		workers.Go(func() {
			// Pieces are taken in order and always finished, so none before an error is missed.
			for !stop.Load() {
				i := int(next.Add(1)) - 1
				if i >= len(r.pieces) {
					return
				}
				if decoded[i], errs[i] = r.objects(r.pieces[i]); errs[i] != nil {
					stop.Store(true)
				}
			}
		})
	}
	workers.Wait()

	documents := make([]Document, 0, len(r.pieces))
	for i, p := range r.pieces {
		if errs[i] != nil {
			return nil, errs[i]
		}
		p.from.objects += len(decoded[i])
		if documents = append(documents, decoded[i]...); len(documents) > MaxObjects {
			return nil, tooMany(documents[MaxObjects].Source)
		}
	}
	return documents, nil
}
