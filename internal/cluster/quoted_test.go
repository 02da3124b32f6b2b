package cluster

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestQuotedValuesThatMayBeSecretAreOmitted(t *testing.T) {
	const custom = "example.com"
	for _, test := range []struct{ group, message, want string }{
		{"", `Invalid value: 70000: must be between 1 and 65535`, ""},
		{"apps", `Invalid value: "a b": a valid label must`, ""},
		{"networking.k8s.io", `Invalid value: "a: b": not a host`, ""},
		{custom, `Unsupported value: "Fsat": supported values: "Fast"`, ""},
		{custom, `Invalid value: "string": spec.n in body must be of type integer: "string"`, ""},
		{custom, `Invalid value: "p: \"w": must be of type date: "p: \"w"`, `Invalid value: (not shown): must be of type date: (not shown)`},
		{"batch", `Invalid value: {"env":[{"value":"}: pw"}]}: field is immutable`, `Invalid value: (not shown): field is immutable`},
		{"batch", `Invalid value: core.Pod{Env:[]core.Var{core.Var{Value:"pw", From:(*core.S)(nil)}}}: field is immutable`, `Invalid value: (not shown): field is immutable`},
		{"", `Invalid value: "` + strings.Repeat("pw", 60) + `": cannot decode`, `Invalid value: (not shown): cannot decode`},
	} {
		status := metav1.Status{
			Message: "X is invalid: f: " + test.message,
			Details: &metav1.StatusDetails{Group: test.group, Causes: []metav1.StatusCause{{Message: test.message}}},
		}
		if omitQuotedValues(&status); test.want == "" {
			test.want = test.message
		}
		equal(t, "cause", status.Details.Causes[0].Message, test.want)
		equal(t, "message", status.Message, "X is invalid: f: "+test.want)
	}
}
