package testcluster

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/object"
)

// Client reads and writes plain objects. It shares no code with the provider's
// client, so that a fault there cannot hide itself from the tests. The server's
// refusals are errors that apierrors.IsNotFound and its like understand.
type Client struct {
	host, token string
	manager     string
	subresource string
	http        *http.Client
}

// NewClient returns a client that trusts ca and logs in with token.
func NewClient(host, ca, token string) *Client {
	return &Client{host: host, token: token, manager: "test", http: &http.Client{Transport: Transport(ca)}}
}

// Transport returns an HTTP/2 transport that trusts only ca and uses no proxy.
func Transport(ca string) *http.Transport {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(ca))
	return &http.Transport{
		TLSClientConfig:    &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		ForceAttemptHTTP2:  true,
		DisableCompression: true,
	}
}

// As returns a client that writes under the given field manager.
func (c *Client) As(manager string) *Client {
	changed := *c
	changed.manager = manager
	return &changed
}

// Subresource returns a client for a subresource, such as "status" or "scale".
func (c *Client) Subresource(name string) *Client {
	changed := *c
	changed.subresource = name
	return &changed
}

// Get returns one object.
func (c *Client) Get(ctx context.Context, ref object.Ref) (object.Object, error) {
	return c.call(ctx, http.MethodGet, ref, url.Values{}, "", nil)
}

// List returns the objects of a kind in a namespace, or in all if it is "".
func (c *Client) List(ctx context.Context, apiVersion, kind, namespace string) ([]object.Object, error) {
	list, err := c.Get(ctx, object.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace})
	return list.Items("items"), err
}

// Create posts an object, as kubectl create does.
func (c *Client) Create(ctx context.Context, o object.Object) (object.Object, error) {
	collection := o.Ref()
	collection.Name = ""
	return c.call(ctx, http.MethodPost, collection, url.Values{}, "application/json", o)
}

// Apply writes an object by server-side apply, forcing any conflict.
func (c *Client) Apply(ctx context.Context, o object.Object) (object.Object, error) {
	return c.call(ctx, http.MethodPatch, o.Ref(), url.Values{"force": {"true"}}, string(types.ApplyPatchType), o)
}

// Patch sends a patch, which is any value that encodes as JSON.
func (c *Client) Patch(ctx context.Context, ref object.Ref, format types.PatchType, patch any) (object.Object, error) {
	return c.call(ctx, http.MethodPatch, ref, url.Values{}, string(format), patch)
}

// Delete asks for an object and its dependents to be deleted, and does not wait.
func (c *Client) Delete(ctx context.Context, ref object.Ref) error {
	_, err := c.call(ctx, http.MethodDelete, ref, url.Values{"propagationPolicy": {"Background"}}, "", nil)
	return err
}

func (c *Client) call(ctx context.Context, method string, ref object.Ref, query url.Values, contentType string, body any) (object.Object, error) {
	location, err := c.locate(ctx, ref)
	if err != nil {
		return nil, err
	}
	var payload []byte
	if body != nil {
		query.Set("fieldManager", c.manager)
		if payload, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	answer, err := c.Do(ctx, method, location+"?"+query.Encode(), contentType, payload)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, ref, err)
	}
	return object.Decode(answer)
}

// locate returns an object's path. It asks each time, since tests add and remove kinds.
func (c *Client) locate(ctx context.Context, ref object.Ref) (string, error) {
	root := "/apis/" + ref.APIVersion
	if ref.Group() == "" {
		root = "/api/" + ref.APIVersion
	}
	answer, err := c.Do(ctx, http.MethodGet, root, "", nil)
	if err != nil {
		return "", fmt.Errorf("looking up %s: %w", ref.APIVersion, err)
	}
	var served metav1.APIResourceList
	if err := json.Unmarshal(answer, &served); err != nil {
		return "", err
	}
	for _, resource := range served.APIResources {
		if resource.Kind != ref.Kind || strings.Contains(resource.Name, "/") {
			continue
		}
		if resource.Namespaced && ref.Namespace != "" {
			root = path.Join(root, "namespaces", ref.Namespace)
		}
		return path.Join(root, resource.Name, url.PathEscape(ref.Name), c.subresource), nil
	}
	return "", refusal(http.StatusNotFound, fmt.Appendf(nil, "%s has no kind %s", ref.APIVersion, ref.Kind))
}

// Do sends one request to a path with its query, and returns the answer's body.
func (c *Client) Do(ctx context.Context, method, location, contentType string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.host+location, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", contentType)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		return nil, refusal(response.StatusCode, answer)
	}
	return answer, err
}

func refusal(code int, body []byte) error {
	var status metav1.Status
	if json.Unmarshal(body, &status) != nil {
		status = metav1.Status{Code: int32(code), Message: string(body)}
	}
	return &apierrors.StatusError{ErrStatus: status}
}
