package cluster

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
)

// Fleet is the provider block's own connection and the named ones. Each is
// set up at its first use, and none waits for another.
type Fleet struct {
	base            Settings
	baseErr         error
	clusters        map[string]Settings
	clustersUnknown bool
	podDir          string

	connections sync.Map // Name to *connection.
}

// NewFleet does no I/O. clustersUnknown says that even the names in clusters
// are not known yet.
func NewFleet(base Settings, clusters map[string]Settings, clustersUnknown bool) *Fleet {
	f := &Fleet{clusters: clusters, clustersUnknown: clustersUnknown, podDir: "/var/run/secrets/kubernetes.io/serviceaccount"}
	f.base, f.baseErr = base.withEnvironment()
	return f
}

// connection is a client, and the state of the files that it was made from.
type connection struct {
	mu     sync.Mutex
	client *Client
	files  []os.FileInfo
}

// Client returns the client for a name: "" is the provider block's own
// connection, and any other name is an entry of clusters, or else a context of
// the provider's kubeconfig. It sends no request, and returns the same Client
// until a kubeconfig file changes.
func (f *Fleet) Client(name string) (*Client, error) {
	settings, err := f.settings(name)
	if err != nil {
		return nil, err
	}
	stored, _ := f.connections.LoadOrStore(name, &connection{})
	conn := stored.(*connection)
	conn.mu.Lock()
	defer conn.mu.Unlock()

	files := statAll(settings.kubeconfigFiles())
	if conn.client != nil && slices.EqualFunc(files, conn.files, unchanged) {
		return conn.client, nil
	}
	client, err := f.connect(name, settings)
	if err != nil {
		return nil, f.explain(name, err)
	}
	conn.client, conn.files = client, files
	return client, nil
}

// Names returns the name of each connection that the provider spells out, its own first.
func (f *Fleet) Names() []string {
	return append([]string{""}, slices.Sorted(maps.Keys(f.clusters))...)
}

func (f *Fleet) settings(name string) (Settings, error) {
	entry, listed := f.clusters[name]
	switch {
	case name != "" && (f.clustersUnknown || entry.Unknown):
		return Settings{}, ErrUnknown
	case name != "" && listed:
		return entry, nil
	case f.base.Unknown:
		return Settings{}, ErrUnknown
	case name == "" || f.baseErr != nil:
		return f.base, f.baseErr
	}

	// The block's host and credentials belong to its own cluster, and must not
	// follow a context to another one.
	context := Settings{Kubeconfig: f.base.Kubeconfig, ConfigPaths: f.base.kubeconfigFiles(), ProxyURL: f.base.ProxyURL}
	if !context.namesKubeconfig() {
		return Settings{}, fmt.Errorf("there is no cluster %q: %s, and it has no kubeconfig in which to look for a context", name, f.entries())
	}
	context.ConfigContext = name
	return context, nil
}

func (f *Fleet) connect(name string, settings Settings) (*Client, error) {
	podDir := ""
	if name == "" {
		podDir = f.podDir
	}
	found, err := settings.findTarget(name, podDir)
	if err != nil {
		return nil, err
	}
	return newClient(name, found, settings.cloudLogin())
}

// explain adds what only the fleet knows: the other names.
func (f *Fleet) explain(name string, err error) error {
	_, listed := f.clusters[name]
	missing, isMissing := errors.AsType[*MissingError](err)
	switch {
	case isMissing && name == "":
		missing.Clusters = slices.Sorted(maps.Keys(f.clusters))
		return err
	case isMissing || name == "":
		return err
	case listed || len(f.clusters) == 0:
		return fmt.Errorf("cluster %q: %w", name, err)
	}
	return fmt.Errorf("cluster %q: %s, and %w", name, f.entries(), err)
}

func (f *Fleet) entries() string {
	if len(f.clusters) == 0 {
		return "the provider has no clusters argument"
	}
	return "the provider's clusters are " + quotedList(slices.Sorted(maps.Keys(f.clusters)))
}

func statAll(paths []string) []os.FileInfo {
	files := make([]os.FileInfo, len(paths))
	for i, path := range paths {
		files[i], _ = os.Stat(path) // Nil if absent; loading reports the cause.
	}
	return files
}

func unchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
