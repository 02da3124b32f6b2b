package main

import (
	"regexp"
	"strings"
)

var (
	// The API's comments open with the field's name: "fsType is the ...", "medium represents ...".
	openingVerb = regexp.MustCompile(`^(?:(?:is|are) (\S.*)|((?:[a-z]+[^su\W])s .*))$`)
	plainWord   = regexp.MustCompile(`^[a-z][a-z-]*[ ,]`)
	// Remarks about Go, and one that is true of a pod but not of a template.
	misleading = regexp.MustCompile(`^Optional: | This is a pointer[^.]*\.| Cannot be updated\.`)
	codeSpan   = regexp.MustCompile("`[^`]*`|[^`]+|`")
	markup     = strings.NewReplacer("<", "&lt;", "*", `\*`)
)

// tidy drops the API's name for a field from the start of its description,
// since HCL spells it otherwise, and what would mislead.
func tidy(description, apiName string) string {
	description = misleading.ReplaceAllString(description, "")
	if first, rest, _ := strings.Cut(description, " "); apiName != "" && strings.EqualFold(strings.Trim(first, "`"), apiName) {
		if match := openingVerb.FindStringSubmatch(rest); match != nil {
			description = match[1] + match[2]
		}
	}
	if plainWord.MatchString(description) {
		return strings.ToUpper(description[:1]) + description[1:]
	}
	return description
}

// cell makes text safe inside a Markdown table.
func cell(text string) string {
	text = codeSpan.ReplaceAllStringFunc(strings.Join(strings.Fields(text), " "), func(part string) string {
		if strings.HasPrefix(part, "`") {
			return part
		}
		return markup.Replace(part)
	})
	return strings.ReplaceAll(text, "|", `\|`)
}

func code(text string) string { return "`" + text + "`" }

// series joins items as a sentence does: "a, b and c".
func series(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

func sentences(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
