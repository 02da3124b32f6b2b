package engine

import (
	"math"
	"slices"

	"hawser.local/hawser/internal/object"
)

// appended is the index of an element that a declared list lacks.
const appended = math.MaxInt32

// Difference is one place where a live object departs from its declaration.
type Difference struct {
	// Path is the place in the declaration.
	Path object.Path
	// Live is the value in the cluster, or nil if there is none.
	Live any
	// Added is set where the declaration has nothing.
	Added bool
	// Controller names the program that now owns the declared field, if one does.
	Controller string

	digest string
	// missing is the outermost part of Path that the live object lacks.
	missing object.Path
	// untouched means that nobody else has written here since we did.
	untouched bool
}

// Comparison says what counts as drift.
type Comparison struct {
	Owner
	Baseline Baseline
	// Additions also counts the fields that a person has added.
	Additions bool
}

// Drift returns where live departs, by meaning, from a canonical declaration.
// What the server did to the last write, and what controllers add, is not drift.
func Drift(declared, live object.Object, c Comparison) []Difference {
	var drift []Difference
	for _, d := range compare(declared, live, c) {
		if slices.Contains(c.Baseline, d.digest) {
			continue
		}
		if d.missing != nil {
			d.Path = d.missing
			if n := len(drift); n > 0 && slices.Equal(drift[n-1].Path, d.Path) {
				continue
			}
		}
		drift = append(drift, d)
	}
	return drift
}

// Reflect returns the declaration changed to show the drift.
func Reflect(declared object.Object, drift []Difference) object.Object {
	for _, d := range drift {
		if d.Live != nil {
			declared = declared.With(d.Path, d.Live)
		}
	}
	// Removals go last and backwards, so that the indexes still hold.
	for _, d := range slices.Backward(drift) {
		if d.Live == nil {
			declared = declared.With(d.Path, nil)
		}
	}
	return declared
}

// Contested lists the drifted fields that now belong to a controller.
func Contested(drift []Difference) []string {
	var fields []string
	for _, d := range drift {
		if d.Controller != "" {
			fields = append(fields, d.Path.Fields())
		}
	}
	return fields
}

// named returns the object with the fields that spell the reference.
func named(o object.Object, ref object.Ref) object.Object {
	var namespace any
	if ref.Namespace != "" {
		namespace = ref.Namespace
	}
	return o.Overlay(object.Object{"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": map[string]any{"name": ref.Name}}).
		With(object.Path{"metadata", "namespace"}, namespace)
}
