package readiness

import (
	"cmp"
	"slices"
	"strings"

	"hawser.local/hawser/internal/object"
)

// Goal is what a wait asks of an object. All its parts must hold at once. The
// zero Goal asks only that the object exists.
type Goal struct {
	// Ready asks for the kind's own rule, such as a finished rollout.
	Ready bool
	// Lenient spares Ready what may have no controller, for a wait that nobody
	// asked for: an Ingress, and an object that stays Unclaimed for a while.
	Lenient bool
	// Phases lists the values of status.phase to accept.
	Phases     []string
	Conditions []Condition
	Fields     []FieldMatch
}

// Condition asks for a status condition. An empty Status means "True".
type Condition struct {
	Type, Status string
}

// IsZero reports whether the goal asks for nothing but existence.
func (g Goal) IsZero() bool {
	return !g.Ready && !g.isParticular()
}

func (g Goal) isParticular() bool { return len(g.Phases)+len(g.Conditions)+len(g.Fields) > 0 }

// Shortfall says that an object did not meet the goal, as in "Deployment shop/web did not roll out".
func (g Goal) Shortfall(ref object.Ref) string {
	if text := rules[ref.GroupKind()].shortfall; text != "" && !g.isParticular() {
		return ref.String() + " " + text
	}
	return ref.String() + " did not become ready"
}

// Judge says whether the object meets the goal.
func (g Goal) Judge(o object.Object) Verdict {
	if g.IsZero() {
		return ready
	}
	verdict := g.firstUnmet(o)
	end, ended := ending(o)
	switch {
	case ended && verdict.State == Progressing && end.State == Failed:
		return end
	case ended:
		// The outcome of a run stands, even if the object is being cleared away.
		return verdict
	case Deleting(o):
		return failed("it is being deleted")
	}
	return verdict
}

func (g Goal) firstUnmet(o object.Object) Verdict {
	if outdated(o, o.Map("status")) {
		return unobserved(o)
	}
	var verdicts []Verdict
	if own := ruleFor(o); g.Ready && (!g.Lenient || !own.optional) {
		verdicts = append(verdicts, own.judge(o))
	}
	if len(g.Phases) > 0 {
		verdicts = append(verdicts, inPhase(o, g.Phases...))
	}
	for _, c := range g.Conditions {
		verdicts = append(verdicts, c.judge(o))
	}
	for _, f := range g.Fields {
		verdicts = append(verdicts, f.judge(o))
	}
	for _, verdict := range verdicts {
		if verdict.State != Ready {
			return verdict
		}
	}
	return ready
}

// ending returns the outcome of a Job or Pod that has stopped for good.
func ending(o object.Object) (verdict Verdict, ended bool) {
	switch o.Ref().GroupKind() {
	case "Job.batch":
		if holds(condition(o, "Complete")) || holds(condition(o, "Failed")) {
			return job(o), true
		}
	case "Pod":
		if phase := o.Text("status", "phase"); phase == "Succeeded" || phase == "Failed" {
			return pod(o), true
		}
	}
	return Verdict{}, false
}

func (want Condition) judge(o object.Object) Verdict {
	status := cmp.Or(want.Status, "True")
	c := condition(o, want.Type)
	switch {
	case c == nil:
		return progressing("it has no condition %s yet", want.Type)
	case outdated(o, c):
		return progressing("condition %s is from an older generation", want.Type)
	case !strings.EqualFold(c.Text("status"), status):
		return progressing("condition %s is %s%s", want.Type, c.Text("status"), detail(c))
	}
	return ready
}

// podPhasesPassed lists the phases that a pod has been through. They count as
// reached, or the result would depend on how quickly we looked.
var podPhasesPassed = map[string][]string{
	"Running":   {"Pending"},
	"Succeeded": {"Pending", "Running"},
}

func inPhase(o object.Object, accepted ...string) Verdict {
	phase := o.Text("status", "phase")
	isAccepted := func(phase string) bool { return slices.Contains(accepted, phase) }
	isPod := o.Ref().GroupKind() == "Pod"
	wanted := strings.Join(accepted, " or ")
	switch {
	case isAccepted(phase), isPod && slices.ContainsFunc(podPhasesPassed[phase], isAccepted):
		return ready
	case phase == "":
		return progressing("it has no phase yet")
	case isPod && phase == "Succeeded":
		return failed("it ended in phase Succeeded, not %s", wanted)
	}
	return progressing("its phase is %s, not %s", phase, wanted)
}
