package value

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
)

// unknownOnWire is MessagePack's extension 0, which Terraform reads as unknown.
const unknownOnWire = "\xd4\x00\x00"

// Encode writes a value of the given type for the plugin protocol. A nil
// Object is null, and a bare value where any type may stand is given the type
// of its literal.
func Encode(v any, t *Type) (*tfprotov6.DynamicValue, error) {
	var wire bytes.Buffer
	if err := (encoder{msgpack.NewEncoder(&wire)}).value(v, t); err != nil {
		return nil, err
	}
	return &tfprotov6.DynamicValue{MsgPack: wire.Bytes()}, nil
}

type encoder struct{ *msgpack.Encoder }

func (e encoder) value(v any, t *Type) error {
	if o, ok := v.(Object); ok && o == nil {
		v = nil
	}
	switch {
	case t == nil:
		return errNotOfType
	case v == nil && t.blocks:
		return e.EncodeArrayLen(0)
	case v == nil:
		return e.EncodeNil()
	case v == Unknown{}, v == Unknown{Assigned: true}:
		return e.Encode(msgpack.RawMessage(unknownOnWire))
	case t.kind == kindDynamic:
		return e.dynamic(v)
	}
	switch v := v.(type) {
	case string:
		return e.EncodeString(v)
	case bool:
		return e.EncodeBool(v)
	case int64:
		return e.EncodeInt(v)
	case float64:
		return e.value(Number(v), t)
	case json.Number:
		return e.EncodeString(string(v))
	case []any:
		return e.items(v, t)
	case Object:
		return e.entries(v, t)
	}
	return fmt.Errorf("%w: %T is not a %s", errNotOfType, v, t.kind)
}

func (e encoder) dynamic(v any) error {
	dynamic, ok := v.(Dynamic)
	if !ok {
		dynamic = Dynamic{Type: infer(v, nil), Value: v}
	}
	if dynamic.Type.kind == kindDynamic && dynamic.Value != nil && !IsUnknown(dynamic) {
		return fmt.Errorf("%w: %T has no Terraform type", errNotOfType, dynamic.Value)
	}
	spec, err := json.Marshal(dynamic.Type.spec())
	if err != nil {
		return err
	}
	if err := e.EncodeArrayLen(2); err != nil {
		return err
	}
	if err := e.EncodeBytes(spec); err != nil {
		return err
	}
	return e.value(dynamic.Value, dynamic.Type)
}

func (e encoder) items(items []any, t *Type) error {
	if err := e.EncodeArrayLen(len(items)); err != nil {
		return err
	}
	for i, item := range items {
		if err := e.value(item, t.item(i)); err != nil {
			return err
		}
	}
	return nil
}

func (e encoder) entries(entries Object, t *Type) error {
	names := t.names
	if t.kind != kindObject {
		names = make([]string, 0, len(entries))
		for name := range entries {
			names = append(names, name)
		}
	}
	if err := e.EncodeMapLen(len(names)); err != nil {
		return err
	}
	for _, name := range names {
		if err := e.EncodeString(name); err != nil {
			return err
		}
		if err := e.value(entries[name], t.entry(name)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
