// Package readiness decides whether an object is ready, still progressing or
// failed, and says why. It looks at the object alone and does no I/O.
//
// A status or condition from an older generation never counts, an object has
// failed only when more waiting is not expected to help, and no reason quotes
// a Secret's values.
package readiness

import (
	"fmt"
	"strconv"
	"strings"

	"hawser.local/hawser/internal/object"
)

// State is how far an object has come.
type State uint8

// The states.
const (
	Progressing State = iota
	Ready
	Failed
)

func (s State) String() string {
	return [...]string{"progressing", "ready", "failed"}[s]
}

// Verdict is a state and, unless it is Ready, the reason for it: a clause such
// as "1 of 3 new pods are ready".
type Verdict struct {
	State  State
	Reason string
}

var ready = Verdict{State: Ready}

func progressing(format string, args ...any) Verdict {
	return Verdict{Progressing, fmt.Sprintf(format, args...)}
}

func failed(format string, args ...any) Verdict {
	return Verdict{Failed, fmt.Sprintf(format, args...)}
}

// Of judges an object by its kind's own rule.
func Of(o object.Object) Verdict {
	return Goal{Ready: true}.Judge(o)
}

// Deleting reports whether the object's deletion has begun.
func Deleting(o object.Object) bool {
	return o.Text("metadata", "deletionTimestamp") != ""
}

// outdated reports whether a part of o, its status or one condition, says that
// it describes an older generation.
func outdated(o, part object.Object) bool {
	generation, _ := o.Int("metadata", "generation")
	observed, ok := part.Int("observedGeneration")
	if !ok {
		// Argo Rollouts, for one, writes the number as a string.
		var err error
		if observed, err = strconv.ParseInt(part.Text("observedGeneration"), 10, 64); err != nil {
			return false
		}
	}
	return observed < generation
}

func unobserved(o object.Object) Verdict {
	generation, _ := o.Int("metadata", "generation")
	return progressing("its controller has not yet seen generation %d", generation)
}

// condition returns the status condition of the given type, or nil.
func condition(o object.Object, conditionType string) object.Object {
	for _, c := range o.Items("status", "conditions") {
		if c.Text("type") == conditionType {
			return c
		}
	}
	return nil
}

func holds(c object.Object) bool { return c.Text("status") == "True" }

// detail returns the reason and message of a condition or container state, in
// a form that can follow a clause.
func detail(c object.Object) string {
	parts := []string{""}
	for _, part := range []string{c.Text("reason"), c.Text("message")} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

// count returns a number in the status, where zero is left out.
func count(o object.Object, name string) int64 {
	n, _ := o.Int("status", name)
	return n
}
