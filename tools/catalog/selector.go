package main

import (
	"slices"
	"strings"
)

// step is one field on the way from an object to a place in it.
type step struct {
	owners []string // The names of the struct that holds the field.
	field  string
}

// place is where a field stands, and what it holds.
type place struct {
	steps []step
	holds []string // The names of its struct, if it holds one.
	// inline is set for a struct that has no field of its own: the object
	// itself, or one that is embedded.
	inline bool
}

func (p place) String() string {
	if len(p.steps) == 0 {
		return strings.Join(p.holds, ", ")
	}
	names := []string{p.steps[0].owners[0]}
	for _, s := range p.steps {
		names = append(names, s.field)
	}
	return strings.Join(names, ".")
}

// selector picks places. The comment on exceptions gives its forms.
type selector struct {
	owner  string
	fields []string
}

func parseSelector(text string) selector {
	parts := strings.Split(text, ".")
	return selector{owner: parts[0], fields: parts[1:]}
}

func (s selector) matches(at place) bool {
	owns := func(st step) bool { return slices.Contains(st.owners, s.owner) }
	switch start := len(at.steps) - len(s.fields); {
	case len(s.fields) == 0:
		return slices.Contains(at.holds, s.owner)
	case at.inline || start < 0:
		return false
	case s.fields[0] == "*":
		return slices.ContainsFunc(at.steps, owns)
	default:
		return owns(at.steps[start]) &&
			slices.EqualFunc(at.steps[start:], s.fields, func(st step, field string) bool { return st.field == field })
	}
}

// expand multiplies out braces as a shell does: "a.{b,c}" is "a.b" and "a.c".
func expand(pattern string) []string {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var all []string
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, expand(before+choice+after)...)
	}
	return all
}
