package documents

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"hawser.local/hawser/internal/object"
)

// objects decodes one piece into the objects that it holds.
func (r *reader) objects(p piece) ([]Document, error) {
	values, err := r.values(p)
	if err != nil {
		return nil, err
	}
	// A repeated key takes its last value, as in kubectl, and charts rely on
	// that. But a whole object must not vanish so.
	if !p.isJSON && topLevel(p.text, "kind:") > len(values) && topLevel(p.text, "metadata:") > len(values) {
		return nil, p.source.errorf("kind and metadata are given twice. Put a line of --- between objects")
	}
	var documents []Document
	for _, value := range values {
		if value == nil {
			continue
		}
		if documents, err = appendObjects(documents, value, p.source); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

func topLevel(text []byte, key string) int {
	n := bytes.Count(text, []byte("\n"+key))
	if bytes.HasPrefix(text, []byte(key)) {
		n++
	}
	return n
}

// appendObjects adds the value, or its items if it is a List.
func appendObjects(documents []Document, value any, at Source) ([]Document, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, at.errorf("this is not a Kubernetes object: expected a map with apiVersion, kind and metadata")
	}
	o := object.Object(fields)
	itemKind, namedList := strings.CutSuffix(o.Text("kind"), "List")
	if _, hasItems := o["items"]; !namedList || !hasItems && itemKind != "" {
		if err := Check(o); err != nil {
			return nil, at.errorf("%v", err)
		}
		return append(documents, Document{o, at}), nil
	}
	items, ok := o["items"].([]any)
	if !ok && o["items"] != nil {
		return nil, at.errorf("items must be a list")
	}
	for i, item := range items {
		// The API leaves the type out of the items of a RoleList and the like.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["apiVersion"], fields["kind"] = o["apiVersion"], itemKind
		}
		at.Item = i + 1
		var err error
		if documents, err = appendObjects(documents, item, at); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// Check reports what keeps a map from being a Kubernetes object.
func Check(o object.Object) error {
	for _, name := range []string{"apiVersion", "kind"} {
		if o.Text(name) == "" {
			return fmt.Errorf("this is not a Kubernetes object: it has no %s", name)
		}
	}
	if o.Map("metadata") == nil {
		return errors.New("this is not a Kubernetes object: it has no metadata")
	}
	for _, name := range []string{"name", "namespace"} {
		switch o.Get("metadata", name).(type) {
		case nil, string:
		default:
			return fmt.Errorf("metadata.%s must be a string. Put it in quotes", name)
		}
	}
	return nil
}
