package value

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// ParseJSON decodes stored state as it is, with no schema and exact numbers.
func ParseJSON(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var raw any
	err := decoder.Decode(&raw)
	return raw, err
}

// FromJSON turns what ParseJSON gave into a value of the type. Attributes that
// the type lacks are dropped and those that it adds are null, so state written
// under another schema opens.
func FromJSON(raw any, t *Type) (any, error) {
	if raw == nil {
		return nil, nil
	}
	switch raw := raw.(type) {
	case Object:
		if t.kind == kindDynamic {
			return dynamicFromJSON(raw)
		}
		if t.kind == kindMap || t.kind == kindObject {
			return entriesFromJSON(raw, t)
		}
	case []any:
		if t.kind == kindList || t.kind == kindSet || t.kind == kindTuple && len(raw) == len(t.items) {
			return itemsFromJSON(raw, t)
		}
	case string, bool, json.Number:
		if t.kind == kindString {
			return fmt.Sprint(raw), nil
		}
		if t.kind == kindNumber {
			return parseNumber(fmt.Sprint(raw)), nil
		}
		if _, isBool := raw.(bool); isBool && t.kind == kindBool {
			return raw, nil
		}
	}
	return nil, fmt.Errorf("%w: expected a %s", errNotOfType, t.kind)
}

func dynamicFromJSON(raw Object) (any, error) {
	t, err := parseType(raw["type"])
	if err != nil {
		return nil, err
	}
	v, err := FromJSON(raw["value"], t)
	return Dynamic{Type: t, Value: v}, err
}

func itemsFromJSON(raw []any, t *Type) (any, error) {
	items := make([]any, len(raw))
	for i, item := range raw {
		var err error
		if items[i], err = FromJSON(item, t.item(i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func entriesFromJSON(raw Object, t *Type) (any, error) {
	entries := Object{}
	for name, item := range raw {
		entryType := t.entry(name)
		if entryType == nil {
			continue
		}
		entry, err := FromJSON(item, entryType)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !t.sparse || !entryType.omits(entry) {
			entries[name] = entry
		}
	}
	return entries, nil
}
