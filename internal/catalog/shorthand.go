package catalog

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/json"
)

// Shorthand is a whole number that stands for a larger value of a sibling
// field. The sibling wins where both are written.
type Shorthand struct {
	For      string // The sibling, named as in the API.
	Template string // JSON with sorted keys, no spaces, and %d for the number.
}

// Expand returns the sibling's value for the number, in the API's form.
func (s *Shorthand) Expand(number int64) (any, error) {
	var value any
	if err := json.Unmarshal(fmt.Appendf(nil, s.Template, number), &value); err != nil {
		return nil, fmt.Errorf("expanding the shorthand for %s: %w", s.For, err)
	}
	return value, nil
}

// Match returns the number that expands to the sibling's value, if there is one.
func (s *Shorthand) Match(value any) (number int64, ok bool) {
	text, err := json.Marshal(value)
	if err != nil {
		return 0, false
	}
	if _, err := fmt.Sscanf(string(text), s.Template, &number); err != nil {
		return 0, false
	}
	return number, true
}
