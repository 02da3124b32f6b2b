package documents

import (
	"fmt"
	"strings"

	yaml "go.yaml.in/yaml/v2"

	"hawser.local/hawser/internal/object"
)

// Encode writes an object as YAML, with its keys sorted and its nulls kept.
func Encode(o object.Object) (string, error) {
	if err := Check(o); err != nil {
		return "", err
	}
	text, err := yaml.Marshal(o)
	return string(text), err
}

// EncodeAll writes each object as Encode does, after a line of "---".
func EncodeAll(objects []object.Object) (string, error) {
	var all strings.Builder
	for i, o := range objects {
		text, err := Encode(o)
		if err != nil {
			return "", fmt.Errorf("element %d: %w", i, err)
		}
		all.WriteString("---\n" + text)
	}
	return all.String(), nil
}
