package resource

import (
	"regexp"
	"slices"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// Read implements Managed.
func (l Lifecycle) Read(call *Call, current Instance) (Instance, error) {
	state := current.State
	memory, err := l.recallForRead(current)
	if err != nil {
		return current, err
	}
	memory.Intent = ""
	target, err := call.Revisit(state, &memory)
	if target == nil {
		return Instance{state, memory.Private()}, err
	}
	options := l.options(state, memory)
	call, cancel := call.Within(options.timeout(state, Reading))
	defer cancel()

	ref, uid := l.Holds(state)
	if ref.Name == "" {
		return current, &Problem{
			Summary: "The state does not name its object",
			Detail:  "hashicorp/kubernetes leaves it so between an import and the first apply. Remove the resource with `state rm`, and import it again.",
		}
	}
	live, err := call.readAfterImport(target, ref, uid)
	if err != nil {
		return current, Failure("read", ref, target, err)
	}
	if window := memory.Unconfirmed; window != nil {
		if !window.Made(live, options.Owner.Manager) {
			return Instance{}, nil
		}
		uid, memory.Unconfirmed = live.UID(), nil
	}
	if live == nil || uid != "" && live.UID() != uid {
		rebuilt, err := target.Guard(call, Absence{What: ref, Namespace: ref.Namespace, Was: memory.Cluster, Namesake: live != nil && !options.Provided})
		switch {
		case err != nil:
			return current, err
		case live == nil && !rebuilt && isSpent(options, memory):
			memory.Refreshed = Unrefreshed
			return Instance{state, memory.Private()}, nil
		case live == nil:
			return Instance{}, nil
		}
		memory.Cluster = nil
	}
	call.warnIfDeleting(live)
	target.remember(live)
	memory.Cluster, memory.Refreshed = target.Record(call, memory.Cluster, ref.Namespace), Sighted
	memory.Unready = memory.Unready && options.Goal.Judge(live).State != readiness.Ready
	state, err = l.refresh(call, state, live, options, &memory)
	return Instance{state, memory.Private()}, err
}

func (l Lifecycle) refresh(call *Call, state value.Object, live object.Object, options Options, memory *Memory) (value.Object, error) {
	if memory.Foreign {
		state = l.Inherit(state, engine.Inherited(live, options.Owner), live, memory)
	}
	state = l.finishMove(call, state, live, options.Owner, memory)
	declared, err := l.declared(state, state)
	if err != nil {
		return state, err
	}
	// The other provider or type could not see most of these, and so never undid them.
	if (memory.Foreign || memory.Moved) && options.Additions {
		memory.Spared = engine.Additions(declared, live, options.Owner)
	}
	if memory.Foreign || memory.Moved {
		memory.Foreign, memory.Moved, memory.Baseline = false, false, engine.InferBaseline(declared, live, options.Owner)
	}
	// Another version's fields cannot be compared with the declared ones.
	if live.Text("apiVersion") != declared.Text("apiVersion") {
		return l.Refresh(state, declared, nil, withoutHidden(live, memory.Hidden)), nil
	}
	var drift []engine.Difference
	for _, d := range engine.Drift(declared, live, engine.Comparison{Owner: options.Owner, Baseline: slices.Concat(memory.Baseline, memory.Spared), Additions: options.Additions}) {
		if d.Added {
			d.Live = call.noteworthy(d.Path, d.Live, memory.Hidden)
		}
		if !slices.ContainsFunc(options.Unwatched, d.Path.HasPrefix) && !isHidden(d.Path, memory.Hidden) && (d.Live != nil || !d.Added) {
			drift = append(drift, d)
		}
	}
	// Once the state shows a drifted value, no later refresh sees it as drift.
	memory.Contested = appendNew(memory.Contested, engine.Contested(drift)...)
	state, declared, drift = refreshDefaults(state, declared, drift)
	return l.Refresh(state, declared, drift, withoutHidden(live, memory.Hidden)), nil
}

// isHidden reports whether write-only input writes at or above the path. Lists
// count as a whole, since their indexes differ between the two.
func isHidden(path object.Path, outline object.Object) bool {
	var at any = map[string]any(outline)
	for _, step := range path {
		fields, isMap := at.(map[string]any)
		if !isMap {
			break
		}
		name, _ := step.(string)
		at = fields[name]
	}
	_, isMap := at.(map[string]any)
	return at != nil && !isMap
}

// noteworthy returns an addition without the labels and annotations that are
// ignored, and without write-only fields. It is nil if nothing is left.
func (s *Session) noteworthy(path object.Path, added any, hidden object.Object) any {
	if isHidden(path, hidden) || s.ignores(path) || catalog.IsBookkeeping(path) {
		return nil
	}
	fields, isMap := added.(map[string]any)
	if !isMap || len(fields) == 0 {
		return added
	}
	kept := map[string]any{}
	for name, v := range fields {
		value.Put(kept, name, s.noteworthy(path.To(name), v, hidden))
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

// ignores reports whether the path is a label or annotation that counts only when declared.
func (s *Session) ignores(path object.Path) bool {
	n := len(path)
	if n < 3 || path[n-3] != "metadata" {
		return false
	}
	key, _ := path[n-1].(string)
	return s.matches(path[n-2], key) || isInternalKey(key) && (n == 3 || strings.HasPrefix(key, "kubectl."))
}

func (s *Session) matches(collection any, key string) bool {
	patterns := s.IgnoreAnnotations
	if collection == "labels" {
		patterns = s.IgnoreLabels
	}
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(key) })
}

// isInternalKey has the rule of hashicorp/kubernetes, whose users never saw these keys as drift.
func isInternalKey(key string) bool {
	prefix, _, found := strings.Cut(key, "/")
	return found && strings.HasSuffix(prefix, "kubernetes.io") && prefix != "app.kubernetes.io" && prefix != "service.beta.kubernetes.io"
}
