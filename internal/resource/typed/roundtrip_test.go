package typed

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// author draws configurations in the spelling that an import would write.
type author struct {
	// random stands in for rapid's own draws, which are too slow for a pod's thousands of values.
	random *rand.Rand
	texts  []string
	// oneIn is the odds that an optional argument is written.
	oneIn   int
	written map[*catalog.Field]bool
}

func isSent(field *catalog.Field) bool {
	return !field.Is(catalog.ReadOnly | catalog.Unsent | catalog.WriteOnly)
}

func (a author) block(s *catalog.Struct) value.Object {
	block := value.Object{}
	for i := range s.Fields {
		field := &s.Fields[i]
		needed := field.Is(catalog.Required) || field.API == "metadata" || field.API == "namespace"
		if isSent(field) && (needed || a.random.IntN(a.oneIn) == 0) {
			// What the server would fill in anyway is the same as nothing.
			if v := a.value(field); !isFilling(s, field, new(expander).value(field, v, nil)) {
				value.Put(block, field.Name, v)
			}
		}
	}
	// Of the fields that depend on one sibling, only one kind can be valid.
	chosen := map[string]string{}
	for _, i := range a.random.Perm(len(s.Fields)) {
		if field, when := &s.Fields[i], s.Fields[i].OnlyWhen; when != nil && block[field.Name] != nil {
			if other, taken := chosen[when.Sibling]; taken && other != when.Value {
				delete(block, field.Name)
				continue
			}
			chosen[when.Sibling], block[s.ByAPI(when.Sibling).Name] = when.Value, when.Value
		}
	}
	for i := range s.Fields {
		a.written[&s.Fields[i]] = a.written[&s.Fields[i]] || block[s.Fields[i].Name] != nil
	}
	return block
}

func (a author) value(field *catalog.Field) any {
	count := 1
	if field.Shape != catalog.Single && a.oneIn > 1 {
		count = 1 + a.random.IntN(2)
	}
	if field.Shape == catalog.Map {
		entries := value.Object{}
		for i := range count {
			entries[fmt.Sprint(field.Name, i)] = a.scalar(field)
		}
		return entries
	}
	var items []any
	for range count {
		if field.Encoding != catalog.Nested {
			items = append(items, a.scalar(field))
		} else {
			items = append(items, a.elements(field)...)
		}
	}
	if field.Encoding != catalog.Nested && field.Shape == catalog.Single {
		return items[0]
	}
	if field.Encoding != catalog.Nested {
		return items
	}
	if field.API == "" && len(value.Block(items)) == 0 { // An empty wrapper leaves no trace.
		return nil
	}
	return valueOf(field, items)
}

func (a author) elements(field *catalog.Field) []any {
	block := a.block(field.Struct)
	if !field.Is(catalog.FanOut) {
		return []any{block}
	}
	var apart []any
	for _, inner := range field.Struct.Fields {
		if block[inner.Name] != nil {
			apart = append(apart, value.Object{inner.Name: block[inner.Name]})
		}
	}
	return apart
}

var (
	anyText    = rapid.StringN(1, 6, -1).Filter(func(text string) bool { return text != "-" })
	quantities = []string{"0", "1", "500m", "1500m", "256Mi", "3G"}
	documents  = []string{`{"a":[1,"b",null]}`, `{"big":9007199254740993}`, `{"a":{"b":false}}`}
	numbers    = []int64{-1, 0, 1, 2, 0o644, 1<<31 - 1}
)

func pick[T any](a author, from ...T) T { return from[a.random.IntN(len(from))] }

func (a author) scalar(field *catalog.Field) any {
	number := pick(a, numbers...)
	if number == 0 && field.Is(catalog.ZeroIsUnset) && field.Encoding != catalog.DecimalText {
		number = 1
	}
	switch field.Encoding {
	case catalog.Boolean:
		return number%2 == 1 || field.Is(catalog.ZeroIsUnset)
	case catalog.Integer, catalog.Real:
		return number
	case catalog.DecimalText:
		return fmt.Sprint(number)
	case catalog.IntOrString:
		return fmt.Sprint(number, pick(a, "", "%"))
	case catalog.OctalText:
		return fmt.Sprintf("0%o", number&0o777)
	case catalog.Quantity:
		return pick(a, quantities...)
	case catalog.JSON:
		return pick(a, documents...)
	case catalog.Base64:
		return base64.StdEncoding.EncodeToString([]byte("\xff" + pick(a, a.texts...)))
	default:
		return pick(a, a.texts...)
	}
}

func TestEveryFieldSurvivesTheTrip(t *testing.T) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "8", "rapid.shrinktime": "1s", "rapid.nofailfile": "true"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			_ = option.Value.Set(setting)
		}
	}
	written, tried := map[*catalog.Field]bool{}, map[*catalog.Struct]bool{}
	for i := range catalog.Types {
		kind := &catalog.Types[i]
		if tried[kind.Body] {
			continue
		}
		tried[kind.Body] = true
		t.Run(kind.Name, func(t *testing.T) {
			form := New(kind)
			rapid.Check(t, func(t *rapid.T) {
				random, texts := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.SliceOfN(anyText, 4, 8).Draw(t, "texts")
				for _, oneIn := range []int{1, 3} {
					checkTrip(t, form, author{random, texts, oneIn, written}.block(kind.Body))
				}
			})
		})
	}
	for field, seen := range written {
		if isSent(field) && !seen {
			t.Errorf("no configuration had %s", field.Name)
		}
	}
}

func checkTrip(t *rapid.T, form *Form, config value.Object) {
	declared := declare(t, form, config)
	back := form.Adopt(declared, declared)
	delete(back, "id")
	if !value.Equal(config, back) {
		t.Fatalf("the configuration came back changed at %s", difference(config, back))
	}

	planned := form.DraftNew(config, nil)
	sent := declare(t, form, form.Fill(planned, nil))
	if !object.SatisfiedBy(map[string]any(declared), map[string]any(sent)) {
		t.Fatalf("a create does not send what was configured: %v", sent)
	}
	state := form.Fill(planned, sent)
	if draft := form.Draft(config, state, &resource.Memory{}); !value.Equal(state, draft) {
		t.Fatalf("the plan after a create is not empty at %s", difference(state, draft))
	}
}

// declare takes a value through the plugin protocol, and its object through JSON.
func declare(t *rapid.T, form *Form, state value.Object) object.Object {
	wire, err := value.Encode(state, form.Schema().Type())
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := value.Decode(wire, form.Schema().Type())
	if err != nil {
		t.Fatal(err)
	}
	declared, err := form.Object(value.Block(decoded))
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(declared)
	if err == nil {
		declared, err = object.Decode(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return declared
}

// difference shows one innermost place where two values differ. A full diff of a pod takes minutes.
func difference(want, got any) string {
	wanted, _ := want.(value.Object)
	if fields, ok := got.(value.Object); ok && wanted != nil {
		for _, side := range []value.Object{wanted, fields} {
			for name := range side {
				if !value.Equal(wanted[name], fields[name]) {
					return "." + name + difference(wanted[name], fields[name])
				}
			}
		}
	}
	listed, _ := want.([]any)
	if items, _ := got.([]any); len(items) == len(listed) {
		for i := range items {
			if !value.Equal(listed[i], items[i]) {
				return fmt.Sprintf("[%d]%s", i, difference(listed[i], items[i]))
			}
		}
	}
	return fmt.Sprintf(": got %v, want %v", got, want)
}
