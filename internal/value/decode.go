package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

var errNotOfType = errors.New("the value does not match its type")

// Decode reads a value of the given type from the plugin protocol.
func Decode(wire *tfprotov6.DynamicValue, t *Type) (any, error) {
	switch {
	case wire == nil || len(wire.MsgPack)+len(wire.JSON) == 0:
		return nil, nil
	case len(wire.MsgPack) == 0:
		raw, err := ParseJSON(wire.JSON)
		if err != nil {
			return nil, err
		}
		return FromJSON(raw, t)
	}
	return decoder{msgpack.NewDecoder(bytes.NewReader(wire.MsgPack))}.value(t)
}

type decoder struct{ *msgpack.Decoder }

func (d decoder) value(t *Type) (any, error) {
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, errNotOfType
	case code == msgpcode.Nil:
		return nil, d.DecodeNil()
	case msgpcode.IsExt(code):
		return Unknown{}, d.Skip()
	}
	switch t.kind {
	case kindString:
		return d.DecodeString()
	case kindBool:
		return d.DecodeBool()
	case kindNumber:
		return d.number()
	case kindDynamic:
		return d.dynamic()
	case kindMap, kindObject:
		return d.entries(t)
	default:
		return d.items(t)
	}
}

func (d decoder) number() (any, error) {
	number, err := d.DecodeInterfaceLoose()
	switch number := number.(type) {
	case float64:
		return Number(number), err
	case string, uint64:
		return parseNumber(fmt.Sprint(number)), err
	}
	return number, err
}

func (d decoder) dynamic() (any, error) {
	if _, err := d.DecodeArrayLen(); err != nil {
		return nil, err
	}
	text, err := d.DecodeBytes()
	if err != nil {
		return nil, err
	}
	var spec any
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	t, err := parseType(spec)
	if err != nil {
		return nil, err
	}
	v, err := d.value(t)
	return Dynamic{Type: t, Value: v}, err
}

func (d decoder) items(t *Type) (any, error) {
	length, err := d.DecodeArrayLen()
	if err != nil {
		return nil, err
	}
	items := make([]any, length)
	for i := range items {
		if items[i], err = d.value(t.item(i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (d decoder) entries(t *Type) (any, error) {
	length, err := d.DecodeMapLen()
	if err != nil {
		return nil, err
	}
	entries := Object{}
	for range length {
		name, err := d.DecodeString()
		if err != nil {
			return nil, err
		}
		entryType := t.entry(name)
		entry, err := d.value(entryType)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !t.sparse || !entryType.omits(entry) {
			entries[name] = entry
		}
	}
	return entries, nil
}
