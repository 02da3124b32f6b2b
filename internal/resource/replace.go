package resource

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// replacement decides whether the object must make way for a new one. Fields
// are judged offline, so that an unknown connection gives the same answer.
func (p *planning) replacement(moves bool) (plan Plan, decided bool, err error) {
	causes := p.immutableChanges()
	var arguments []value.Path
	for _, cause := range causes {
		arguments = append(arguments, p.argumentOf(cause))
	}
	if moves {
		if err := p.checkImportedCluster(); err != nil {
			return Plan{}, false, err
		}
		arguments = append(arguments, value.Path{ClusterArgument})
	}
	if len(arguments) == 0 {
		return Plan{}, false, nil
	}
	// The first plan makes an update of what it cannot see: any change to a
	// manifest, a move, and a change to what holds data.
	if p.mayBeSecond() && (p.Kind() == nil || moves || catalog.HoldsData(p.ref.GroupKind())) {
		plan, err = p.exchange(arguments)
		return plan, true, err
	}
	if !moves && engine.KeepsDependents(p.previous, causes) {
		p.memory.Intent = orphan
		p.call.Warn(fmt.Sprintf("%s will be re-created", p.ref),
			"%s cannot change in place. Its pods and claims keep running, and the new %s adopts them. Existing claims keep their size and class.",
			listOf(arguments), p.ref.Kind)
	} else if !moves && p.Kind() == nil && !p.mayBeSecond() && len(engine.Renames(p.previous, p.desired)) == 0 {
		// Terraform marks no cause of a replacement inside a value of any type.
		p.call.Warn(fmt.Sprintf("%s will be replaced", p.ref), "%s cannot change in place.", listOf(arguments))
	}
	return Plan{Instance: Instance{State: p.DraftWrite(p.draft, p.prior, &p.memory)}, Replace: arguments}, true, nil
}

// immutableChanges returns the changed fields that only a new object can have.
func (p *planning) immutableChanges() []object.Path {
	if p.desired == nil {
		return nil
	}
	causes := engine.Renames(p.previous, p.desired)
	// An adopted manifest is our reading of the object. Where the user's differs,
	// that is far more likely a matter of spelling than a wish to lose the object.
	if !p.memory.Adopted || p.Kind() != nil {
		desired := p.desired
		if hidden, _ := p.Hidden(p.config); p.memory.Adopted {
			// An adopted state has the values that write-only input may only repeat.
			desired = desired.Overlay(hidden)
		} else if p.hiddenDue && engine.IsSecret(p.ref) {
			desired = desired.With(object.Path{"data"}, value.Unknown{})
		}
		causes = append(causes, engine.ImmutableChanges(p.previous, desired, p.LastSeen(p.prior))...)
	}
	if catalog.HoldsData(p.ref.GroupKind()) {
		// Its data is not staked on a value that may well turn out the same.
		causes = slices.DeleteFunc(causes, func(cause object.Path) bool { return !value.IsKnown(cause.In(p.desired)) })
	}
	return causes
}

// argumentOf returns an argument whose change Terraform can see. It ignores a
// path that is in neither the state nor the plan, or is the same in both.
func (p *planning) argumentOf(cause object.Path) value.Path {
	before, _ := p.Locate(p.prior, cause)
	after, _ := p.Locate(p.draft, cause)
	path := after
	if len(before) < len(after) {
		path = before
	}
	for len(path) > 1 && value.Equal(path.In(p.prior), path.In(p.draft)) {
		path = path[:len(path)-1]
	}
	// Terraform marks no entry of a sensitive map, only the map.
	if len(path) == 2 && p.Kind() != nil && engine.IsSecret(p.ref) {
		path = path[:1]
	}
	if revision := ChangedRevision(p.prior, p.draft); revision != "" && value.Equal(path.In(p.prior), path.In(p.draft)) {
		return value.Path{revision}
	}
	return path
}

// changesCluster reports whether `cluster` now names another cluster than the object's.
func (p *planning) changesCluster() (bool, error) {
	before, after := p.prior[ClusterArgument], p.config[ClusterArgument]
	if value.IsUnknown(after) || value.Text(before) == value.Text(after) {
		return false, nil
	}
	if p.target == nil {
		return p.call.LeavesForNewCluster(p.prior, p.config), nil
	}
	if p.refreshed {
		return false, nil
	}
	live, err := p.target.Get(p.call, p.ref)
	if err != nil {
		return false, Failure("read", p.ref, p.target, err)
	}
	if live != nil && live.UID() == p.uid {
		p.live = live
		return false, nil
	}
	return true, nil
}

// LeavesForNewCluster judges a move to a connection that is not ready. Only one
// that this run is making counts as another cluster. A context that does not
// exist may be a slip of the keyboard, and must fail before anything is deleted.
func (c *Call) LeavesForNewCluster(prior, config value.Object) bool {
	_, newErr := c.connect(config)
	_, oldErr := c.connect(prior)
	return errors.Is(newErr, cluster.ErrUnknown) && oldErr == nil
}

// exchange plans a replacement that Terraform has been told is an update.
func (p *planning) exchange(arguments []value.Path) (Plan, error) {
	planned := p.DraftNew(p.config, p.prior)
	if len(engine.Renames(p.previous, p.desired)) > 0 {
		planned = p.DraftNew(p.config, nil)
	}
	if p.missing != nil {
		p.memory.Intent = rebuild
		return planOf(planned), nil
	}
	if catalog.HoldsData(p.ref.GroupKind()) {
		return Plan{}, &Problem{
			Summary: fmt.Sprintf("%s cannot be changed in place", p.ref),
			Detail: fmt.Sprintf("The change to %s needs a new %s. An update never deletes one, since what it holds would be lost. Nothing was changed.\n\n"+
				"Undo the change, or plan again with a refresh, now that the value is known, to see the replacement.", listOf(arguments), p.ref.Kind),
			Path: arguments[0],
		}
	}
	p.memory.Intent = exchange
	p.call.Warn(fmt.Sprintf("%s is deleted and created again", p.ref), "%s cannot change in place.", listOf(arguments))
	return planOf(planned), nil
}

func listOf(arguments []value.Path) string {
	names := make([]string, len(arguments))
	for i, argument := range arguments {
		names[i] = argument.String()
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func appendNew(names []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, more))))
}
