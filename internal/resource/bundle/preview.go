package bundle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// A dry run costs the server as much as the write, and Terraform plans a create
// twice. So a large change is only sampled, in one round trip.
const (
	maxDryRuns = 64
	// sampledOfKind applies where there are more objects than dry runs.
	sampledOfKind = 16
)

// step is the change of one existing object.
type step struct {
	engine.Change
	// immutable are the changed fields that only a new object can have.
	immutable []object.Path
}

func stepTo(desired, live object.Object, baseline engine.Baseline) step {
	forced := owner
	forced.Force = true
	previous := engine.Recollect(desired, live, owner)
	return step{
		Change:    engine.Change{Owner: forced, UID: live.UID(), Previous: previous, Desired: desired, Live: live, Baseline: baseline},
		immutable: engine.ImmutableChanges(previous, desired, live),
	}
}

// preview is what the cluster can tell of a plan.
type preview struct {
	*planning
	mu sync.Mutex
	// lines describe what happens to existing objects.
	lines  map[key]string
	doubts []*resource.Problem
}

func (p *planning) preview() error {
	if p.target == nil || p.second {
		return nil
	}
	v := &preview{planning: p, lines: map[key]string{}}
	var due []key
	planned := value.Block(p.state["objects"])
	for _, k := range sortedKeys(p.in.members) {
		digest := planned[string(k)]
		if planned == nil {
			digest = p.in.digest(p.in.members[k], p.Salt)
		}
		if r := p.Records[k]; r == nil || r.shown != digest {
			due = append(due, k)
		}
	}
	checked := v.sample(due)
	err := each(due, readers, func(k key) error {
		if p.Records[k] != nil && p.seen[k] != nil && !readiness.Deleting(p.seen[k]) {
			return v.update(k, checked[k])
		}
		return v.create(k, checked[k])
	})
	if p.in.complete {
		err = errors.Join(err, v.prune())
	}
	v.report()
	return err
}

// sample chooses the objects to dry-run, from each kind in turn.
func (v *preview) sample(due []key) map[key]bool {
	isNew := func(k key) bool { return v.in.members[k] != nil && v.Records[k] == nil }
	// A definition is slow to check, and its objects cannot be until it is written.
	skipped := map[string]bool{catalog.DefinitionKind: true}
	for _, k := range due {
		if k.groupKind() == catalog.DefinitionKind {
			skipped[catalog.DefinedKind(v.in.object(k))] = true
		}
	}
	turn, counts := map[key]int{}, map[string]int{}
	for _, k := range due {
		m := v.in.members[k]
		if m.known && m.origin != writeOnly && !skipped[k.groupKind()] && !isNew(key(catalog.NamespaceKind+"/"+k.ref().Namespace)) {
			turn[k] = counts[k.groupKind()]
			counts[k.groupKind()]++
		}
	}
	keys := sortedKeys(turn)
	slices.SortStableFunc(keys, func(a, b key) int { return turn[a] - turn[b] })
	chosen := map[key]bool{}
	for _, k := range keys[:min(len(keys), maxDryRuns)] {
		chosen[k] = len(keys) <= maxDryRuns || turn[k] < sampledOfKind
	}
	return chosen
}

func (v *preview) desired(k key) object.Object {
	return stamp{titleOf(v.config), v.instance}.on(v.in.object(k))
}

func (v *preview) create(k key, check bool) error {
	var forecast engine.Forecast
	if check {
		forecast = v.target.CheckCreate(v.call, engine.Creation{Owner: owner, Desired: v.desired(k)})
	} else if k.groupKind() == catalog.DefinitionKind {
		// An error is the apply's to report.
		if live, _ := v.target.Get(v.call, v.in.object(k).Ref()); live != nil {
			forecast.Doubt = &engine.ExistsError{Live: live}
		}
	}
	if exists, ok := errors.AsType[*engine.ExistsError](forecast.Doubt); ok {
		mark := stampOf(exists.Live)
		switch {
		case mark.instance != "" && (mark.instance == v.instance || v.prior == nil && mark.name == titleOf(v.config)):
			forecast.Doubt = nil
		case mark.instance == released || v.config["adopt"] == true:
			forecast.Doubt = nil
			v.say(k, "  ~ %s exists, and is adopted", k)
		}
	}
	return v.heed(k, forecast)
}

func (v *preview) update(k key, check bool) error {
	m, live := v.in.members[k], v.seen[k]
	if !m.known || m.origin == writeOnly {
		v.say(k, "  ~ %s: its fields are not known until the apply", k)
		return nil
	}
	s := stepTo(v.desired(k), live, v.Records[k].Baseline)
	var forecast engine.Forecast
	if check {
		forecast = v.target.CheckUpdate(v.call, s.Change, func() object.Object { return s.Desired })
	}
	if len(s.immutable) == 0 {
		paths := append(drifted(s.Desired, live, s.Baseline), engine.Removals(s.Previous, s.Desired)...)
		if len(paths) > 0 {
			v.say(k, "  ~ %s: %s", k, listOf(paths))
		} else {
			v.say(k, "  ~ %s: the cluster has these values already", k)
		}
		return v.heed(k, forecast)
	}
	if refusal := refuseRecreation(k, s); refusal == nil {
		v.say(k, "-/+ %s is deleted and created again, since %s cannot change", k, listOf(s.immutable))
	} else if forecast.Doubt != nil {
		return refusal
	} else {
		v.say(k, "  ! %s: %s cannot change, and it is never re-created", k, listOf(s.immutable))
	}
	forecast.Doubt = nil
	return v.heed(k, forecast)
}

func (v *preview) prune() error {
	leaving := v.leaving(v.seen, wanted(sortedKeys(v.in.members)))
	for k, reason := range leaving.kept {
		v.say(k, "    %s stays in the cluster, since %s", k, reason)
	}
	for _, k := range leaving.doomed {
		if catalog.HoldsData(k.groupKind()) {
			v.say(k, "  - %s is deleted, with all that it holds", k)
		}
	}
	return refuseRenames(leaving.doomed, v.additions(sortedKeys(v.in.members)))
}

func (v *preview) say(k key, format string, args ...any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.lines[k] = fmt.Sprintf(format, args...)
}

func (v *preview) heed(k key, forecast engine.Forecast) error {
	m := v.in.members[k]
	if forecast.Invalid != nil {
		return explain("apply", m, v.target, forecast.Invalid)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.call.ServerWarnings(m.object.Ref(), forecast.Warnings)
	if forecast.Doubt != nil && len(v.doubts) < maxFailures {
		v.doubts = append(v.doubts, resource.Doubt(k, v.target, explain("apply", m, v.target, forecast.Doubt)))
	}
	return nil
}

func (v *preview) report() {
	v.call.Warnings = append(v.call.Warnings, v.doubts...)
	if len(v.lines) == 0 {
		return
	}
	var text strings.Builder
	for _, k := range sortedKeys(v.lines) {
		// Terraform does not wrap an indented line.
		text.WriteString("\n  " + v.lines[k])
	}
	v.call.Warn(fmt.Sprintf("Changes to existing objects of %s", titleOf(v.config)), "On %s:\n%s", v.target, text.String())
}
