package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Masking a short value wherever its letters occur would ruin messages, and
// the gaps would give the value away.
const (
	shortest    = 4  // Anything shorter is masked only between quotes, and a single byte only when encoded.
	distinctive = 8  // Anything shorter is masked only as a whole word.
	longLine    = 20 // A line this long is masked even apart from its value.
)

// spellings returns the forms in which a secret may appear in a message. None
// has fewer than shortest bytes.
func spellings(value string) []string {
	trimmed := strings.TrimSpace(value)
	if trimmed == "" || trimmed == "true" || trimmed == "false" {
		return nil
	}
	forms := slices.Concat(textForms(value), base64Forms(value), byteLists(value))
	if trimmed != value {
		forms = append(forms, textForms(trimmed)...)
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= longLine {
			forms = append(forms, line)
		}
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return len(form) < shortest })
}

func textForms(value string) []string {
	if len(value) < shortest {
		return []string{strconv.Quote(value)}
	}
	// Twice, because servers quote a JSON body inside their own message.
	return []string{
		value, goEscaped(value), jsonEscaped(value),
		goEscaped(jsonEscaped(value)), jsonEscaped(goEscaped(value)),
		url.QueryEscape(value),
	}
}

func goEscaped(value string) string {
	quoted := strconv.Quote(value)
	return quoted[1 : len(quoted)-1]
}

func jsonEscaped(value string) string {
	quoted, _ := json.Marshal(value) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

func base64Forms(value string) []string {
	forms := []string{base64.StdEncoding.EncodeToString([]byte(value))}
	if len(value) < distinctive {
		return forms
	}
	// Inside a longer encoded text the value starts at one of three alignments.
	for skip := range 3 {
		rest := []byte(value[skip:])
		groups := rest[:len(rest)/3*3]
		forms = append(forms, base64.StdEncoding.EncodeToString(groups), base64.URLEncoding.EncodeToString(groups))
	}
	return forms
}

// byteLists returns the ways in which Go and JSON print a []byte as numbers.
func byteLists(value string) []string {
	decimal := fmt.Sprintf("%d", []byte(value))
	return []string{
		decimal,
		strings.ReplaceAll(decimal, " ", ","),
		strings.TrimPrefix(fmt.Sprintf("%#v", []byte(value)), "[]byte"),
	}
}
