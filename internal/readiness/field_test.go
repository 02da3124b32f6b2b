package readiness

import (
	"testing"
)

func TestBadPatternNamesItsField(t *testing.T) {
	_, err := NewFieldMatch("status.phase", "(")
	const want = "the pattern for status.phase must be a regular expression or \"*\": error parsing regexp: missing closing ): `(`"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
