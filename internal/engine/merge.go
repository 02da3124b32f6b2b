package engine

import (
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// merger carries the step from one declaration to the next over to the live
// object. Its invariant: what the step leaves unchanged stays as the cluster
// has it, whoever owns it and whatever defaults it holds.
type merger struct {
	// contested are the fields that may not be taken from a controller.
	contested []string
	conflicts []Conflict
	// beyondApply is set when server-side apply cannot give the target: it
	// removes only fields that we alone own.
	beyondApply bool
	// ownerless is set for an object that does not record who wrote what.
	ownerless bool
}

// spot is one position in all three objects.
type spot struct {
	path                    object.Path
	previous, desired, live any
	at                      place
	field                   *catalog.Field
}

// merged is a value after the write, and the part of it that we then own.
type merged struct {
	target, claim any
}

// sharedMaps hold entries of many authors, so they are only ever emptied key by key.
var sharedMaps = []string{"metadata", "labels", "annotations", "data", "binaryData"}

func (m *merger) merge(s spot) merged {
	if equal(s.previous, s.desired) {
		return merged{s.live, s.at.ours(s.live)}
	}
	if s.live == nil {
		return merged{s.desired, s.desired}
	}
	if (s.at.whole() || isScalar(s.live)) && s.onlySpellsOut() {
		return merged{s.live, s.live}
	}
	switch live := s.live.(type) {
	case map[string]any:
		desired, isMap := s.desired.(map[string]any)
		if isMap && !s.at.whole() || s.desired == nil && s.isShared() {
			return m.fields(s, desired, live)
		}
	case []any:
		desired, isList := s.desired.([]any)
		if isList && m.displacesDefault(s) {
			break
		}
		if isList && holdsObjects(desired) || (isList || s.desired == nil) && !s.at.whole() {
			return m.items(s, desired, live)
		}
	}
	m.checkContest(s)
	if s.desired == nil {
		m.noteRemoval(s.at)
	}
	return merged{s.desired, s.desired}
}

// onlySpellsOut reports whether the step declares what the cluster has already, and drops nothing.
func (s spot) onlySpellsOut() bool {
	return equal(s.desired, s.live) ||
		s.desired != nil && object.SatisfiedBy(s.desired, s.live) && (s.previous == nil || object.SatisfiedBy(s.previous, s.desired))
}

// displacesDefault reports whether a list is declared for the first time, over
// one that nobody else wrote: the server's default, or our own in another API version.
func (m *merger) displacesDefault(s spot) bool {
	return s.previous == nil && !m.ownerless && (len(s.at.stakes) == 0 || s.at.whole() && !s.at.has(isNotUs))
}

// isShared reports whether a map that we no longer declare holds others' entries.
func (s spot) isShared() bool {
	if s.at.whole() {
		return false
	}
	if name, _ := s.path[len(s.path)-1].(string); slices.Contains(sharedMaps, name) {
		return true
	}
	previous, _ := s.previous.(map[string]any)
	return s.at.has(func(m *manager) bool {
		for name := range previous {
			if s.at.field(name).has(func(other *manager) bool { return other == m }) {
				return false
			}
		}
		return m.role != us
	})
}

func (m *merger) fields(s spot, desired, live map[string]any) merged {
	previous, _ := s.previous.(map[string]any)
	target, claim := map[string]any{}, map[string]any{}
	seen := map[string]bool{}
	for _, side := range []map[string]any{live, desired} {
		for name := range side {
			if seen[name] {
				continue
			}
			seen[name] = true
			inner := spot{s.path.To(name), previous[name], desired[name], live[name], s.at.field(name), structOf(s.field).ByAPI(name)}
			if inner.desired == nil && outlived(structOf(s.field), name, previous, desired) {
				inner.previous = inner.live
			}
			result := m.merge(inner)
			// Before 1.34 a template has a null creationTimestamp. Dropping it would look like a change.
			if _, stored := live[name]; result.target != nil || stored && inner.live == nil {
				target[name] = result.target
			}
			if result.claim != nil {
				claim[name] = result.claim
			}
		}
	}
	if desired == nil && len(target) == 0 {
		m.noteRemoval(s.at)
		return merged{}
	}
	m.noteEmptying(len(live), len(target))
	return merged{target, claim}
}

// noteEmptying avoids a fault of apply: a map or list that it empties becomes
// null, which a custom resource's schema refuses.
func (m *merger) noteEmptying(before, after int) {
	m.beyondApply = m.beyondApply || before > 0 && after == 0
}

// outlived reports whether this step takes the ground from under a field that
// the server filled in. It keeps a defaulted rollingUpdate when the strategy
// changes, and then refuses the object for having it. And it restores a removed
// serviceAccountName from that field's alias.
func outlived(schema *catalog.Struct, name string, previous, desired map[string]any) bool {
	if schema == nil {
		return false
	}
	return slices.ContainsFunc(schema.Fields, func(field catalog.Field) bool {
		if field.Alias == name {
			return previous[field.API] != nil && desired[field.API] == nil
		}
		if field.API != name || field.OnlyWhen == nil {
			return false
		}
		now := desired[field.OnlyWhen.Sibling]
		return now != nil && now != field.OnlyWhen.Value && !equal(now, previous[field.OnlyWhen.Sibling])
	})
}

func (m *merger) noteRemoval(at place) {
	if len(at.stakes) != 1 || !at.stakes[0].applies {
		m.beyondApply = true
	}
}

func (m *merger) checkContest(s spot) {
	by := s.at.owner(isController)
	fields := s.path.Fields()
	contested := slices.ContainsFunc(m.contested, func(other string) bool { return object.Within(other, fields) })
	if by != nil && contested && !equal(s.desired, s.live) {
		m.conflicts = append(m.conflicts, Conflict{Path: s.path, Controller: by.name})
	}
}
