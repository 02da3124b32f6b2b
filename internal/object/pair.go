package object

import (
	"reflect"
	"slices"
)

// Unpaired marks an element that has no counterpart.
const Unpaired = -1

// Pairing records which element of one list stands for which of another.
type Pairing struct {
	left, right []any
	// Right gives the counterpart of each left element, and Left the reverse.
	Right, Left []int
}

// NewPairing starts with nothing paired. Each rule that is then applied pairs
// only what is left, in order, so that duplicates pair up one to one.
func NewPairing(left, right []any) *Pairing {
	unpaired := func(n int) []int {
		indexes := make([]int, n)
		for i := range indexes {
			indexes[i] = Unpaired
		}
		return indexes
	}
	return &Pairing{left: left, right: right, Right: unpaired(len(left)), Left: unpaired(len(right))}
}

// ByKey pairs elements with the same key. Those whose key is "" stay unpaired.
func (p *Pairing) ByKey(key func(item any) string) *Pairing {
	free := map[string][]int{}
	for j, item := range p.right {
		if p.Left[j] != Unpaired {
			continue
		}
		if k := key(item); k != "" {
			free[k] = append(free[k], j)
		}
	}
	for i, item := range p.left {
		if p.Right[i] != Unpaired {
			continue
		}
		if k := key(item); len(free[k]) > 0 {
			p.Right[i], p.Left[free[k][0]], free[k] = free[k][0], i, free[k][1:]
		}
	}
	return p
}

// By pairs each left element with the first free right one that matches it.
func (p *Pairing) By(matches func(left, right any) bool) *Pairing {
	for i, item := range p.left {
		for j := 0; p.Right[i] == Unpaired && j < len(p.right); j++ {
			if p.Left[j] == Unpaired && matches(item, p.right[j]) {
				p.Right[i], p.Left[j] = j, i
			}
		}
	}
	return p
}

// InPlace pairs the elements that match at the same position.
func (p *Pairing) InPlace(matches func(left, right any) bool) *Pairing {
	for i := range min(len(p.left), len(p.right)) {
		if p.Right[i] == Unpaired && p.Left[i] == Unpaired && matches(p.left[i], p.right[i]) {
			p.Right[i], p.Left[i] = i, i
		}
	}
	return p
}

// InOrder pairs whatever is left.
func (p *Pairing) InOrder() *Pairing { return p.By(func(_, _ any) bool { return true }) }

// Of returns the counterpart of the i-th left element, or nil.
func (p *Pairing) Of(i int) any {
	if i == Unpaired || p.Right[i] == Unpaired {
		return nil
	}
	return p.right[p.Right[i]]
}

// SatisfiedBy reports whether live has every declared value, just as declared.
func SatisfiedBy(declared, live any) bool {
	switch declared := declared.(type) {
	case map[string]any:
		fields, ok := live.(map[string]any)
		for name, v := range declared {
			if !SatisfiedBy(v, fields[name]) {
				return false
			}
		}
		return ok
	case []any:
		items, _ := live.([]any)
		return slices.EqualFunc(declared, items, SatisfiedBy)
	}
	return reflect.DeepEqual(declared, live)
}
