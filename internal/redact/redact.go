// Package redact is the one layer that keeps secrets out of logs, errors and
// warnings. A value given to Add is removed from all later Text and Log output
// of this process, in every spelling that a server or a library gives it.
package redact

import (
	"strings"
	"sync"
)

// Mask stands where a secret was.
const Mask = "(sensitive)"

var known registry

// Add registers secrets. It only remembers them: the work is left to Text,
// which most runs never call.
func Add(values ...string) { known.add(values) }

// Spare registers a phrase that is public, such as "StatefulSet db/postgres".
// To mask a secret that happens to be a part of it would give the secret away.
func Spare(phrase string) { known.spare(phrase) }

// Text returns text with every registered secret replaced by Mask.
func Text(text string) string { return known.mask(text) }

type registry struct {
	mu       sync.Mutex
	seen     map[string]bool
	pending  []string            // Not yet in byPrefix.
	byPrefix map[string][]string // Spellings by their first shortest bytes.
	spared   map[string]bool
}

func (r *registry) spare(phrase string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spared == nil {
		r.spared = map[string]bool{}
	}
	r.spared[phrase] = true
}

// isSpared reports whether a part of the text lies inside a public phrase.
func (r *registry) isSpared(text string, from, to int) bool {
	for phrase := range r.spared {
		if len(phrase) >= to-from && strings.Contains(text[max(0, to-len(phrase)):min(len(text), from+len(phrase))], phrase) {
			return true
		}
	}
	return false
}

func (r *registry) add(values []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.seen == nil {
		r.seen, r.byPrefix = map[string]bool{}, map[string][]string{}
	}
	for _, value := range values {
		if !r.seen[value] {
			r.seen[value] = true
			r.pending = append(r.pending, value)
		}
	}
}

func (r *registry) mask(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.index()

	var out strings.Builder
	done := 0 // Everything before this offset is copied or masked.
	for at := 0; at+shortest <= len(text); at++ {
		end := r.longestMatch(text, at)
		if end <= done || r.isSpared(text, at, end) {
			continue
		}
		// A secret that overlaps the previous one extends its mask.
		if at >= done {
			out.WriteString(text[done:at])
			out.WriteString(Mask)
		}
		done = end
	}
	return out.String() + text[done:]
}

func (r *registry) index() {
	for _, value := range r.pending {
		for _, spelling := range spellings(value) {
			prefix := spelling[:shortest]
			r.byPrefix[prefix] = append(r.byPrefix[prefix], spelling)
		}
	}
	r.pending = nil
}

// longestMatch returns where the longest secret that starts at the offset ends, or 0.
func (r *registry) longestMatch(text string, at int) (end int) {
	for _, spelling := range r.byPrefix[text[at:at+shortest]] {
		to := at + len(spelling)
		if to <= end || !strings.HasPrefix(text[at:], spelling) {
			continue
		}
		if len(spelling) >= distinctive || !insideWord(text, at) && !insideWord(text, to) {
			end = to
		}
	}
	return end
}

func insideWord(text string, at int) bool {
	if at >= 2 && text[at-2] == '\\' {
		return false // The letter before belongs to an escape, such as \n.
	}
	return at > 0 && at < len(text) && alphanumeric(text[at-1]) && alphanumeric(text[at])
}

func alphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
