package engine

import (
	"crypto/ecdh"
	"crypto/hpke"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// A patch that finds a field set by an earlier one cannot know the original:
// that is in the other's state. This is so under create_before_destroy, and
// when a resource is renamed. So it leaves a note on the object. When the
// earlier patch goes, it keeps the field as it is and adds the original to the
// note, encrypted, since it may be a Secret's and annotations are not secret.

const (
	notePrefix  = "hawser.local/"
	noteVersion = 1
	// largestBequest leaves room under the 256 kB that all annotations may take.
	largestBequest = 96 << 10
)

// heirNote is the value of the annotation notePrefix + the patch's ID.
type heirNote struct {
	Version int `json:"v"`
	// Rank orders the patches of one object. One without a note has rank 0.
	Rank      int    `json:"rank"`
	Manager   string `json:"manager"`
	PublicKey []byte `json:"key"`
	// Fields has the digests of the routes that the patch shares.
	Fields []string `json:"fields"`
	// Bequests are each a sealed list of overwrites.
	Bequests [][]byte `json:"bequests,omitempty"`
}

func noteKEM() hpke.KEM { return hpke.DHKEM(ecdh.X25519()) }

func noteRoute(id string) route {
	return route{{Field: "metadata"}, {Field: "annotations"}, {Field: notePrefix + id}}
}

func (r *revision) readNotes() {
	r.notes = map[string]*heirNote{}
	for name, text := range r.live.Map("metadata", "annotations") {
		id, found := strings.CutPrefix(name, notePrefix)
		var note heirNote
		if found && strings.HasPrefix(id, patchPrefix) && json.Unmarshal([]byte(scalarText(text)), &note) == nil && note.Version == noteVersion {
			r.notes[id] = &note
		}
	}
}

func (r *revision) writeNote(id string, note *heirNote) {
	text, _ := json.Marshal(note) // Every field is plain JSON.
	noteRoute(id).set(r.target, string(text))
}

// inherit takes the originals that earlier patches have left in our note.
// One that does not open was not written by a patch, and is passed over.
func (r *revision) inherit() {
	note := r.notes[r.undo.ID]
	key, err := noteKEM().NewPrivateKey(r.undo.Key)
	if note == nil || err != nil {
		return
	}
	for _, sealed := range note.Bequests {
		var left []overwrite
		text, err := hpke.Open(key, hpke.HKDFSHA256(), hpke.AES256GCM(), []byte(r.undo.UID), sealed)
		if err != nil || kjson.Unmarshal(text, &left) != nil {
			continue
		}
		written := r.undo.byRoute()
		var made []overwrite
		for _, w := range slices.DeleteFunc(left, overwrite.leadsNowhere) {
			if ours := written[w.Route.id()]; ours != nil {
				ours.Was, ours.From = w.Was, w.From
			} else if w.Made {
				made = append(made, w)
			}
		}
		r.undo.Fields = append(r.undo.Fields, made...)
	}
}

// heirOf returns the ID of the next patch that has set the place, or "".
func (r *revision) heirOf(at route) (heir string) {
	rank := 0
	if own := r.notes[r.undo.ID]; own != nil {
		rank = own.Rank
	}
	for id, note := range r.notes {
		if note.Rank > rank && (heir == "" || note.Rank < r.notes[heir].Rank) && slices.Contains(note.Fields, valueDigest(at.id())) {
			heir = id
		}
	}
	return heir
}

// bequeath leaves to later patches the dropped places that they have set too,
// with what was made to hold those. It returns the ids of all such routes.
func (r *revision) bequeath() map[string]bool {
	written, left := r.undo.byRoute(), map[string]bool{}
	bequests := map[string][]overwrite{}
	for _, w := range r.dropped {
		heir := r.heirOf(w.Route)
		for at := w.Route; heir != "" && len(at) > 0; at = at.parent() {
			if outer := written[at.id()]; outer != nil {
				bequests[heir], left[at.id()] = append(bequests[heir], *outer), true
			}
		}
	}
	for _, heir := range slices.Sorted(maps.Keys(bequests)) {
		note := r.notes[heir]
		sealed, err := sealBequest(note.PublicKey, r.undo.UID, bequests[heir])
		if err != nil || len(sealed) > largestBequest {
			r.warnings = append(r.warnings, "The values that this patch overwrote could not be passed on to the patch "+heir+
				", which sets the same fields. Destroying that one will not restore them.")
			continue
		}
		note.Bequests = append(note.Bequests, sealed)
		r.writeNote(heir, note)
		r.beyondApply = true
	}
	return left
}

func sealBequest(publicKey []byte, uid string, left []overwrite) ([]byte, error) {
	key, err := noteKEM().NewPublicKey(publicKey)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(left)
	if err != nil {
		return nil, err
	}
	return hpke.Seal(key, hpke.HKDFSHA256(), hpke.AES256GCM(), []byte(uid), text)
}

// leaveNote writes our own note, or removes it if we follow no other patch.
func (r *revision) leaveNote() error {
	note, at := &heirNote{Version: noteVersion, Rank: 1, Manager: r.owner.Manager}, noteRoute(r.undo.ID)
	for _, w := range r.kept {
		if w.Follows {
			note.Fields = append(note.Fields, valueDigest(w.Route.id()))
		}
	}
	if len(note.Fields) == 0 {
		r.beyondApply = r.beyondApply || at.in(r.target) != nil
		at.set(r.target, nil)
		return nil
	}
	for _, other := range r.notes {
		note.Rank = max(note.Rank, other.Rank+1)
	}
	if own := r.notes[r.undo.ID]; own != nil {
		note.Rank = own.Rank
	}
	key, err := noteKEM().NewPrivateKey(r.undo.Key)
	if err != nil {
		if key, err = noteKEM().GenerateKey(); err != nil {
			return err
		}
		if r.undo.Key, err = key.Bytes(); err != nil {
			return err
		}
	}
	note.PublicKey = key.PublicKey().Bytes()
	r.writeNote(r.undo.ID, note)
	r.edits = append(r.edits, edit{route: at, value: at.in(r.target)})
	return nil
}
