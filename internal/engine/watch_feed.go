package engine

import (
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

// feedMemory bounds how many objects a feed remembers for those who join it.
const feedMemory = 2000

// feeds holds the open watches, one for each kind and namespace.
type feeds struct {
	mu   sync.Mutex // Guards the feeds' own fields too.
	open map[feedKey]*feed
}

type feedKey struct {
	resource  cluster.Resource
	namespace string
	name      string // Set where the watch must not be shared.
}

// feed is one watch, resumed when it is cut. Its invariant: latest holds the
// last event of every object that has changed after the version since.
type feed struct {
	since  string
	latest map[string]cluster.Event // By uid.
	seats  map[string][]*seat       // By uid.
	stop   context.CancelFunc
	ended  chan struct{}
}

// seat is one follower's place at a feed.
type seat struct {
	events chan cluster.Event // Holds the latest only.
	ended  <-chan struct{}
	// late is set if the object may have changed before the feed began.
	late  bool
	leave func()
}

// join subscribes to the changes of one object after the given state.
func (all *feeds) join(client *cluster.Client, resource cluster.Resource, from object.Object) *seat {
	ref, uid, version := from.Ref(), from.UID(), from.ResourceVersion()
	key := feedKey{resource: resource, namespace: ref.Namespace}
	if IsSecret(ref) {
		key.name = ref.Name // The others are not ours to download.
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	f := all.open[key]
	if f == nil {
		f = all.start(client, key, version)
	}
	order, err := resourceversion.CompareResourceVersion(version, f.since)
	s := &seat{events: make(chan cluster.Event, 1), ended: f.ended, late: order < 0 || err != nil}
	s.leave = func() { all.leave(key, f, uid, s) }
	if event, ok := f.latest[uid]; ok {
		s.events <- event
		s.late = false
	}
	f.seats[uid] = append(f.seats[uid], s)
	return s
}

func (all *feeds) start(client *cluster.Client, key feedKey, version string) *feed {
	// The feed outlives the wait that opens it, and ends with the last to leave.
	ctx, stop := context.WithCancel(context.Background())
	f := &feed{since: version, latest: map[string]cluster.Event{}, seats: map[string][]*seat{}, stop: stop, ended: make(chan struct{})}
	if all.open == nil {
		all.open = map[feedKey]*feed{}
	}
	all.open[key] = f
	go func() {
		err := all.run(ctx, client, key, f, version)
		redact.Log().Debug("watch ended", "kind", key.resource.Kind, "namespace", key.namespace, "cause", err)
		all.mu.Lock()
		defer all.mu.Unlock()
		all.retire(key, f)
		close(f.ended)
	}()
	return f
}

func (all *feeds) leave(key feedKey, f *feed, uid string, leaving *seat) {
	all.mu.Lock()
	defer all.mu.Unlock()
	f.seats[uid] = slices.DeleteFunc(f.seats[uid], func(s *seat) bool { return s == leaving })
	if len(f.seats[uid]) == 0 {
		delete(f.seats, uid)
	}
	if len(f.seats) == 0 {
		all.retire(key, f)
	}
}

func (all *feeds) retire(key feedKey, f *feed) {
	f.stop()
	if all.open[key] == f {
		delete(all.open, key)
	}
}

// run watches until it cannot go on from where it was: the version has
// expired, the watch is refused, or it is cut again and again with nothing said.
func (all *feeds) run(ctx context.Context, client *cluster.Client, key feedKey, f *feed, version string) error {
	for fruitless := 0; fruitless < 3; fruitless++ {
		stream, err := client.Watch(ctx, cluster.Request{
			Resource: key.resource, Namespace: key.namespace, Name: key.name,
			Query: url.Values{"resourceVersion": {version}, "allowWatchBookmarks": {"true"}},
		})
		if err != nil {
			return err
		}
		event, err := stream.Next()
		for ; err == nil; event, err = stream.Next() {
			version, fruitless = event.Object.ResourceVersion(), -1
			if event.Type != "BOOKMARK" {
				all.deliver(f, event)
			}
		}
		stream.Close()
		if !errors.Is(err, io.EOF) || !cluster.Sleep(ctx, firstPoll/2) {
			return err
		}
	}
	return io.EOF
}

func (all *feeds) deliver(f *feed, event cluster.Event) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(f.latest) >= feedMemory {
		clear(f.latest)
		f.since = event.Object.ResourceVersion()
	}
	uid := event.Object.UID()
	f.latest[uid] = event
	for _, s := range f.seats[uid] {
		select {
		case <-s.events:
		default:
		}
		s.events <- event
	}
}
