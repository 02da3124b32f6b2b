package tfcli

import (
	"strings"
	"testing"
)

func TestUnwrap(t *testing.T) {
	const heading = "Error: Refused\n\n"
	almostFull := strings.Repeat("x", wrapWidth-4)
	cases := []struct{ name, printed, want string }{
		{"no room for the word", heading + almostFull + "\nfour more", heading + almostFull + " four more"},
		{"room for the word", heading + almostFull + "\none more", ""},
		{"a paragraph", heading + almostFull + "\n\nfour more", ""},
		{"indented code", heading + "  " + almostFull + "\nfour more", ""},
		{"before any diagnostic", almostFull + "\nfour more", ""},
	}
	for _, c := range cases {
		if c.want == "" {
			c.want = c.printed
		}
		if got := unwrap(c.printed); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
