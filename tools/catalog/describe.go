package main

import (
	"regexp"
	"strings"
)

// Terraform loads the whole schema several times a run, so descriptions are short.
const (
	// A first sentence shorter than this seldom says enough.
	shortSentence = 60
	// twoSentences bounds it together with the next.
	twoSentences = 160
)

var (
	// proseEnd starts a marker, a note to maintainers, a list or a link.
	proseEnd = regexp.MustCompile(`(?m)^\s*(\+|---|TODO|[-*] )|More info|(See:? )?https?://`)
	// sentence ends at a full stop, but not that of "e.g." or "i.e.".
	sentence = regexp.MustCompile(`(?:e\.g\.|i\.e\.|[Ee]x\.|.)+?(?:\. |$)`)
)

// describe cuts a doc comment to its first sentence or two.
func describe(comment string) string {
	if end := proseEnd.FindStringIndex(comment); end != nil {
		comment = comment[:end[0]]
	}
	paragraph, _, _ := strings.Cut(comment, "\n\n")
	sentences := sentence.FindAllString(strings.Join(strings.Fields(paragraph), " "), 2)
	if len(sentences) == 0 {
		return ""
	}
	text := sentences[0]
	if both := strings.Join(sentences, ""); len(text) < shortSentence && len(both) < twoSentences && strings.HasSuffix(strings.TrimSpace(both), ".") {
		text = both
	}
	return strings.TrimRight(text, " .,:;") + "."
}
