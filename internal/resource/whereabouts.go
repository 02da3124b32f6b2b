package resource

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"hawser.local/hawser/internal/cluster"
)

// Whereabouts records which cluster an object was in.
type Whereabouts struct {
	// ID is the uid of kube-system. The state keeps only its start.
	ID string
	// Confined is set if the account may not read kube-system. Later runs then
	// ask for NamespaceID, the uid of the object's namespace, in its place.
	Confined         bool
	NamespaceID      string
	URL, Context, CA string
	// LostAt is when a refresh first found the connection unknown, in Unix seconds, until the object is seen again.
	LostAt int64
}

// stored lists the fields in the order of format 1.
func (w *Whereabouts) stored() *[7]any {
	return &[...]any{&w.URL, &w.ID, &w.CA, &w.Context, &w.LostAt, &w.Confined, &w.NamespaceID}
}

// MarshalJSON writes a list, less the zeros at its end.
func (w *Whereabouts) MarshalJSON() ([]byte, error) {
	brief := *w
	brief.ID = w.shortID()
	fields := brief.stored()[:]
	for len(fields) > 0 && reflect.ValueOf(fields[len(fields)-1]).Elem().IsZero() {
		fields = fields[:len(fields)-1]
	}
	return json.Marshal(fields)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (w *Whereabouts) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, w.stored()) }

// shortID has 48 of the uid's random bits.
func (w *Whereabouts) shortID() string { return fmt.Sprintf("%.13s", w.ID) }

// successionWindow is how soon after a plan a cluster must appear to count as that plan's work.
const successionWindow = 24 * time.Hour

// identity is what KUBE_ACCEPT_CLUSTER takes.
func (w *Whereabouts) identity() string {
	if w.ID != "" {
		return w.ID
	}
	return fmt.Sprintf("at-%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", w.URL, w.Context, w.CA)))
}

func (w *Whereabouts) String() string {
	if w.Context == "" {
		return fmt.Sprintf("%s (identity %s)", w.URL, w.identity())
	}
	return fmt.Sprintf("%s (context %q, identity %s)", w.URL, w.Context, w.identity())
}

func (w *Whereabouts) hasAddress(other *Whereabouts) bool {
	return w.URL == other.URL && w.Context == other.Context && w.CA == other.CA
}

// differsFrom is asked only of a cluster that lacks the object. Where no uid
// settles it, any change of address counts: the clusters behind one gateway
// share its CA, and may share its URL.
func (w *Whereabouts) differsFrom(other *Whereabouts) bool {
	if w.ID != "" && other.ID != "" {
		return w.shortID() != other.shortID()
	}
	return (w.NamespaceID == "" || w.NamespaceID != other.NamespaceID) && !w.hasAddress(other)
}

// isSucceededBy reports whether a cluster of that age was made by the run that lost sight of this one.
func (w *Whereabouts) isSucceededBy(born time.Time) bool {
	age := born.Sub(time.Unix(w.LostAt, 0))
	return w.LostAt != 0 && age > -time.Second && age < successionWindow
}

// mayBeSucceededBy is the weaker test for a plan that was saved for long, and
// for a cluster whose age cannot be read.
func (w *Whereabouts) mayBeSucceededBy(born time.Time) bool {
	lost := time.Unix(w.LostAt, 0)
	if born.IsZero() {
		return isRecent(lost)
	}
	return w.LostAt != 0 && born.After(lost) && isRecent(born)
}

func isRecent(moment time.Time) bool { return time.Since(moment) < successionWindow }

// lose notes that the connection is unknown. The time of a run that just failed
// stands, or the cluster that it made would seem too old to its retry.
func (w *Whereabouts) lose() {
	if w != nil && !isRecent(time.Unix(w.LostAt, 0)) {
		w.LostAt = time.Now().Unix()
	}
}

func (t *Target) address() *Whereabouts {
	endpoint := t.Client().Endpoint()
	return &Whereabouts{URL: endpoint.URL, Context: endpoint.Context, CA: endpoint.CADigest}
}

// Reaches reports whether the target has the address that was recorded.
func (t *Target) Reaches(was *Whereabouts) bool { return was != nil && was.hasAddress(t.address()) }

// identify names the cluster in one request, which all its objects share, and
// says when it was made, if that can be told. Beside an error it returns the address.
func (t *Target) identify(ctx context.Context, was *Whereabouts, namespace string) (here *Whereabouts, born time.Time, err error) {
	here = t.address()
	var mark cluster.Landmark
	if was == nil || !was.Confined {
		mark, err = t.Client().Identity(ctx)
		here.ID, here.Confined = mark.UID, err == nil && mark.UID == ""
		return here, mark.Born, err
	}
	if namespace != "" {
		mark, err = t.Client().Landmark(ctx, namespace)
	}
	here.Confined, here.NamespaceID = true, mark.UID
	return here, mark.Born, err
}

// Record returns the whereabouts of an object that was just found here by its uid.
func (t *Target) Record(ctx context.Context, was *Whereabouts, namespace string) *Whereabouts {
	if was != nil && (was.ID != "" || was.NamespaceID != "") {
		here := t.address()
		here.ID, here.Confined, here.NamespaceID = was.ID, was.Confined, was.NamespaceID
		return here
	}
	// The object proves the cluster, so a failure to name it can wait for the next run.
	here, _, _ := t.identify(ctx, was, namespace)
	return here
}
