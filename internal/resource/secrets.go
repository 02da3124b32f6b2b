package resource

import (
	"strings"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/value"
)

// ConcealSecret keeps the values of a canonical Secret out of every later message.
func ConcealSecret(o object.Object) {
	if engine.IsSecret(o.Ref()) {
		engine.ConcealData(o)
	}
}

// Conceal keeps the values of write-only input out of every later message, and
// returns its outline: the same fields, with only the names of list elements
// for values. ref is the object that the input belongs to.
func Conceal(ref object.Ref, hidden object.Object) object.Object {
	if len(hidden) == 0 {
		return nil
	}
	if engine.IsSecret(ref) {
		engine.ConcealData(hidden)
	}
	fields, _ := outline(map[string]any(hidden)).(map[string]any)
	return fields
}

// blank stands for a write-only value in an outline. It equals no value that can be sent in its place.
const blank = "\x00"

func outline(v any) any {
	switch v := v.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for name, inner := range v {
			fields[name] = outline(inner)
		}
		return fields
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = elementOutline(item)
		}
		return items
	case string:
		redact.Add(v)
	}
	return blank
}

func elementOutline(item any) any {
	name := object.NameOf(item)
	if name == "" {
		return outline(item)
	}
	fields, _ := item.(map[string]any)
	rest, _ := outline(map[string]any(object.Object(fields).With(object.Path{"name"}, nil))).(map[string]any)
	rest["name"] = name
	return rest
}

// withoutHidden returns a live object without the fields that write-only input
// wrote, so that they cannot reach the state.
func withoutHidden(live, outline object.Object) object.Object {
	if len(outline) == 0 {
		return live
	}
	fields, _ := without(map[string]any(live), map[string]any(outline)).(map[string]any)
	return fields
}

func without(live, outline any) any {
	switch outline := outline.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		for name, inner := range outline {
			if fields[name] != nil {
				fields = object.Object(fields).With(object.Path{name}, without(fields[name], inner))
			}
		}
		return fields
	case []any:
		items, _ := live.([]any)
		pairs := object.NewPairing(items, outline).ByKey(object.NameOf)
		if len(outline) == 0 || object.NameOf(outline[0]) == "" {
			return nil
		}
		kept := make([]any, len(items))
		for i, item := range items {
			kept[i] = without(item, pairs.Of(i))
		}
		return kept
	}
	if outline == blank {
		return nil
	}
	return live
}

// RevisionSuffix names the argument whose change sends write-only input again.
const RevisionSuffix = "_wo_revision"

// ChangedRevision returns the name of a revision argument that differs, or "".
func ChangedRevision(prior, config value.Object) string {
	for _, side := range []value.Object{prior, config} {
		for name := range side {
			changed := !value.Equal(prior[name], config[name]) && (!object.IsEmpty(prior[name]) || !object.IsEmpty(config[name]))
			if strings.HasSuffix(name, RevisionSuffix) && changed {
				return name
			}
		}
	}
	return ""
}

// hiddenDue reports whether write-only input must be sent: its revision
// changed, it has come or gone, or the last attempt failed.
func hiddenDue(prior, config value.Object, hidden object.Object, memory Memory) bool {
	return memory.Resend || ChangedRevision(prior, config) != "" || (len(hidden) == 0) != (len(memory.Hidden) == 0)
}
