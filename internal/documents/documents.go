// Package documents is the one reader of YAML and JSON text, files, folders
// and kustomizations. It reads what kubectl reads, and gives each object with
// the place that it came from.
//
// Input is never dropped: what cannot be read is an error, which gives the
// place and quotes no value. Nothing is fetched and no program is run. Input
// past one of the limits below is refused.
package documents

import (
	"fmt"
	"slices"
	"strings"

	"hawser.local/hawser/internal/object"
)

// The limits on one call.
const (
	MaxBytes     = 64 << 20 // Of all text and files together.
	MaxObjects   = 50_000
	MaxDepth     = 200      // Levels of nesting in one document.
	MaxExpansion = 16 << 20 // Bytes that YAML aliases may add.
)

// Document is an object and its origin. The object has an apiVersion, a kind
// and metadata, though not always a name.
type Document struct {
	Object object.Object
	Source Source
}

// Source is a place in the input. Its numbers count from 1, and are 0 where
// they do not apply. Empty documents are not counted.
type Source struct {
	File     string // A path, a kustomization's folder, or the name of a Text.
	Document int
	Item     int // The position in a List.
	Line     int
}

// String gives the form used in messages, such as "app.yaml, document 2, line 14".
func (s Source) String() string {
	parts := []string{s.File}
	for i, number := range []int{s.Document, s.Item, s.Line} {
		if number > 0 {
			parts = append(parts, fmt.Sprint([]string{"document ", "item ", "line "}[i], number))
		}
	}
	return strings.Join(parts, ", ")
}

// Error is input that cannot be read.
type Error struct {
	Source  Source
	Problem string
	// Absent is set for a path that does not exist or holds no object.
	Absent bool

	overLimit bool
}

func (e *Error) Error() string { return e.Source.String() + ": " + e.Problem }

func (s Source) errorf(format string, args ...any) *Error {
	return &Error{Source: s, Problem: fmt.Sprintf(format, args...)}
}

func (s Source) overLimit(format string, args ...any) *Error {
	err := s.errorf(format, args...)
	err.overLimit = true
	return err
}

func (s Source) absent(problem string) *Error {
	return &Error{Source: s, Problem: problem, Absent: true}
}

// Text is input that is not in a file. Errors call it by its Name.
type Text struct {
	Name, Content string
}

// Read returns the objects under each path, and then those in each text, in
// order. A path is a file, a kustomization, or a folder, which is searched to
// any depth for kustomizations and for .yaml, .yml and .json files that are
// not hidden. A path must hold an object; a text may be empty.
func Read(paths []string, texts ...Text) ([]Document, error) {
	r := newReader()
	for _, path := range paths {
		if err := r.addPath(path); err != nil {
			return nil, err
		}
	}
	for _, text := range texts {
		if err := r.addText(text.Name, []byte(text.Content)); err != nil {
			return nil, err
		}
	}
	documents, err := r.decode()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if !slices.ContainsFunc(r.reached[path], func(file *input) bool { return file.objects > 0 }) {
			return nil, Source{File: path}.absent("it holds no Kubernetes object. Check the path: only kustomizations and .yaml, .yml and .json files are read from a folder")
		}
	}
	return documents, nil
}

// Parse returns the objects in one text, which errors call by the given name.
func Parse(name, content string) ([]Document, error) {
	return Read(nil, Text{name, content})
}

// ParseOne is Parse for a text that must hold exactly one object.
func ParseOne(name, content string) (object.Object, error) {
	documents, err := Parse(name, content)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, Source{File: name}.errorf("it holds no Kubernetes object")
	case len(documents) > 1:
		return nil, documents[1].Source.errorf("one object is expected, but there are %d", len(documents))
	}
	return documents[0].Object, nil
}
