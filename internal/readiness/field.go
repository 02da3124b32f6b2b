package readiness

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"hawser.local/hawser/internal/object"
)

// FieldMatch asks that a field exists and that its value matches a pattern.
type FieldMatch struct {
	path    string
	steps   object.Path
	pattern *regexp.Regexp
}

// NewFieldMatch takes a path as object.ParsePath reads it, and either an unanchored
// regular expression or "*", which accepts any value.
func NewFieldMatch(path, pattern string) (FieldMatch, error) {
	steps, err := object.ParsePath(path)
	if err != nil {
		return FieldMatch{}, err
	}
	if pattern == "*" {
		pattern = ""
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return FieldMatch{}, fmt.Errorf(`the pattern for %s must be a regular expression or "*": %w`, path, err)
	}
	return FieldMatch{path, steps, compiled}, nil
}

func (f FieldMatch) judge(o object.Object) Verdict {
	value := f.steps.In(o)
	if value == nil {
		return progressing("%s is not set", f.path)
	}
	text := spell(value)
	switch {
	case f.pattern.MatchString(text):
		return ready
	case f.steps[0] != "status":
		// The rest of an object is the user's input, and may be secret.
		return progressing("%s does not match its pattern", f.path)
	}
	return progressing("%s is %.200q, which does not match %q", f.path, text, f.pattern)
}

// spell gives the text that a pattern sees. A fraction has six decimals, as
// patterns written for hashicorp/kubernetes expect.
func spell(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strings.TrimSuffix(fmt.Sprintf("%f", value), ".000000")
	}
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return string(text)
}
