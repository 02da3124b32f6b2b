package value

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Path leads to a value. A step is a string (an attribute), an int (a list
// index) or a Key.
type Path []any

// Key is a step into a map.
type Key string

// To returns the path with more steps.
func (p Path) To(steps ...any) Path { return append(slices.Clip(p), steps...) }

// In returns the value at the path, or nil. Below an unknown value all is unknown.
func (p Path) In(root Object) any {
	var at any = root
	for _, step := range p {
		if IsUnknown(at) {
			break
		}
		entries, _ := Plain(at).(Object)
		switch step := step.(type) {
		case string:
			at = entries[step]
		case Key:
			at = entries[string(step)]
		case int:
			list, _ := Plain(at).([]any)
			if step >= len(list) {
				return nil
			}
			at = list[step]
		}
	}
	return at
}

// String spells the path as HCL does: spec[0].limits["cpu"].
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		switch step := step.(type) {
		case string:
			text.WriteString("." + step)
		case Key:
			fmt.Fprintf(&text, "[%q]", string(step))
		case int:
			fmt.Fprintf(&text, "[%d]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Attribute returns the path as the plugin protocol takes it.
func (p Path) Attribute() *tftypes.AttributePath {
	if len(p) == 0 {
		return nil
	}
	steps := make([]tftypes.AttributePathStep, len(p))
	for i, step := range p {
		switch step := step.(type) {
		case string:
			steps[i] = tftypes.AttributeName(step)
		case Key:
			steps[i] = tftypes.ElementKeyString(step)
		case int:
			steps[i] = tftypes.ElementKeyInt(step)
		}
	}
	return tftypes.NewAttributePathWithSteps(steps)
}
