package bundle

import (
	"fmt"
	"slices"
	"strings"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
)

// pathsShown bounds the fields that are named for one object.
const pathsShown = 8

// Read implements resource.Managed.
func (b *bundle) Read(call *resource.Call, current resource.Instance) (resource.Instance, error) {
	l, err := openLedger(current)
	if err != nil {
		return current, err
	}
	state := current.State
	l.Successor = nil
	target, err := call.Revisit(state, &resource.Memory{Cluster: l.Cluster})
	if target == nil {
		l.Refreshed = resource.Blind
		return l.close(state, state["status"]), err
	}
	call, cancel := call.WithinTimeout(state, resource.Reading)
	defer cancel()

	// The input is parsed while the cluster answers. If it cannot be read the
	// plan says so, and a destroy does without it.
	var in *input
	var parsing failures
	parsed := make(chan struct{})
	go func() {
		defer close(parsed)
		parsing.try(func() error { in, _ = b.read(call, state); return nil })
	}()
	seen, err := l.survey(call, target, nil)
	if <-parsed; err != nil {
		return current, err
	}
	rebuilt, err := l.guard(call, target, titleOf(state), seen, false)
	if err != nil {
		return current, err
	}
	l.locate(call, target, seen)
	hadAny, wasUnready := len(l.Records) > 0, l.unready()
	if l.forgetLost(seen, rebuilt); hadAny && len(l.Records) == 0 && len(l.Spared) == 0 {
		return resource.Instance{}, nil
	}
	if err := l.recheckSpared(call, target); err != nil {
		return current, err
	}
	for k, r := range l.Records {
		if live := seen[k]; live != nil {
			l.refresh(r, live, in, k)
		}
	}
	status := state["status"]
	if wasUnready && !l.unready() {
		status = applied
	}
	l.Refreshed = resource.Sighted
	b.refreshes.Store(l.instance, seen)
	return l.close(state, status), parsing.err()
}

func (l *ledger) refresh(r *record, live object.Object, in *input, k key) {
	r.UID = live.UID()
	r.Unready = r.Unready && goal.Judge(live).State != readiness.Ready
	switch {
	case readiness.Deleting(live) && !r.ranAndWent():
		r.note("being deleted")
	case !l.stamped(live):
		r.note("its stamp was removed")
	case in == nil || in.members[k] == nil || in.digest(in.members[k], l.Salt) != r.digest():
		// What was declared is not at hand. Where it has changed, the apply writes the object anyway.
	case live.Text("apiVersion") == in.object(k).Text("apiVersion"):
		r.shown = r.digest()
		declared := stamp{title(fmt.Sprint(in.name)), l.instance}.on(in.object(k))
		if paths := drifted(declared, live, r.Baseline); len(paths) > 0 {
			r.note("drifted: " + listOf(paths))
		}
	}
}

// drifted returns where a live object departs from a declaration. Nobody can
// put ignore_changes on a vendor's file, so an autoscaler's count is no drift.
func drifted(declared, live object.Object, baseline engine.Baseline) []object.Path {
	var paths []object.Path
	for _, d := range engine.Drift(declared, live, engine.Comparison{Owner: owner, Baseline: baseline}) {
		if _, isElement := d.Path[len(d.Path)-1].(int); isElement && d.Added {
			d.Path = d.Path[:len(d.Path)-1]
		}
		if d.Controller == "" || !engine.IsScale(d.Path) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

func listOf(paths []object.Path) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = path.String()
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > pathsShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:pathsShown], ", "), len(names)-pathsShown)
	}
	return strings.Join(names, ", ")
}
