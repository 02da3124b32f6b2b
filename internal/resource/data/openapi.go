package data

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
)

// publishing is how long the server may take to publish the schema of a new kind.
const publishing = 3 * time.Second

// definition is what matters here of an OpenAPI schema.
type definition struct {
	Ref         string `json:"$ref"`
	AllOf       []*definition
	Properties  definitions
	Items       *definition
	Entries     entries `json:"additionalProperties"`
	Format      string
	IntOrString bool                    `json:"x-kubernetes-int-or-string"`
	Kinds       []struct{ Kind string } `json:"x-kubernetes-group-version-kind"`
}

// entries defines the values of a map. OpenAPI also allows a bare true or false here.
type entries struct{ *definition }

func (e *entries) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return nil
	}
	return json.Unmarshal(text, &e.definition)
}

type definitions map[string]*definition

// published holds the definitions of one API version on one cluster.
type published struct {
	sync.Mutex
	definitions
	// lacking are the kinds that were waited for in vain.
	lacking []string
}

type publishedKey struct {
	target     *resource.Target
	apiVersion string
}

var publications sync.Map // publishedKey to *published.

// complete gives objects of one kind the form that hashicorp/kubernetes does, on
// which expressions rely: every field is there, if only as null, and an
// int-or-string is a string. A kind with no published schema stays as it is.
func (q query) complete(objects ...object.Object) error {
	if len(objects) == 0 {
		return nil
	}
	ref := objects[0].Ref()
	all, err := q.definitionsFor(ref)
	if err != nil {
		return resource.Failure("read the schema of", ref, q.target, err)
	}
	for _, o := range objects {
		all.complete(all.ofKind(ref.Kind), map[string]any(o), nil)
	}
	return nil
}

func (q query) definitionsFor(ref object.Ref) (definitions, error) {
	stored, _ := publications.LoadOrStore(publishedKey{q.target, ref.APIVersion}, &published{})
	p := stored.(*published) //nolint:forcetypeassert // Only these are stored.
	p.Lock()
	defer p.Unlock()
	location := "/openapi/v3/apis/" + ref.APIVersion
	if ref.Group() == "" {
		location = "/openapi/v3/api/" + ref.APIVersion
	}
	for start := time.Now(); p.ofKind(ref.Kind) == nil && !slices.Contains(p.lacking, ref.Kind); {
		response, err := q.target.Client().Do(q, cluster.Request{Path: location})
		var document struct{ Components struct{ Schemas definitions } }
		switch {
		case apierrors.IsForbidden(err):
			return nil, nil
		case err == nil:
			if err := json.Unmarshal(response.Body, &document); err != nil {
				return nil, fmt.Errorf("decoding %s: %w", location, err)
			}
		case response.Code != http.StatusNotFound:
			return nil, err
		}
		p.definitions = document.Components.Schemas
		switch {
		case p.ofKind(ref.Kind) != nil:
		case time.Since(start) > publishing:
			p.lacking = append(p.lacking, ref.Kind)
		default:
			cluster.Sleep(q, pollInterval)
		}
	}
	return p.definitions, nil
}

func (all definitions) ofKind(kind string) *definition {
	for _, d := range all {
		if len(d.Kinds) == 1 && d.Kinds[0].Kind == kind {
			return d
		}
	}
	return nil
}

// complete changes a value in place, and returns it. absent has the definitions
// being filled in above it, which ends the recursion of one that holds itself.
func (all definitions) complete(d *definition, v any, absent []*definition) any {
	if d = all.resolve(d); d == nil {
		return v
	}
	if v == nil && len(d.Properties) > 0 && !slices.Contains(absent, d) {
		v, absent = map[string]any{}, append(slices.Clip(absent), d)
	}
	switch v := v.(type) {
	case map[string]any:
		for name, property := range d.Properties {
			v[name] = all.complete(property, v[name], absent)
		}
		for key, entry := range v {
			v[key] = all.complete(d.Entries.definition, entry, absent)
		}
	case []any:
		for i, item := range v {
			v[i] = all.complete(d.Items, item, absent)
		}
	case int64:
		if d.IntOrString || d.Format == "int-or-string" {
			return strconv.FormatInt(v, 10)
		}
	}
	return v
}

func (all definitions) resolve(d *definition) *definition {
	// The server wraps a reference in allOf, to give it a description.
	if d != nil && len(d.AllOf) == 1 && d.AllOf[0].Ref != "" {
		d = d.AllOf[0]
	}
	if d != nil && d.Ref != "" {
		return all[path.Base(d.Ref)]
	}
	return d
}
