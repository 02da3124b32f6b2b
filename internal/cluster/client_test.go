package cluster

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/product"
)

func TestPaths(t *testing.T) {
	roles := Resource{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole", Plural: "clusterroles"}
	for want, request := range map[string]Request{
		"/api/v1/namespaces/shop/configmaps/web":                          getOne,
		"/api/v1/namespaces/shop/configmaps/web/status":                   {Resource: configMaps, Namespace: "shop", Name: "web", Subresource: "status"},
		"/api/v1/configmaps":                                              {Resource: configMaps},
		"/apis/rbac.authorization.k8s.io/v1/clusterroles/a:b%3Fc%23%252F": {Resource: roles, Namespace: "ignored", Name: "a:b?c#%2F"},
		`".." cannot be a name`:                                           {Resource: roles, Name: ".."},
		`"." cannot be a name`:                                            {Resource: configMaps, Namespace: "."},
		`"a/b" cannot be a name`:                                          {Resource: roles, Name: "a/b"},
		`"a/b/c" is not an API version`:                                   {Resource: Resource{APIVersion: "a/b/c"}},
		"the ClusterRole has no name":                                     {Method: "DELETE", Resource: roles},
		`the ConfigMap "web" has no namespace`:                            {Resource: configMaps, Name: "web"},
	} {
		path, err := request.path()
		if strings.HasPrefix(want, "/") {
			equal(t, "path", path, want)
		} else {
			wantError(t, err, want)
		}
	}
}

func TestRequestOnTheWire(t *testing.T) {
	settings := serve(t, func(w http.ResponseWriter, r *http.Request) {
		equal(t, "request", r.Method+" "+r.RequestURI, "PATCH /k8s/c-1/api/v1/namespaces/shop/configmaps/a%3Fb?fieldManager=a%26b")
		equal(t, "content type", r.Header.Get("Content-Type"), "application/apply-patch+yaml")
		equal(t, "user agent", r.UserAgent(), "hawser/"+product.Version)
		w.Header().Add("Warning", `299 - "first"`)
		w.Header().Add("Warning", `299 - "a \"second\""`)
		status(422, "Invalid", "no")(w, r)
	})
	*settings.Host += "/k8s/c-1/"
	request := applyOne
	request.Name, request.ContentType, request.Query = "a?b", "application/apply-patch+yaml", url.Values{"fieldManager": {"a&b"}}
	response, err := connect(t, settings).Do(t.Context(), request)
	wantError(t, err, "no")
	equal(t, "code", response.Code, 422)
	equal(t, "warnings", strings.Join(response.Warnings, "|"), `first|a "second"`)
}

func TestLogsAreText(t *testing.T) {
	for _, text := range []string{"", "panic: oops\n", "{\"level\":\"info\"}\n{\"level\":"} {
		client, _ := scripted(t, answer(page(200, "text/plain", text)))
		request := getOne
		request.Subresource = "log"
		response, err := client.Do(t.Context(), request)
		must(t, err)
		equal(t, "log", string(response.Body), text)
	}
}

func TestIdentityIsAskedOnce(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"u-1": page(200, "application/json", `{"metadata":{"uid":"u-1"}}`),
		"":    status(403, "Forbidden", "no"),
	} {
		client, attempts := scripted(t, answer(http.NotFound), answer(handler))
		_, err := client.Identity(t.Context())
		wantError(t, err, "404")
		var all sync.WaitGroup
		for range 20 {
			all.Go(func() {
				if got, err := client.Identity(t.Context()); got.UID != want || err != nil {
					t.Errorf("got %q, %v, want %q", got, err, want)
				}
			})
		}
		all.Wait()
		equal(t, "requests, the failed one included", attempts.Load(), 2)
	}
}

func TestWatch(t *testing.T) {
	const added = `{"type":"ADDED","object":{"size":9007199254740993}}` + "\n"
	for tail, is := range map[string]func(error) bool{
		"":             func(err error) bool { return errors.Is(err, io.EOF) },
		`{"type":"MOD`: func(err error) bool { return errors.Is(err, io.EOF) },
		`{"type":"ERROR","object":{"kind":"Status","code":410,"reason":"Expired"}}`: apierrors.IsResourceExpired,
	} {
		client, _ := scripted(t, reset, answer(func(w http.ResponseWriter, r *http.Request) {
			equal(t, "request", r.URL.RequestURI(), "/api/v1/namespaces/shop/configmaps?fieldSelector=metadata.name%3Dweb&watch=true")
			page(200, "application/json", added+tail)(w, r)
		}))
		stream, err := client.Watch(t.Context(), getOne)
		must(t, err)
		event, err := stream.Next()
		must(t, err)
		size, _ := event.Object.Int("size")
		equal(t, "type", event.Type, "ADDED")
		equal(t, "size", size, 1<<53+1)
		if _, err := stream.Next(); !is(err) {
			t.Errorf("after %q: got %v", tail, err)
		}
		stream.Close()
	}
}

func TestWatchesHoldNoSlotAndEndOnClose(t *testing.T) {
	client := connect(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	var stream *Stream
	for range maxInFlight + 1 {
		var err error
		stream, err = client.Watch(t.Context(), getOne)
		must(t, err)
	}
	go stream.Close()
	_, err := stream.Next()
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}

var (
	widgets = answer(page(200, "application/json", `{"kind":"APIResourceList","resources":[
		{"name":"widgets/status","kind":"Widget"},{"name":"widgets","kind":"Widget","namespaced":true}]}`))
	noKinds  = answer(page(200, "application/json", `{"kind":"APIResourceList"}`))
	plain404 = answer(http.NotFound)
)

func groupsListing(apiVersion string) step {
	return answer(page(200, "application/json", `{"kind":"APIGroupList","groups":[{"name":"x.test","versions":[{"groupVersion":"`+apiVersion+`"}]}]}`))
}

func TestResolveCachesHitsOnly(t *testing.T) {
	client, attempts := scripted(t, noKinds, widgets)
	_, err := client.Resolve(t.Context(), "x.test/v1", "Widget")
	wantError(t, err, `does not serve the kind "Widget" in "x.test/v1"`)
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			got, _ := client.Resolve(t.Context(), "x.test/v1", "Widget")
			equal(t, "resource", got, Resource{"x.test/v1", "Widget", "widgets", true})
		})
	}
	all.Wait()
	equal(t, "requests", attempts.Load(), 2)

	client.Forget("x.test/v1")
	_, err = client.Resolve(t.Context(), "x.test/v1", "Widget")
	must(t, err)
	equal(t, "requests after Forget", attempts.Load(), 3)
}

func TestOnlyKubernetesCanSayThatAKindIsAbsent(t *testing.T) {
	sick := func(r *http.Request) (*http.Response, error) {
		if r.URL.Path == "/apis" {
			return groupsListing("x.test/v1")(r)
		}
		return plain404(r)
	}
	for name, test := range map[string]struct {
		steps  []step
		noKind bool
		want   string
	}{
		"a near miss":         {[]step{widgets}, true, `It does serve "Widget"`},
		"another version":     {[]step{plain404, groupsListing("x.test/v2")}, true, `It serves that group as "x.test/v2"`},
		"served a moment on":  {[]step{plain404, groupsListing("x.test/v1"), widgets}, true, `It does serve "Widget"`},
		"a proxy's 404":       {[]step{plain404}, false, "not as the Kubernetes API does"},
		"a Status everywhere": {[]step{answer(status(404, "NotFound", ""))}, false, "not as the Kubernetes API does"},
		"any JSON":            {[]step{answer(success)}, false, "not as the Kubernetes API does"},
		"listed, yet 404":     {[]step{sick}, false, "APIService"},
		"a sick API":          {[]step{answer(status(503, "ServiceUnavailable", "unavailable"))}, false, "unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, _ := scripted(t, test.steps...)
				_, err := client.Resolve(t.Context(), "x.test/v1", "widget")
				wantError(t, err, test.want)
				_, noKind := errors.AsType[*NoKindError](err)
				equal(t, "NoKindError", noKind, test.noKind)
				equal(t, "IsNotFound", apierrors.IsNotFound(err), false)
			})
		})
	}
}
