package bundle

import (
	"fmt"
	"sync"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
)

// sightings are the live objects that have the names of a bundle's, whoever owns them.
type sightings map[key]object.Object

// survey reads the recorded objects, in the API version that the input has for them if it is given.
func (l *ledger) survey(call *resource.Call, target *resource.Target, in *input) (sightings, error) {
	var mu sync.Mutex
	seen := make(sightings, len(l.Records))
	err := each(sortedKeys(l.Records), readers, func(k key) error {
		ref := l.ref(k)
		if in != nil && in.members[k] != nil {
			ref = in.object(k).Ref()
		}
		live, err := target.Read(call, ref)
		if err != nil {
			return resource.Failure("read", ref, target, err)
		}
		if live != nil {
			mu.Lock()
			defer mu.Unlock()
			seen[k] = live
		}
		return nil
	})
	if err != nil {
		// Reads fail for one cause, which ten messages would only bury.
		return nil, resource.Problems(err)[0]
	}
	return seen, nil
}

// proves reports whether one of the objects is the very one that was recorded.
// A stamp alone would not do, since a backup can take it to another cluster.
func (l *ledger) proves(seen sightings) bool {
	for k, live := range seen {
		if l.Records[k].UID == live.UID() {
			return true
		}
	}
	return false
}

// guard refuses the wrong cluster, and reports whether this is a new one that stands for the old.
func (l *ledger) guard(call *resource.Call, target *resource.Target, what fmt.Stringer, seen sightings, replacing bool) (rebuilt bool, err error) {
	if l.Cluster == nil || len(l.Records) == 0 || l.proves(seen) {
		return false, nil
	}
	return target.Guard(call, resource.Absence{What: what, Namespace: l.home(), Was: l.Cluster, Namesake: len(seen) > 0, Replacing: replacing})
}

// locate records the cluster that the objects are in.
func (l *ledger) locate(call *resource.Call, target *resource.Target, seen sightings) {
	if !l.proves(seen) {
		l.Cluster = nil
	}
	l.Cluster = target.Record(call, l.Cluster, l.home())
}

// home is the namespace that identifies the cluster for an account that cannot read kube-system.
func (l *ledger) home() string {
	home := ""
	for k := range l.Records {
		if namespace := k.ref().Namespace; namespace != "" && (home == "" || namespace < home) {
			home = namespace
		}
	}
	return home
}

// forgetLost drops the records of objects that are gone, or are no longer ours.
func (l *ledger) forgetLost(seen sightings, rebuilt bool) {
	for k, r := range l.Records {
		switch live := seen[k]; {
		case l.owns(k, live), live == nil && !rebuilt && r.ranAndWent():
		case live != nil && !rebuilt:
			l.Spared = append(l.Spared, k)
			fallthrough
		default:
			delete(l.Records, k)
		}
	}
}

// recheckSpared forgets the spared objects that are gone, or are ours again.
func (l *ledger) recheckSpared(call *resource.Call, target *resource.Target) error {
	if len(l.Spared) == 0 {
		return nil
	}
	spared := &ledger{memory: memory{Records: map[key]*record{}}}
	for _, k := range l.additions(l.Spared) {
		spared.Records[k] = &record{}
	}
	still, err := spared.survey(call, target, nil)
	if err == nil {
		l.Spared = sortedKeys(still)
	}
	return err
}
