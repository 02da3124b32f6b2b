package engine

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// Inherited is Authored for an object in another provider's state. That
// provider may have imported it, and then owns only what it changed since, so
// the program that wrote the most counts as an author too.
func Inherited(live object.Object, owner Owner) object.Object {
	root := rootOf(live, owner)
	if len(root.stakes) == 0 {
		return Authored(live, owner)
	}
	founder := slices.MaxFunc(root.stakes, func(a, b stake) int { return a.below.Size() - b.below.Size() })
	// A controller's rules or marks can outweigh all that an author wrote.
	if root.field("spec").has(func(m *manager) bool { return m == founder.manager }) && !slices.Contains(systemManagers, founder.name) {
		owner.Predecessors = append(slices.Clip(owner.Predecessors), founder.name)
	}
	return withoutFilledIn(Authored(live, owner), root, bodyOf(live.Ref()))
}

// withoutFilledIn drops the server-filled structs that were written empty.
// Ownership records one as a leaf, which seems to cover all that admission then put in it.
func withoutFilledIn(authored map[string]any, at place, schema *catalog.Struct) map[string]any {
	if at.whole() {
		return authored
	}
	authored = maps.Clone(authored)
	for name, v := range authored {
		field, inner := schema.ByAPI(name), at.field(name)
		switch {
		case structOf(field) == nil:
		case inner.whole():
			if field.Is(catalog.ServerFilled) && field.Shape == catalog.Single && !field.Is(catalog.Atomic) {
				delete(authored, name)
			}
		case field.Shape == catalog.Single:
			authored[name] = withoutFilledIn(object.Object(authored).Map(name), inner, field.Struct)
		default:
			items, _ := v.([]any)
			kept, keys := slices.Clone(items), inner.keys()
			for i, item := range items {
				if fields, ok := item.(map[string]any); ok {
					kept[i] = withoutFilledIn(fields, inner.element(item, keys), field.Struct)
				}
			}
			authored[name] = kept
		}
	}
	return authored
}

// Additions returns the baseline under which what people have added to an object so far is not drift.
func Additions(declared, live object.Object, owner Owner) Baseline {
	var baseline Baseline
	for _, d := range compare(declared, live, Comparison{Owner: owner, Additions: true}) {
		if d.Added && !d.untouched {
			baseline = append(baseline, d.digest)
		}
	}
	return baseline
}
