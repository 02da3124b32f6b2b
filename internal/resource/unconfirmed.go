package resource

import (
	"fmt"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// unconfirmedUID matches no object, so until a refresh has looked, nothing of
// that name can be changed or deleted.
const unconfirmedUID = "unconfirmed"

// unconfirmed keeps in the state an object that may have been created. Left
// out, it would be an orphan, and the next create would find its name taken.
func (l Lifecycle) unconfirmed(target *Target, planned value.Object, desired object.Object, memory Memory, err *engine.UnconfirmedError) (Instance, error) {
	memory.Unconfirmed, memory.Unready = &err.Window, true
	state := l.Fill(planned, desired.With(object.Path{"metadata", "uid"}, unconfirmedUID))
	return Instance{state, memory.Private()}, &Problem{
		Summary: fmt.Sprintf("Cannot tell whether %s was created on %s", desired.Ref(), target),
		Detail: "The request was sent, but its answer was lost, and so was the check that followed.\n\n" + sentence(err.Error()) +
			"\n\nApply again when the cluster answers. The object stays in the state until then, and that run finds out.",
	}
}

// afterFailedUpdate allows that the write took effect after all. The next
// refresh would then show no change, so it must be told what is still to do.
func afterFailedUpdate(prior Instance, change engine.Change, options Options) Instance {
	memory, err := Recall(prior.Private)
	if err != nil {
		return prior
	}
	memory.Unready = memory.Unready || options.GoalOnUpdate && !options.Goal.IsZero()
	if len(change.Hidden)+len(change.WasHidden) > 0 {
		memory.Hidden, memory.Resend = change.WasHidden.Overlay(Conceal(change.Desired.Ref(), change.Hidden)), true
	}
	return Instance{prior.State, memory.Private()}
}

// warnIfDeleting explains why a plan with no changes will not keep an object.
func (c *Call) warnIfDeleting(live object.Object) {
	if readiness.Deleting(live) {
		c.Warn(fmt.Sprintf("%s is being deleted", live.Ref()),
			"Its deletion has begun, and cannot be undone. If it is still in the configuration, the first apply after it has gone creates it again.")
	}
}
