package catalog

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"hawser.local/hawser/internal/object"
)

// When says which changes to an immutable field the server refuses.
type When uint8

// The conditions.
const (
	Always            When = iota
	Sealed                 // The prior object has `immutable: true`.
	OnceSet                // The field had a value.
	Reassigned             // One value takes the place of another. In a list, only the first counts.
	Shrunk                 // A claim asks for less, and no more than it has, if its status tells.
	Raised                 // The number grows, or is removed.
	Withdrawn              // An element is changed or removed.
	Added                  // An element is changed or added.
	StillLoadBalancer      // The service is a load balancer both before and after.
	NotElastic             // The job is not Indexed, or its parallelism differs from its completions.
)

// Refuses reports whether the server refuses to go from prior to next, given
// that they differ at Path, outside Except. A value of next that is not JSON,
// such as one that is unknown, equals nothing and is never smaller.
func (i Immutable) Refuses(prior, next object.Object) bool {
	names := strings.Split(i.Path, ".")
	before, after := prior.Get(names...), next.Get(names...)
	switch i.When {
	case Sealed:
		return prior.Get("immutable") == true
	case OnceSet:
		return !object.IsEmpty(before)
	case Reassigned:
		return !object.IsEmpty(before) && !object.IsEmpty(after) && !reflect.DeepEqual(first(before), first(after))
	case Shrunk:
		// Lowering a request that was never met is the way out of a failed expansion.
		return less(after, before) && !less(prior.Get("status", "capacity", "storage"), after)
	case Raised:
		return !object.IsEmpty(before) && !less(after, before)
	case Withdrawn:
		return !i.holdsAll(after, before)
	case Added:
		return !i.holdsAll(before, after)
	case StillLoadBalancer:
		return prior.Text("spec", "type") == "LoadBalancer" && next.Text("spec", "type") == "LoadBalancer"
	case NotElastic:
		return prior.Text("spec", "completionMode") != "Indexed" || !reflect.DeepEqual(after, next.Get("spec", "parallelism"))
	case Always:
	}
	return true
}

func first(value any) any {
	if list, ok := value.([]any); ok {
		return list[0]
	}
	return value
}

// less reports whether both values are quantities, and the first is smaller.
func less(a, b any) bool {
	left, leftErr := resource.ParseQuantity(fmt.Sprint(a))
	right, rightErr := resource.ParseQuantity(fmt.Sprint(b))
	return leftErr == nil && rightErr == nil && left.Cmp(right) < 0
}

// holdsAll reports whether one list has every element of another.
func (i Immutable) holdsAll(whole, part any) bool {
	have, _ := whole.([]any)
	want, isList := part.([]any)
	for _, wanted := range want {
		if !slices.ContainsFunc(have, func(had any) bool { return reflect.DeepEqual(i.fixedPart(had), i.fixedPart(wanted)) }) {
			return false
		}
	}
	return isList || part == nil
}

// fixedPart is a list's element without its empty and its mutable fields.
func (i Immutable) fixedPart(element any) any {
	fields, ok := element.(map[string]any)
	if !ok {
		return element
	}
	fields = maps.Clone(fields)
	maps.DeleteFunc(fields, func(name string, value any) bool {
		return object.IsEmpty(value) || slices.Contains(i.Except, i.Path+"."+name)
	})
	return fields
}
