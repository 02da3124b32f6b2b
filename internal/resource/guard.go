package resource

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"hawser.local/hawser/internal/object"
)

// acceptVariable lists the identities of clusters that the user vouches for.
const acceptVariable = "KUBE_ACCEPT_CLUSTER"

// Whereabouts records which cluster an object was in.
type Whereabouts struct {
	// ID is the uid of kube-system. An account that may not read it gets NamespaceID instead, if it may read that.
	ID          string `json:"id,omitempty"`
	NamespaceID string `json:"ns,omitempty"`
	URL         string `json:"url"`
	Context     string `json:"context,omitempty"`
	CA          string `json:"ca,omitempty"`
}

func (w *Whereabouts) identity() string {
	return cmp.Or(w.ID, w.NamespaceID, "ca-"+w.CA)
}

func (w *Whereabouts) String() string {
	if w == nil {
		return "a cluster that the state does not record"
	}
	if w.Context == "" {
		return fmt.Sprintf("%s (identity %s)", w.URL, w.identity())
	}
	return fmt.Sprintf("%s (context %q, identity %s)", w.URL, w.Context, w.identity())
}

// differsFrom reports whether the two are different clusters. A CA can be
// rotated and a namespace re-created, so neither proves it alone.
func (w *Whereabouts) differsFrom(other *Whereabouts) bool {
	if w.ID != "" && other.ID != "" {
		return w.ID != other.ID
	}
	return w.CA != other.CA && (w.NamespaceID == "" || w.NamespaceID != other.NamespaceID)
}

// Reaches reports whether the target has the address that was recorded.
func (t *Target) Reaches(was *Whereabouts) bool {
	endpoint := t.Client().Endpoint()
	return was != nil && was.URL == endpoint.URL && was.Context == endpoint.Context && was.CA == endpoint.CADigest
}

// Whereabouts identifies the cluster, for an object in the given namespace.
// Beside an error it returns the address alone.
func (t *Target) Whereabouts(ctx context.Context, namespace string) (*Whereabouts, error) {
	endpoint := t.Client().Endpoint()
	here := &Whereabouts{URL: endpoint.URL, Context: endpoint.Context, CA: endpoint.CADigest}
	var err error
	if here.ID, err = t.Client().Identity(ctx); err == nil && here.ID == "" && namespace != "" {
		here.NamespaceID = t.namespaceID(ctx, namespace)
	}
	return here, err
}

func (t *Target) namespaceID(ctx context.Context, name string) string {
	lookUp, _ := t.namespaces.LoadOrStore(name, sync.OnceValue(func() string {
		// An account that may not read its namespace has only the CA to go by.
		namespace, _ := t.Get(ctx, object.Ref{APIVersion: "v1", Kind: "Namespace", Name: name})
		return namespace.UID()
	}))
	return lookUp.(func() string)() //nolint:forcetypeassert // Only these are stored.
}

// Record returns the whereabouts of an object that was just found here by its uid.
func (t *Target) Record(ctx context.Context, was *Whereabouts, namespace string) *Whereabouts {
	if t.Reaches(was) {
		return was
	}
	// The object proves the cluster, so a failure to name it can wait for the next run.
	here, err := t.Whereabouts(ctx, namespace)
	if err != nil && was != nil {
		return was
	}
	return here
}

// Absence is an object of the state that a cluster does not have.
type Absence struct {
	// What names the object in messages.
	What      fmt.Stringer
	Namespace string
	Was       *Whereabouts
	// Namesake is set when another object has its name.
	Namesake bool
	// Replacing is set when this run may have made a new cluster.
	Replacing bool
}

// Guard decides what an absence means. It returns an error if this is the
// wrong cluster, and otherwise whether it is a new one that stands for the old.
func (t *Target) Guard(call *Call, a Absence) (rebuilt bool, err error) {
	if a.Was == nil && !a.Namesake {
		return false, nil
	}
	here, err := t.Whereabouts(call, a.Namespace)
	if err != nil {
		return false, Failure("identify the cluster of", a.What, t, err)
	}
	if a.Was != nil && !a.Was.differsFrom(here) {
		return false, nil
	}
	if slices.Contains(strings.Split(os.Getenv(acceptVariable), ","), here.identity()) {
		return true, nil
	}
	switch {
	case a.Was == nil || a.Was.Context != here.Context:
	case a.Replacing:
		return true, nil
	case !a.Namesake && a.Was.URL == here.URL:
		call.WarnOnce("The cluster was rebuilt",
			fmt.Sprintf("The state's objects were in %s, and that address now leads to %s. They will be created there.", a.Was, here))
		return true, nil
	}
	return false, wrongCluster(a, here)
}

func wrongCluster(a Absence, here *Whereabouts) error {
	found := "It has no such object."
	if a.Namesake {
		found = "It has another object of that name, which Hawser will not change or delete."
	}
	return &Problem{
		Summary: fmt.Sprintf("%s belongs to a different cluster", a.What),
		Detail: fmt.Sprintf("It was created in %s.\nThe provider now leads to %s.\n%s\n\n"+
			"Point the provider back at the first cluster. If this one does replace it, run again with %s=%s",
			a.Was, here, found, acceptVariable, here.identity()),
	}
}
