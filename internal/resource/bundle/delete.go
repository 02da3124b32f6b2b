package bundle

import (
	"hawser.local/hawser/internal/resource"
)

// Delete implements resource.Managed. It reads no input. In a replacement it
// spares what the successor wants, so that the retry of a failed create resumes.
func (b *bundle) Delete(call *resource.Call, prior resource.Instance) error {
	if _, keep := resource.Deletion(prior.State); keep {
		return nil
	}
	l, err := openLedger(prior)
	if err != nil {
		return err
	}
	target, err := call.Return(prior.State, resource.Memory{Cluster: l.Cluster})
	if err != nil {
		return err
	}
	call, cancel := call.WithinTimeout(prior.State, resource.Deleting)
	defer cancel()

	r := &run{call: call, target: target, arguments: prior.State, ledger: l}
	next, name := l.Successor, titleOf(prior.State)
	followed, err := next.follows(call, prior.State, target)
	if err != nil {
		return err
	}
	if followed && next.Name != "" {
		name = next.Name
	}
	seat := b.sit(target, name)
	defer seat.Unlock()

	if r.seen, err = l.survey(call, target, nil); err != nil {
		return err
	}
	if _, err := l.guard(call, target, titleOf(prior.State), r.seen, l.Refreshed == resource.Blind); err != nil {
		return err
	}
	switch {
	case seat.occupant != nil:
		// The successor came first, and what it wants is its own by now.
		return r.remove(r.seen, seat.occupant)
	case !followed:
		return r.remove(r.seen, wanted(nil))
	}
	if next.Keys != nil {
		want := wanted(next.Keys)
		if err := refuseRenames(l.leaving(r.seen, want).doomed, l.additions(next.Keys)); err != nil {
			return err
		}
		if err := r.remove(r.seen, want); err != nil {
			return err
		}
	}
	seat.bequeath(l)
	return nil
}
