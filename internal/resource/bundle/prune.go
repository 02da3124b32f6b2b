package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
)

// wantedSet holds the keys that must stay. It has each without its namespace too,
// since an object of a kind of unknown scope can be under more than one key.
type wantedSet struct {
	keys     []key
	exact    map[key]bool
	unscoped map[key]bool
}

func wanted(keys []key) *wantedSet {
	w := &wantedSet{keys: keys, exact: make(map[key]bool, len(keys)), unscoped: make(map[key]bool, len(keys))}
	for _, k := range keys {
		w.exact[k], w.unscoped[k.unscoped()] = true, true
	}
	return w
}

func (w *wantedSet) has(k key, live object.Object) bool {
	return w.exact[k] || live != nil && live.Ref().Namespace == "" && w.unscoped[k.unscoped()]
}

// departure is the fate of the recorded objects that are no longer wanted.
type departure struct {
	doomed []key
	// kept has the reason for each that stays in the cluster.
	kept map[key]string
}

// leaving decides from the objects as they were seen. It dooms only what
// carries our stamp, and nothing that would take a survivor with it.
func (l *ledger) leaving(seen sightings, want *wantedSet) departure {
	d := departure{kept: map[key]string{}}
	survivors := slices.Concat(want.keys, l.Spared)
	var holders []key
	for _, k := range sortedKeys(seen) {
		switch live := seen[k]; {
		case want.has(k, live):
		case !l.stamped(live):
			d.kept[k], survivors = "it does not carry the bundle's stamp", append(survivors, k)
		case isKept(live):
			d.kept[k], survivors = "it is annotated to be kept", append(survivors, k)
		case k.groupKind() == catalog.NamespaceKind || k.groupKind() == catalog.DefinitionKind:
			holders = append(holders, k)
		default:
			d.doomed = append(d.doomed, k)
		}
	}
	inNamespace, ofKind := map[string]key{}, map[string]key{}
	for _, k := range survivors {
		inNamespace[k.ref().Namespace], ofKind[k.groupKind()] = k, k
	}
	for _, k := range holders {
		held := inNamespace[k.ref().Name]
		if k.groupKind() == catalog.DefinitionKind {
			held = ofKind[catalog.DefinedKind(seen[k])]
		}
		if held != "" {
			d.kept[k] = "it still holds " + held.String()
		} else {
			d.doomed = append(d.doomed, k)
		}
	}
	return d
}

// prune removes what has left the input.
func (r *run) prune() error {
	gone := &ledger{memory: memory{Records: map[key]*record{}}}
	for k, record := range r.Records {
		if r.in.members[k] == nil {
			gone.Records[k] = record
		}
	}
	if len(gone.Records) == 0 {
		return nil
	}
	// The wait may have been long enough for another bundle to adopt one, or for a person to annotate it.
	seen, err := gone.survey(r.call, r.target, nil)
	if err != nil {
		return err
	}
	if err := r.remove(seen, wanted(sortedKeys(r.in.members))); err != nil {
		return err
	}
	for k := range gone.Records {
		delete(r.Records, k)
	}
	return nil
}

// remove deletes the unwanted objects in reverse order, and lets go of those that must stay.
func (r *run) remove(seen sightings, want *wantedSet) error {
	if err := r.recheckSpared(r.call, r.target); err != nil {
		return err
	}
	d := r.leaving(seen, want)
	stages := inStages(d.doomed, func(k key) object.Object { return seen[k] })
	for _, keys := range slices.Backward(stages) {
		err := each(keys, writers, func(k key) error {
			if err := r.target.Delete(r.call, r.deletionOf(seen[k])); err != nil {
				return resource.Failure("delete", k, r.target, err)
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			delete(r.Records, k)
			return nil
		})
		if err != nil {
			return r.brief(err)
		}
	}
	// Last, so that after a failure they are still on record, and protect what holds them.
	return r.release(seen, d.kept)
}

// release marks the objects that stay as free for any bundle to take.
func (r *run) release(seen sightings, kept map[key]string) error {
	var lines []string
	var ours []key
	for _, k := range sortedKeys(kept) {
		if r.Spared = append(r.Spared, k); r.stamped(seen[k]) {
			ours, lines = append(ours, k), append(lines, fmt.Sprintf("  %s, since %s", k, kept[k]))
		}
	}
	if len(ours) > 0 {
		r.warn(fmt.Sprintf("Some objects of %s stay in the cluster", titleOf(r.arguments)), append([]string{"It no longer manages these:\n"}, lines...)...)
	}
	return each(ours, writers, func(k key) error {
		live := seen[k]
		mark := stampOf(live)
		outline := live.Ref().Outline()
		change := engine.Change{Owner: owner, UID: live.UID(), Live: live, Previous: mark.on(outline), Desired: stamp{mark.name, released}.on(outline)}
		if _, err := r.target.Update(r.call, change); err != nil && !errors.Is(err, engine.ErrGone) {
			return resource.Failure("let go of", k, r.target, err)
		}
		return nil
	})
}

func (r *run) deletionOf(live object.Object) engine.Deletion {
	deletion, _ := resource.Deletion(r.arguments)
	deletion.Ref, deletion.UID = live.Ref(), live.UID()
	if kind := catalog.Lookup(deletion.Ref.APIVersion, deletion.Ref.Kind); kind != nil {
		deletion.Propagation = cmp.Or(deletion.Propagation, catalog.Propagation(kind))
	}
	return deletion
}
