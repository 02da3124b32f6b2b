package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/fields"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

const (
	explainTime = 10 * time.Second
	shownEvents = 3
)

// explaining gives the search for a cause a short time of its own, since the
// wait's may be over. An interrupt still ends it.
func explaining(wait context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(wait), explainTime)
	stop := context.AfterFunc(wait, func() {
		if errors.Is(wait.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() { stop(); cancel() }
}

// explain adds to a verdict's reason what pods, events and logs say. Whatever
// cannot be read is left out.
func (e *Engine) explain(ctx context.Context, live object.Object, reason string, culprit *troubledPod) string {
	var events []object.Object
	if culprit == nil {
		culprit = e.likeliestCulprit(ctx, live)
	}
	if culprit != nil && culprit.pod.UID() != live.UID() {
		events = e.events(ctx, culprit.pod)
	}
	events = append(events, e.events(ctx, live)...)

	text := sentences(reason)
	if culprit != nil {
		redact.Spare("Pod " + culprit.pod.Ref().Name)
		text = sentences(reason, culprit.String())
	}
	text += section("Recent events:", notable(events, text))
	if culprit != nil && culprit.Crashed {
		text += e.logEnding(ctx, culprit)
	}
	return text
}

// firstPage returns the start of a collection, or nothing if it cannot be read.
func (e *Engine) firstPage(ctx context.Context, in object.Ref, query url.Values) []object.Object {
	resource, err := e.Resolve(ctx, in)
	if err != nil {
		return nil
	}
	query.Set("limit", "500")
	page, err := e.answer(ctx, cluster.Request{Resource: resource, Namespace: in.Namespace, Query: query})
	if err != nil {
		redact.Log().Debug("cannot list", "kind", in.Kind, "namespace", in.Namespace, "cause", err)
	}
	items := page.Items("items")
	for _, item := range items {
		item["apiVersion"], item["kind"] = in.APIVersion, in.Kind // A list leaves them out.
	}
	return items
}

// events returns the events about an object, the newest first.
func (e *Engine) events(ctx context.Context, about object.Object) []object.Object {
	// Those of a cluster-scoped object are kept in the default namespace.
	in := object.Ref{APIVersion: "v1", Kind: "Event", Namespace: cmp.Or(about.Ref().Namespace, "default")}
	events := e.firstPage(ctx, in, url.Values{"fieldSelector": {fields.OneTermEqualSelector("involvedObject.uid", about.UID()).String()}})
	seen := func(event object.Object) string {
		return cmp.Or(event.Text("series", "lastObservedTime"), event.Text("lastTimestamp"), event.Text("metadata", "creationTimestamp"))
	}
	slices.SortStableFunc(events, func(a, b object.Object) int { return cmp.Compare(seen(b), seen(a)) })
	return events
}

// notable picks the events that add something to what has been said.
func notable(events []object.Object, said string) []string {
	var lines []string
	for _, event := range events {
		// A claim's controllers say what they are waiting for in normal events.
		matters := event.Text("type") == "Warning" || event.Text("involvedObject", "kind") == "PersistentVolumeClaim"
		message := strings.TrimSpace(event.Text("message"))
		if matters && len(lines) < shownEvents && !strings.Contains(said, message) {
			lines = append(lines, event.Text("reason")+": "+message)
			said += message
		}
	}
	return lines
}

// sentences joins clauses as sentences, leaving out the empty ones.
func sentences(clauses ...string) string {
	var all []string
	for _, clause := range clauses {
		if clause = strings.TrimRight(clause, ". \n"); clause == "" {
			continue
		}
		// A field's path keeps its spelling.
		if first, _, _ := strings.Cut(clause, " "); !strings.ContainsAny(first, ".[") {
			clause = strings.ToUpper(clause[:1]) + clause[1:]
		}
		all = append(all, clause+".")
	}
	return strings.Join(all, " ")
}

// section gives a paragraph of lines that others wrote, made safe for a terminal.
func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	shown := []string{"\n\n" + title}
	for _, line := range lines {
		shown = append(shown, fmt.Sprintf("  %.500s", strings.TrimRight(printable(redact.Text(line)), " ")))
	}
	return strings.Join(shown, "\n")
}

// printable keeps others' text from steering a terminal.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}
