package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"hawser.local/hawser/internal/object"
)

// group caches what one API version serves.
type group struct {
	gate   gate
	loads  atomic.Int64 // How many have begun.
	latest atomic.Pointer[listing]
}

type listing struct {
	load      int64
	resources []Resource
	versions  []string // The group's other API versions, if this one is not served.
}

// Resolve finds where a kind is served. A hit is cached; a miss is never older
// than the call, so a kind whose CRD was just created is found.
func (c *Client) Resolve(ctx context.Context, apiVersion, kind string) (Resource, error) {
	stored, _ := c.groups.LoadOrStore(apiVersion, &group{gate: make(gate, 1)})
	g := stored.(*group)
	begun := g.loads.Load()
	if resource, ok := g.latest.Load().find(kind); ok {
		return resource, nil
	}
	if err := g.gate.enter(ctx); err != nil {
		return Resource{}, err
	}
	defer g.gate.leave()

	served := g.latest.Load()
	if _, ok := served.find(kind); !ok && (served == nil || served.load <= begun) {
		served = &listing{load: g.loads.Add(1)}
		if err := c.list(ctx, apiVersion, served); err != nil {
			return Resource{}, err
		}
		g.latest.Store(served)
	}
	if resource, ok := served.find(kind); ok {
		return resource, nil
	}
	return Resource{}, &NoKindError{APIVersion: apiVersion, Kind: kind, Versions: served.versions, Kinds: served.alike(kind)}
}

// Forget drops what is cached about an API version.
func (c *Client) Forget(apiVersion string) { c.groups.Delete(apiVersion) }

func (l *listing) find(kind string) (Resource, bool) {
	if l != nil {
		if i := slices.IndexFunc(l.resources, func(r Resource) bool { return r.Kind == kind }); i >= 0 {
			return l.resources[i], true
		}
	}
	return Resource{}, false
}

func (l *listing) alike(kind string) []string {
	var kinds []string
	for _, resource := range l.resources {
		if strings.EqualFold(resource.Kind, kind) || strings.EqualFold(resource.Plural, kind) {
			kinds = append(kinds, resource.Kind)
		}
	}
	return kinds
}

// list believes a 404 only if the server's list of groups agrees. The two
// disagree for a moment when a CRD comes or goes, and for good when an
// aggregated API is sick.
func (c *Client) list(ctx context.Context, apiVersion string, into *listing) error {
	for pause := firstPause; ; pause *= 2 {
		var err error
		if into.resources, err = c.resourcesOf(ctx, apiVersion); !is404(err) {
			return err
		}
		versions, err := c.Versions(ctx, object.Ref{APIVersion: apiVersion}.Group())
		if err != nil {
			return err
		}
		if !slices.Contains(versions, apiVersion) {
			into.versions = versions
			return nil
		}
		if pause > 4*time.Second {
			return fmt.Errorf("%s lists the API %q, but answers 404 for it. Check that API's APIService, and any proxy in between", c.endpoint, apiVersion)
		}
		if !Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

func is404(err error) bool {
	plain, ok := errors.AsType[*NotKubernetesError](err)
	return ok && plain.Code == http.StatusNotFound || apierrors.IsNotFound(err)
}

func (c *Client) resourcesOf(ctx context.Context, apiVersion string) ([]Resource, error) {
	path, err := groupPath(apiVersion)
	if err != nil {
		return nil, err
	}
	var list metav1.APIResourceList
	if err := c.discover(ctx, path, "APIResourceList", &list); err != nil {
		return nil, err
	}
	var resources []Resource
	for _, served := range list.APIResources {
		if !strings.Contains(served.Name, "/") { // Subresources repeat their parent's kind.
			resources = append(resources, Resource{apiVersion, served.Kind, served.Name, served.Namespaced})
		}
	}
	return resources, nil
}

// Versions returns the API versions that a group is served in, the preferred one first.
func (c *Client) Versions(ctx context.Context, groupName string) ([]string, error) {
	var list metav1.APIGroupList
	if err := c.discover(ctx, "/apis", "APIGroupList", &list); is404(err) {
		return nil, &NotKubernetesError{Code: http.StatusNotFound, URL: c.endpoint.URL + "/apis"}
	} else if err != nil {
		return nil, err
	}
	if groupName == "" {
		return []string{"v1"}, nil
	}
	var versions []string
	for _, listed := range list.Groups {
		if listed.Name == groupName {
			for _, version := range listed.Versions {
				versions = append(versions, version.GroupVersion)
			}
		}
	}
	return versions, nil
}

// discover insists on the kind, or any JSON would pass for an empty list.
func (c *Client) discover(ctx context.Context, path, kind string, into runtime.Object) error {
	response, err := c.Do(ctx, Request{Path: path})
	if err != nil {
		return err
	}
	if json.Unmarshal(response.Body, into) != nil || into.GetObjectKind().GroupVersionKind().Kind != kind {
		return &NotKubernetesError{Code: response.Code, URL: c.endpoint.URL + path}
	}
	return nil
}
