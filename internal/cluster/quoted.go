package cluster

import (
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	invalidValue  = "Invalid value: "
	omittedValue  = "(not shown)"
	longestQuoted = 100
)

// schemaTypes stand where the value would, when a custom resource fails a type check or a rule.
var schemaTypes = []string{`""`, `"null"`, `"string"`, `"integer"`, `"number"`, `"boolean"`, `"object"`, `"array"`}

// omitQuotedValues takes from a validation error the values that may hold a
// secret: whole structures, long texts, and any text of a custom resource.
// Terraform does not tell a provider which values are sensitive.
func omitQuotedValues(status *metav1.Status) {
	details := status.Details
	if details == nil {
		return
	}
	custom := strings.Contains(details.Group, ".") && !strings.HasSuffix(details.Group, ".k8s.io")
	for i, cause := range details.Causes {
		rest, found := strings.CutPrefix(cause.Message, invalidValue)
		quoted := leadingValue(rest)
		isText := strings.HasPrefix(quoted, `"`)
		if !found || quoted == "" || isText && (!custom && len(quoted) <= longestQuoted || slices.Contains(schemaTypes, quoted)) {
			continue
		}
		details.Causes[i].Message = strings.ReplaceAll(cause.Message, quoted, omittedValue)
		status.Message = strings.ReplaceAll(status.Message, cause.Message, details.Causes[i].Message)
	}
}

// leadingValue returns the value that a message begins with, as JSON or Go
// prints it. It returns "" for one that holds no text, such as a number.
func leadingValue(message string) string {
	depth, holdsText := 0, false
	at := 0
	for at < len(message) && (depth > 0 || message[at] != ':') {
		if quoted, err := strconv.QuotedPrefix(message[at:]); err == nil && message[at] == '"' {
			at, holdsText = at+len(quoted), true
			continue
		}
		switch message[at] {
		case '{', '[', '(':
			depth++
		case '}', ']', ')':
			depth--
		}
		at++
	}
	if !holdsText {
		return ""
	}
	return message[:at]
}
