package resource

import (
	"errors"
	"fmt"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// dropped returns an error for each argument that the server's answer to a write discarded.
// Manifests are often others' work, made to suit many clusters, so there the answer stands.
func (l Lifecycle) dropped(target *Target, planned value.Object, previous, desired, answer object.Object) error {
	if l.Kind() == nil {
		return nil
	}
	var problems []error
	for _, field := range engine.Dropped(previous, desired, answer) {
		argument, _ := l.Locate(planned, field)
		problems = append(problems, &Problem{
			Summary: fmt.Sprintf("%s of %s has no effect on %s", argument, desired.Ref(), target),
			Detail: fmt.Sprintf("The cluster accepts %s and then discards it, as it does while the field's feature gate is off.\n\n"+
				"Remove the argument, turn the gate on, or upgrade the cluster.", field),
			Path: argument,
		})
	}
	return errors.Join(problems...)
}

// verify is dropped for a real write. It takes those fields out of the baseline, so that
// the next refresh shows them as drift.
func (l Lifecycle) verify(target *Target, planned value.Object, previous, desired object.Object, result *engine.Result) error {
	err := l.dropped(target, planned, previous, desired, result.Object)
	if err != nil {
		kept := desired
		for _, field := range engine.Dropped(previous, desired, result.Object) {
			kept = kept.With(field, nil)
		}
		result.Baseline = engine.Tolerate(kept, result.Object, l.Options(planned).Owner)
	}
	return err
}
