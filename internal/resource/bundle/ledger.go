package bundle

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// memoryVersion is the format of a bundle's private state. Every later release must read it.
const memoryVersion = 1

// The values of `status`.
const (
	applied    = "applied"
	unfinished = "unfinished"
)

// memory is a bundle's private state. Terraform withholds it from the delete of
// a failed create, so that must work from the public state alone.
type memory struct {
	Version   int                   `json:"v"`
	Cluster   *resource.Whereabouts `json:"at,omitempty"`
	Refreshed resource.Refresh      `json:"r,omitempty"`
	// Salt keys the digests that a reader of a plan must not test guesses against.
	Salt    string          `json:"salt,omitempty"`
	Records map[key]*record `json:"objects,omitempty"`
	// Spared are objects that were let go, or taken. Their namespaces and definitions stay while they do.
	Spared []key `json:"spared,omitempty"`
	// Successor is set by the plan of a create, for the delete that may come with it.
	Successor *successor `json:"next,omitempty"`
}

// record is what is known of an object that the bundle owns, or may have made.
type record struct {
	// shown is its value in `objects`: a digest, and perhaps a note in brackets.
	shown      string
	APIVersion string          `json:"api,omitempty"`
	UID        string          `json:"uid,omitempty"`
	Baseline   engine.Baseline `json:"baseline,omitempty"`
	// Unready is set from a write until a wait for it succeeds.
	Unready bool `json:"unready,omitempty"`
	// Fleeting marks a Job that the cluster removes once it has run.
	Fleeting bool `json:"fleeting,omitempty"`
}

func (r *record) digest() string {
	digest, _, _ := strings.Cut(r.shown, " ")
	return digest
}

// note makes the value differ from any plan's, so that the next apply writes the object.
func (r *record) note(text string) { r.shown = r.digest() + " (" + text + ")" }

// ranAndWent reports whether an object's absence is no more than its TTL at work.
func (r *record) ranAndWent() bool { return r.Fleeting && !r.Unready }

// ledger is a bundle's public and private state together.
type ledger struct {
	memory
	instance string
}

func openLedger(from resource.Instance) (*ledger, error) {
	l := &ledger{instance: value.Text(from.State["instance"])}
	if len(from.Private) > 0 {
		if err := json.Unmarshal(from.Private, &l.memory); err != nil && l.Version <= memoryVersion {
			return nil, fmt.Errorf("reading the bundle's private state: %w", err)
		}
	}
	if l.Version > memoryVersion {
		return nil, resource.TooNew(l.Version, memoryVersion)
	}
	if from.State == nil {
		return l, nil
	}
	remembered := l.Records
	l.Records = map[key]*record{}
	for name, shown := range value.TextMap(from.State["objects"]) {
		r := remembered[key(name)]
		if r == nil {
			r = &record{}
		}
		r.shown, l.Records[key(name)] = shown, r
	}
	return l, nil
}

func (m memory) private() []byte {
	m.Version = memoryVersion
	return resource.EncodePrivate(m)
}

// close returns the instance that has the ledger's objects under the given arguments.
func (l *ledger) close(arguments value.Object, status any) resource.Instance {
	objects := make(value.Object, len(l.Records))
	for k, r := range l.Records {
		objects[string(k)] = r.shown
	}
	state := maps.Clone(arguments)
	state["objects"], state["instance"], state["status"] = objects, l.instance, status
	return resource.Instance{State: state, Private: l.private()}
}

func (l *ledger) ref(k key) object.Ref {
	ref := k.ref()
	if r := l.Records[k]; r != nil && r.APIVersion != "" {
		ref.APIVersion = r.APIVersion
	}
	return ref
}

// stamped reports whether an object carries this instance's stamp. No other is ever deleted.
func (l *ledger) stamped(live object.Object) bool {
	return live != nil && l.instance != "" && stampOf(live).instance == l.instance
}

// owns also accepts the very object that we wrote if its stamp has been wiped, which a write repairs.
func (l *ledger) owns(k key, live object.Object) bool {
	r := l.Records[k]
	return l.stamped(live) || live != nil && r != nil && r.UID == live.UID() && stampOf(live).instance == ""
}

func (l *ledger) unready() bool {
	for _, r := range l.Records {
		if r.Unready {
			return true
		}
	}
	return false
}

// digest returns a member's value in `objects`, which may be unknown.
//
// Only what Terraform treats as public, a file that is no Secret, gets a digest
// without the salt. That one is known before the bundle exists, and so a file
// that changes after any plan fails its apply.
func (in *input) digest(m *member, salt string) any {
	var content any = m.object
	if m.origin == writeOnly {
		content = []any{keyOf(m.object.Ref()), in.revision}
	}
	if m.origin == fromFile && !engine.IsSecret(m.object.Ref()) {
		salt = ""
	} else if salt == "" {
		return value.Unknown{}
	}
	if !m.known || value.IsUnknown(in.name) || m.origin == writeOnly && value.IsUnknown(in.revision) {
		return value.Unknown{}
	}
	sum := hmac.New(sha256.New, []byte(salt))
	if err := json.NewEncoder(sum).Encode([]any{in.name, content}); err != nil {
		panic(err) // The readers admit only JSON values.
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// digests returns the value of `objects` that the input leads to.
func (in *input) digests(salt string) value.Object {
	objects := make(value.Object, len(in.members))
	for k, m := range in.members {
		objects[string(k)] = in.digest(m, salt)
	}
	return objects
}

// seal stands in for the digests of the files' Secrets, which a new bundle has
// no salt for. It has none either, so it must not be printed.
func (in *input) seal() any {
	secrets := value.Object{}
	for k, m := range in.members {
		if m.origin == fromFile && engine.IsSecret(m.object.Ref()) {
			secrets[string(k)] = in.digest(m, "seal")
		}
	}
	switch {
	case !in.complete || !value.IsKnown(secrets):
		return value.Unknown{}
	case len(secrets) == 0:
		return nil
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, secrets)))
}
