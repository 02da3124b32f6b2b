package engine

import (
	"slices"
	"strings"
	"testing"
)

func TestLogCursorReportsEachLineOnce(t *testing.T) {
	for name, c := range map[string]struct{ reads, want []string }{
		"overlap":       {[]string{"@1 a\n@2 b\n", "@1 a\n@2 b\n@3 c\n", "@3 c\n"}, []string{"a", "b", "c"}},
		"one instant":   {[]string{"@1 a\n", "@1 a\n@1 a\n@1 b\n", "@1 a\n@1 a\n@1 b\n"}, []string{"a", "a", "b"}},
		"half a line":   {[]string{"@1 a\n@2 b", "@1 a\n@2 bc\n"}, []string{"a", "bc"}},
		"out of order":  {[]string{"@2 out\n@1 err\n", "@2 out\n@1 err\n@3 end\n"}, []string{"out", "err", "end"}},
		"an empty line": {[]string{"@1 \n@2 a\r\n\n"}, []string{"", "a"}},
	} {
		var cursor logCursor
		var got []string
		for _, text := range c.reads {
			text = strings.NewReplacer("@", "2026-01-01T00:00:00.", " ", "Z ").Replace(text)
			cursor.advance(text, func(line string) { got = append(got, line) })
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
