package bundle

import (
	"crypto/rand"
	"strings"
	"sync"

	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// successor is what the plan of a create tells the delete of the instance that it replaces.
type successor struct {
	// Name is empty while it is unknown.
	Name title `json:"name,omitempty"`
	// Cluster is nil while it is unknown.
	Cluster *string `json:"cluster,omitempty"`
	// Keys is nil while the input is unknown, and then everything is spared.
	Keys []key `json:"keys"`
}

func successorOf(config value.Object, in *input) *successor {
	next := &successor{Name: titleOf(config)}
	if name := config[resource.ClusterArgument]; !value.IsUnknown(name) {
		next.Cluster = new(value.Text(name))
	}
	if in.complete {
		next.Keys = append([]key{}, sortedKeys(in.members)...)
	}
	return next
}

// follows reports whether the successor comes to the cluster that its predecessor is in.
func (s *successor) follows(call *resource.Call, prior value.Object, here *resource.Target) (bool, error) {
	if s == nil || s.Cluster == nil || *s.Cluster == value.Text(prior[resource.ClusterArgument]) {
		return s != nil, nil
	}
	there, err := call.TryConnect(value.Object{resource.ClusterArgument: *s.Cluster})
	if there == nil {
		return false, err
	}
	var ids [2]string
	for i, target := range []*resource.Target{here, there} {
		mark, err := target.Client().Identity(call)
		if err != nil {
			return false, resource.Failure("identify the cluster of", titleOf(prior), target, err)
		}
		ids[i] = mark.UID
	}
	if ids[0] == "" || ids[1] == "" {
		return here.Client().Endpoint().URL == there.Client().Endpoint().URL, nil
	}
	return ids[0] == ids[1], nil
}

// seat is where the create and the delete of one name in one cluster meet, if
// they are in one run. Its lock keeps one from deleting what the other adopts.
type seat struct {
	sync.Mutex
	// bequest is what a delete spared. The create takes it over before its first
	// write, so that it is in the state again whatever happens next.
	bequest *ledger
	// occupant is what a create wants.
	occupant *wantedSet
}

type seatKey struct {
	target *resource.Target
	name   title
}

// sit returns the seat, locked.
func (b *bundle) sit(target *resource.Target, name title) *seat {
	stored, _ := b.seats.LoadOrStore(seatKey{target, name}, &seat{})
	s := stored.(*seat)
	s.Lock()
	return s
}

func (s *seat) bequeath(l *ledger) {
	for _, r := range l.Records {
		r.note("inherited")
	}
	s.bequest = &ledger{instance: l.instance, memory: memory{Records: l.Records, Spared: l.Spared}}
}

// inherit returns the ledger that a create starts with.
func (s *seat) inherit() *ledger {
	l := s.bequest
	if s.bequest = nil; l == nil {
		return &ledger{instance: strings.ToLower(rand.Text()[:12]), memory: memory{Records: map[key]*record{}}}
	}
	return l
}
