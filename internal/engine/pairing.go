package engine

import (
	"fmt"
	"reflect"
	"slices"

	"hawser.local/hawser/internal/object"
)

// pairByKeys pairs the elements of a keyed list. A key that one side leaves to
// its default, such as a port's protocol, matches only after the complete ones.
func pairByKeys(left, right []any, keys []string) *object.Pairing {
	return object.NewPairing(left, right).
		ByKey(func(item any) string { return keyOf(item, keys) }).
		By(func(a, b any) bool {
			x, _ := a.(map[string]any)
			y, _ := b.(map[string]any)
			return !slices.ContainsFunc(keys, func(key string) bool {
				return x[key] != nil && y[key] != nil && !equal(x[key], y[key])
			})
		})
}

func keyOf(item any, keys []string) string {
	fields, _ := item.(map[string]any)
	values := make([]any, len(keys))
	for i, key := range keys {
		values[i] = fields[key]
	}
	return fmt.Sprintf("%#v", values)
}

// pairWithLive finds each declared element in the live list.
func pairWithLive(declared, live []any, keys []string) *object.Pairing {
	if len(keys) > 0 {
		return pairByKeys(declared, live, keys)
	}
	// Any element satisfies an empty one, which must not take another's counterpart.
	return object.NewPairing(declared, live).
		InPlace(object.SatisfiedBy).
		By(object.SatisfiedBy).
		ByKey(object.NameOf).
		By(func(a, b any) bool { return isUnnamedObject(a) && isUnnamedObject(b) })
}

func isUnnamedObject(item any) bool {
	_, isObject := item.(map[string]any)
	return isObject && object.NameOf(item) == ""
}

func holdsObjects(list []any) bool {
	return slices.ContainsFunc(list, func(item any) bool {
		_, isObject := item.(map[string]any)
		return isObject
	})
}

func equal(a, b any) bool { return reflect.DeepEqual(a, b) }
