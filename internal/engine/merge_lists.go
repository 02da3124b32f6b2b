package engine

import (
	"slices"

	"hawser.local/hawser/internal/object"
)

func (m *merger) items(s spot, desired, live []any) merged {
	previous, _ := s.previous.([]any)
	keys := s.at.keys()
	before, found := pairAcrossStep(desired, previous, live, keys)

	taken := make([]int, len(live)) // For each live element, 1 + its index in desired.
	results := make([]merged, len(desired))
	for i, item := range desired {
		results[i] = merged{item, item}
		j := found[i]
		if j == object.Unpaired {
			continue
		}
		taken[j] = i + 1
		inner := spot{s.path.To(i), before.Of(i), item, live[j], s.at.element(live[j], keys), s.field}
		if len(keys) > 0 || equal(inner.previous, item) || inner.onlySpellsOut() {
			results[i] = m.merge(inner)
			results[i].claim = withKeys(results[i].claim, results[i].target, keys)
		}
		if keyOf(results[i].target, keys) != keyOf(live[j], keys) {
			m.noteRemoval(inner.at)
		}
	}

	// Others' elements stay behind the element that they followed.
	others := make([][]merged, len(desired)+1)
	declared := pairWithLive(previous, live, keys)
	after := 0
	for j, item := range live {
		at := s.at.element(item, keys)
		switch {
		case taken[j] > 0:
			after = taken[j]
		case declared.Left[j] == object.Unpaired:
			kept := merged{target: item}
			if at.has(isUs) {
				kept.claim = withKeys(at.ours(item), item, keys)
			}
			others[after] = append(others[after], kept)
		case !s.at.whole():
			m.noteRemoval(at)
		}
	}
	ordered := others[0]
	for i, result := range results {
		ordered = append(append(ordered, result), others[i+1]...)
	}
	return m.list(s, ordered)
}

// pairAcrossStep finds each desired element in the previous declaration, and
// its index in the live list.
func pairAcrossStep(desired, previous, live []any, keys []string) (before *object.Pairing, found []int) {
	if len(keys) > 0 {
		return pairByKeys(desired, previous, keys), pairByKeys(desired, live, keys).Right
	}
	before = object.NewPairing(desired, previous).By(equal).ByKey(object.NameOf)
	declared := pairWithLive(previous, live, nil)
	// A new element may be in the cluster already, from a write whose answer was lost.
	strangers := slices.Clone(live)
	for j, i := range declared.Left {
		if i != object.Unpaired {
			strangers[j] = nil
		}
	}
	arrived := object.NewPairing(desired, strangers).By(object.SatisfiedBy)
	found = arrived.Right
	for i, p := range before.Right {
		if p != object.Unpaired {
			found[i] = declared.Right[p]
		}
	}
	return before, found
}

func (m *merger) list(s spot, elements []merged) merged {
	target, claim := []any{}, []any{}
	for _, element := range elements {
		target = append(target, element.target)
		if element.claim != nil {
			claim = append(claim, element.claim)
		}
	}
	switch {
	case s.desired == nil && len(target) == 0:
		return merged{}
	case s.at.whole() || len(s.at.stakes) == 0:
		m.checkContest(s)
		return merged{target, target}
	case s.desired == nil && len(claim) == 0:
		return merged{target: target}
	}
	live, _ := s.live.([]any)
	m.noteEmptying(len(live), len(target))
	return merged{target, claim}
}
