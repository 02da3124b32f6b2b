package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
)

// Result is what a write left in the cluster.
type Result struct {
	Object   object.Object
	Baseline Baseline
	// Warnings are the server's, such as a deprecation.
	Warnings []string
}

// ErrNoNamespace is returned for an object of a namespaced kind that names none.
var ErrNoNamespace = errors.New("its kind is namespaced, but it has no metadata.namespace")

// writer sends one object to the server, in whichever way the verb needs.
type writer struct {
	engine   *Engine
	ref      object.Ref
	resource cluster.Resource
	manager  string
	dryRun   bool
	// last is the latest answer, also when it was an error.
	last cluster.Response
}

func (e *Engine) writer(ctx context.Context, ref object.Ref, owner Owner) (*writer, error) {
	ref, resource, err := e.Locate(ctx, ref)
	return &writer{engine: e, ref: ref, resource: resource, manager: owner.Manager}, err
}

// Locate resolves a reference's kind. Like kubectl, it disregards a namespace
// on a cluster-scoped object.
func (e *Engine) Locate(ctx context.Context, ref object.Ref) (object.Ref, cluster.Resource, error) {
	resource, err := e.Resolve(ctx, ref)
	switch {
	case err != nil:
	case !resource.Namespaced:
		ref.Namespace = ""
	case ref.Namespace == "":
		err = ErrNoNamespace
	}
	return ref, resource, err
}

func (w *writer) apply(ctx context.Context, body object.Object) (object.Object, error) {
	return w.send(ctx, http.MethodPatch, string(types.ApplyPatchType), named(body, w.ref))
}

func (w *writer) post(ctx context.Context, body object.Object) (object.Object, error) {
	return w.send(ctx, http.MethodPost, "application/json", named(body, w.ref))
}

// rewrite turns live into target, or fails with a conflict if live is stale.
func (w *writer) rewrite(ctx context.Context, live, target object.Object) (object.Object, error) {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value,omitempty"`
	}
	pointer := strings.NewReplacer("~", "~0", "/", "~1")
	var patch []operation
	for name := range live {
		if target[name] == nil {
			patch = append(patch, operation{Op: "remove", Path: "/" + pointer.Replace(name)})
		}
	}
	for name, v := range target {
		// The metadata always goes, for its resourceVersion.
		if name == "metadata" || v != nil && !equal(v, live[name]) {
			patch = append(patch, operation{Op: "add", Path: "/" + pointer.Replace(name), Value: v})
		}
	}
	result, err := w.send(ctx, http.MethodPatch, string(types.JSONPatchType), patch)
	if mayNotPatch(err) {
		return w.send(ctx, http.MethodPut, "application/json", target)
	}
	return result, err
}

func (w *writer) send(ctx context.Context, method, contentType string, body any) (object.Object, error) {
	text, err := json.Marshal(body)
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", w.ref, err)
	}
	request := cluster.Request{
		Method: method, Resource: w.resource, Namespace: w.ref.Namespace, Name: w.ref.Name,
		ContentType: contentType, Body: text, Impatient: w.dryRun,
		Query: url.Values{"fieldManager": {w.manager}, "fieldValidation": {metav1.FieldValidationStrict}},
	}
	if method == http.MethodPost {
		request.Name = ""
	}
	if contentType == string(types.ApplyPatchType) {
		// Conflicts are judged before the write, where it is known whose they are.
		request.Query.Set("force", "true")
	}
	if w.dryRun {
		request.Query.Set("dryRun", metav1.DryRunAll)
	} else {
		defer w.engine.wrote(w.ref)
	}
	if w.last, err = w.engine.client.Do(ctx, request); err != nil {
		return nil, err
	}
	return object.Decode(w.last.Body)
}

// cannotApply reports whether another verb may succeed where apply did not.
// Apply cannot take duplicate list keys, which the API allows. It answers an
// unknown field or a wrong type in the same way, and there the other verbs give
// the clearer error.
func cannotApply(err error) bool {
	return cluster.IsUntypable(err) || mayNotPatch(err) || apierrors.IsUnsupportedMediaType(err)
}

// mayNotPatch tells a missing right from a denial by admission. Only the words do.
func mayNotPatch(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "cannot patch resource")
}

func statusOf(err error) metav1.Status {
	var failure *apierrors.StatusError
	if !errors.As(err, &failure) {
		return metav1.Status{Details: &metav1.StatusDetails{}}
	}
	status := failure.Status()
	if status.Details == nil {
		status.Details = &metav1.StatusDetails{}
	}
	return status
}
