package engine

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	"hawser.local/hawser/internal/object"
)

// Baseline records how the server answered a write differently from what was
// declared: it omitted a zero, or admission rewrote or added something. Such a
// difference is not drift for as long as both its sides stay as they are.
// Each is kept as a short digest, so that the record is small and holds no value.
type Baseline []string

// digest is stored in state: it must give the same result in every release.
// fmt prints maps in key order.
func digest(path object.Path, declared, live any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%v\x00%v", path.Fields(), declared, live))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// baselineAfter returns the baseline of a write. Drift that was there before
// it, and that it did not repair, is still drift.
func baselineAfter(declared, result object.Object, owner Owner, unrepaired []Difference) Baseline {
	return baselineOf(declared, result, owner, func(d Difference) bool {
		return !slices.ContainsFunc(unrepaired, func(old Difference) bool { return old.digest == d.digest })
	})
}

// InferBaseline rebuilds the baseline of an object that another provider
// wrote: where nobody has written since, the server made the difference.
func InferBaseline(declared, live object.Object, owner Owner) Baseline {
	return baselineOf(declared, live, owner, func(d Difference) bool { return d.untouched })
}

// Tolerate returns the baseline under which a live object has no drift as it stands.
func Tolerate(declared, live object.Object, owner Owner) Baseline {
	return baselineOf(declared, live, owner, func(Difference) bool { return true })
}

func baselineOf(declared, live object.Object, owner Owner, accept func(Difference) bool) Baseline {
	var baseline Baseline
	for _, d := range compare(declared, live, Comparison{Owner: owner}) {
		if accept(d) {
			baseline = append(baseline, d.digest)
		}
	}
	slices.Sort(baseline)
	return slices.Compact(baseline)
}
