package engine

import (
	"slices"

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
	return Authored(live, owner)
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
