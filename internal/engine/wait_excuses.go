package engine

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
)

// awaitsConsumer reports whether a claim will not be bound until a pod uses it.
// That pod usually depends on the claim, so to wait would be a deadlock.
func (e *Engine) awaitsConsumer(ctx context.Context, claim object.Object) bool {
	const mode = "WaitForFirstConsumer"
	name := claim.Text("spec", "storageClassName")
	if name == "" {
		return false
	}
	class, err := e.Get(ctx, object.Ref{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass", Name: name})
	if apierrors.IsForbidden(err) {
		// An account that is confined to its namespace can still read the binder's event.
		return slices.ContainsFunc(e.events(ctx, claim), func(event object.Object) bool { return event.Text("reason") == mode })
	}
	return class.Text("volumeBindingMode") == mode
}

// statusPromises remembers which custom kinds have a controller that reports.
type statusPromises struct {
	known  sync.Map // By API version and kind.
	asking singleflight.Group
}

// neverGetsStatus reports whether a custom kind is mere configuration, as a
// ServiceMonitor is. It is false while that cannot be told.
func (e *Engine) neverGetsStatus(ctx context.Context, ref object.Ref) bool {
	key := ref.APIVersion + " " + ref.Kind
	promised, _, _ := e.promises.asking.Do(key, func() (any, error) {
		if promised, ok := e.promises.known.Load(key); ok {
			return promised, nil
		}
		promised, ok := e.promisesStatus(ctx, ref)
		if ok {
			e.promises.known.Store(key, promised)
		}
		return promised || !ok, nil
	})
	return promised == false
}

func (e *Engine) promisesStatus(ctx context.Context, ref object.Ref) (promised, ok bool) {
	resource, err := e.Resolve(ctx, ref)
	if err != nil {
		return false, false
	}
	definition, err := e.Get(ctx, catalog.Definition(resource.Plural, ref.Group()))
	if apierrors.IsForbidden(err) {
		return e.publishesStatus(ctx, resource)
	}
	return readiness.PromisesStatus(definition, path.Base(ref.APIVersion)), err == nil
}

// publishesStatus reads the same facts from the group's OpenAPI document, which
// is larger than a definition and comes later, but is open to every account.
func (e *Engine) publishesStatus(ctx context.Context, resource cluster.Resource) (promised, ok bool) {
	group, version := path.Split(resource.APIVersion)
	document, _ := e.answer(ctx, cluster.Request{Path: "/openapi/v3/apis/" + url.PathEscape(path.Clean(group)) + "/" + url.PathEscape(version)})
	hasSubresource := false
	for served := range document.Map("paths") {
		hasSubresource = hasSubresource || strings.HasSuffix(served, "/"+resource.Plural+"/{name}/status")
	}
	schemas := document.Map("components", "schemas")
	for name := range schemas {
		for _, kind := range schemas.Items(name, "x-kubernetes-group-version-kind") {
			if kind.Text("kind") == resource.Kind && kind.Text("group")+"/" == group {
				return hasSubresource && readiness.DescribesProgress(schemas.Map(name)), true
			}
		}
	}
	return false, false
}
