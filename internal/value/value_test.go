package value

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var scalars = []struct {
	of     tftypes.Type
	values []any
}{
	{tftypes.String, []any{"", "text", "é\x00世"}},
	{tftypes.Bool, []any{true, false}},
	{tftypes.Number, []any{0, -1, 70000, int64(1<<53 + 1), int64(-1 << 63), uint64(1 << 63), 0.5, -1e-7}},
}

func randomType(random *rand.Rand, depth int) tftypes.Type {
	if depth == 0 {
		return scalars[random.IntN(len(scalars))].of
	}
	inner := func() tftypes.Type { return randomType(random, random.IntN(depth)) }
	switch random.IntN(4) {
	case 0:
		return tftypes.List{ElementType: inner()}
	case 1:
		return tftypes.Map{ElementType: inner()}
	case 2:
		return tftypes.Tuple{ElementTypes: []tftypes.Type{inner(), inner()}}
	}
	return tftypes.Object{AttributeTypes: map[string]tftypes.Type{"a": inner(), "b c": inner()}}
}

func randomValue(random *rand.Rand, of tftypes.Type) tftypes.Value {
	switch random.IntN(10) {
	case 0:
		return tftypes.NewValue(of, nil)
	case 1:
		return tftypes.NewValue(of, tftypes.UnknownValue)
	}
	items, entries := []tftypes.Value{}, map[string]tftypes.Value{}
	switch of := of.(type) {
	case tftypes.List:
		for range random.IntN(3) {
			items = append(items, randomValue(random, of.ElementType))
		}
		return tftypes.NewValue(of, items)
	case tftypes.Tuple:
		for _, item := range of.ElementTypes {
			items = append(items, randomValue(random, item))
		}
		return tftypes.NewValue(of, items)
	case tftypes.Map:
		for i := range random.IntN(3) {
			entries[fmt.Sprint(i)] = randomValue(random, of.ElementType)
		}
		return tftypes.NewValue(of, entries)
	case tftypes.Object:
		for _, name := range []string{"a", "b c"} {
			entries[name] = randomValue(random, of.AttributeTypes[name])
		}
		return tftypes.NewValue(of, entries)
	}
	for _, scalar := range scalars {
		if of.Is(scalar.of) {
			return tftypes.NewValue(of, scalar.values[random.IntN(len(scalar.values))])
		}
	}
	panic(of)
}

// The plugin library's own codec is the judge of ours.
func TestAnyValueSurvivesTheWire(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		sent := randomValue(random, randomType(random, 4))
		if sent.IsNull() || !sent.IsKnown() {
			continue // Terraform sends these with no type.
		}
		wire, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, sent)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := wire.Unmarshal(tftypes.DynamicPseudoType)
		plain, err := Decode(&wire, Any)
		if err != nil {
			t.Fatalf("seed %d: decoding %s: %v", seed, sent, err)
		}
		back, err := Encode(plain, Any)
		if err != nil {
			t.Fatalf("seed %d: encoding %s: %v", seed, sent, err)
		}
		if got, err := back.Unmarshal(tftypes.DynamicPseudoType); err != nil || got.String() != want.String() {
			t.Fatalf("seed %d: %s came back as %s (%v)", seed, want, got, err)
		}
		if IsKnown(plain) != sent.IsFullyKnown() {
			t.Fatalf("seed %d: IsKnown is wrong of %s", seed, sent)
		}
	}
}

var sample = BlockType(&tfprotov6.SchemaBlock{
	Attributes: []*tfprotov6.SchemaAttribute{
		{Name: "name", Type: tftypes.String}, {Name: "count", Type: tftypes.Number}, {Name: "any", Type: tftypes.DynamicPseudoType},
		{Name: "args", Type: tftypes.List{ElementType: tftypes.String}},
	},
	BlockTypes: []*tfprotov6.SchemaNestedBlock{{TypeName: "port", Nesting: tfprotov6.SchemaNestedBlockNestingModeList, Block: &tfprotov6.SchemaBlock{}}},
})

func TestStoredStateOpensUnderTodaysSchema(t *testing.T) {
	for stored, want := range map[string]Object{
		`{"name": null, "port": [], "args": []}`:    {"args": []any{}},
		`{"dropped": {"deep": 1}, "port": [{}]}`:    {"port": []any{Object{}}},
		`{"name": 80, "count": "9007199254740993"}`: {"name": "80", "count": int64(9007199254740993)},
		`{"count": 0.10}`:                           {"count": json.Number("0.10")},
		`{"any": {"type": "bool", "value": true}}`:  {"any": Dynamic{Type: boolType, Value: true}},
		`{"args": "text"}`:                          nil,
		`{"any": {"type": ["list"], "value": []}}`:  nil,
	} {
		got, err := Decode(&tfprotov6.DynamicValue{JSON: []byte(stored)}, sample)
		if (err != nil) != (want == nil) || err == nil && !Equal(got, want) {
			t.Errorf("%s gave %#v (%v), want %#v", stored, got, err, want)
		}
	}
}

func TestEitherIsUnknownOnlyWhereTheyDiffer(t *testing.T) {
	got := Either(
		Object{"same": "x", "list": []any{"a", "b"}, "longer": []any{"a"}, "left": "only"},
		Object{"same": "x", "list": []any{"a", "c"}, "longer": []any{"a", "b"}},
	)
	if diff := cmp.Diff(Object{"same": "x", "list": []any{"a", Unknown{}}, "longer": Unknown{}, "left": Unknown{}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAChangedValueKeepsItsTypeWhereItFits(t *testing.T) {
	texts := Dynamic{Type: TypeOf(tftypes.Map{ElementType: tftypes.String})}
	for want, v := range map[kind]Object{kindMap: {"a": "text"}, kindObject: {"a": int64(1)}} {
		if got := texts.With(v).(Dynamic).Type.kind; got != want {
			t.Errorf("%v became a %s, want a %s", v, got, want)
		}
	}
}

func TestTuplesOfOneTypeAreListed(t *testing.T) {
	for text, want := range map[string]string{
		`[1, 2]`:                    `["list","number"]`,
		`{"a": [["x"], ["y", ""]]}`: `["object",{"a":["list",["list","string"]]}]`,
		`[{"a": 1}, {"a": 2}]`:      `["list",["object",{"a":"number"}]]`,
		`[{"a": 1}, {"b": 2}]`:      `["tuple",[["object",{"a":"number"}],["object",{"b":"number"}]]]`,
		`[1, "1"]`:                  `["tuple",["number","string"]]`,
		`[{"a": [null]}]`:           `["tuple",[["object",{"a":["tuple",["dynamic"]]}]]]`,
		`[]`:                        `["tuple",[]]`,
	} {
		v, err := ParseJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(Listed(v).(Dynamic).Type.spec()); string(got) != want {
			t.Errorf("%s has the type %s, want %s", text, got, want)
		}
	}
}

func TestPaths(t *testing.T) {
	path := Path{"spec", 0, "limits", Key("a.b")}
	if got := path.String(); got != `spec[0].limits["a.b"]` {
		t.Errorf("spelt %s", got)
	}
	for want, root := range map[any]Object{
		"1":       {"spec": []any{Object{"limits": Object{"a.b": "1"}}}},
		Unknown{}: {"spec": Unknown{}},
		nil:       {"spec": []any{}},
	} {
		if got := path.In(root); got != want {
			t.Errorf("found %v in %v, want %v", got, root, want)
		}
	}
}
