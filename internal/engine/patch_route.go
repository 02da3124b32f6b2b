package engine

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"hawser.local/hawser/internal/object"
)

// route leads to a value by names and keys, so that it stays true while others
// add to and reorder the lists on its way. It is stored in state.
type route []hop

// hop is a step into a map or, if it has a Match, into a list.
type hop struct {
	Field string `json:"f,omitempty"`
	// Match has the element's keys, or with Exact all of it.
	Match any  `json:"m,omitempty"`
	Exact bool `json:"x,omitempty"`
	// Stored is the digest of an Exact element as the server completed it.
	Stored string `json:"s,omitempty"`
}

func (r route) to(next hop) route { return append(slices.Clip(r), next) }

func (r route) last() hop { return r[len(r)-1] }

func (r route) parent() route { return r[:len(r)-1] }

// id is the same for routes to the same place.
func (r route) id() string {
	var text strings.Builder
	for _, h := range r {
		fmt.Fprintf(&text, "%q%v\x00", h.Field, h.Match)
	}
	return text.String()
}

// String spells the route for messages: spec.containers[web].image.
func (r route) String() string {
	var text strings.Builder
	for _, h := range r {
		switch name := object.NameOf(h.Match); {
		case h.Match == nil:
			text.WriteString("." + h.Field)
		case name != "":
			text.WriteString("[" + name + "]")
		default:
			text.WriteString("[]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func (h hop) index(list []any) int {
	return slices.IndexFunc(list, func(item any) bool {
		if h.Exact {
			return covered(h.Match, item) && covered(item, h.Match) || h.Stored != "" && valueDigest(item) == h.Stored
		}
		return covered(h.Match, item)
	})
}

func (h hop) in(at any) any {
	if h.Match == nil {
		fields, _ := at.(map[string]any)
		return fields[h.Field]
	}
	list, _ := at.([]any)
	if i := h.index(list); i >= 0 {
		return list[i]
	}
	return nil
}

func (r route) in(o object.Object) any {
	var at any = map[string]any(o)
	for _, h := range r {
		at = h.in(at)
	}
	return at
}

// set changes o in place. A nil v removes the value.
func (r route) set(o object.Object, v any) { r.put(map[string]any(o), runtime.DeepCopyJSONValue(v)) }

func (r route) put(at, v any) any {
	if len(r) == 0 {
		return v
	}
	h, rest := r[0], r[1:]
	if v == nil && h.in(at) == nil {
		return at
	}
	if h.Match == nil {
		fields, _ := at.(map[string]any)
		if fields == nil {
			fields = map[string]any{}
		}
		if fields[h.Field] = rest.put(fields[h.Field], v); fields[h.Field] == nil {
			delete(fields, h.Field)
		}
		return fields
	}
	list, _ := at.([]any)
	i := h.index(list)
	if i < 0 {
		return append(list, rest.put(runtime.DeepCopyJSONValue(h.Match), v))
	}
	if list[i] = rest.put(list[i], v); list[i] == nil {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// covered reports whether live has all of a declared value. Inside an object,
// a zero that the server omits counts as there.
func covered(declared, live any) bool {
	switch declared := declared.(type) {
	case map[string]any:
		fields, isMap := live.(map[string]any)
		for name, v := range declared {
			if (fields[name] != nil || !object.IsEmpty(v)) && !covered(v, fields[name]) {
				return false
			}
		}
		return isMap
	case []any:
		items, _ := live.([]any)
		return slices.EqualFunc(declared, items, covered)
	}
	return equal(declared, live)
}

func valueDigest(v any) string { return digest(nil, nil, v) }
