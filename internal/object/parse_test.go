package object

import (
	"reflect"
	"testing"
)

func TestParsePath(t *testing.T) {
	for path, want := range map[string]Path{
		"status":                         {"status"},
		`a.b[10]["k"]`:                   {"a", "b", 10, "k"},
		`metadata.labels["a.io/b\"]"].c`: {"metadata", "labels", `a.io/b"]`, "c"},
		`data.tls-ca[ 0 ]`:               {"data", "tls-ca", 0},
		`data[""]`:                       {"data", ""},
		"":                               nil,
		".a":                             nil,
		"a.":                             nil,
		"a..b":                           nil,
		"a[*].b":                         nil,
		"a[-1]":                          nil,
		"a[b]":                           nil,
		`a["b]`:                          nil,
		"a[99999999999999999999]":        nil,
	} {
		got, err := ParsePath(path)
		if !reflect.DeepEqual(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %v, %v; want %v", path, got, err, want)
		}
	}
}
