package tfcli

import (
	"strings"
	"unicode/utf8"
)

// Without a terminal, both CLIs wrap a diagnostic's detail at this width.
const wrapWidth = 77

// unwrap joins the lines of diagnostics that the CLI broke for want of room.
func unwrap(output string) string {
	var text strings.Builder
	var previous string
	inDiagnostics := false
	for i, line := range strings.Split(output, "\n") {
		switch {
		case inDiagnostics && continues(previous, line):
			text.WriteByte(' ')
		case i > 0:
			text.WriteByte('\n')
		}
		text.WriteString(line)
		inDiagnostics = inDiagnostics || strings.HasPrefix(line, "Error: ") || strings.HasPrefix(line, "Warning: ")
		previous = line
	}
	return text.String()
}

// continues reports whether the first word of line would not have fitted on
// previous. Indented lines are never wrapped.
func continues(previous, line string) bool {
	word, _, _ := strings.Cut(line, " ")
	if previous == "" || previous[0] == ' ' || word == "" {
		return false
	}
	return utf8.RuneCountInString(previous+" "+word) > wrapWidth
}
