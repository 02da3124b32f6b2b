package testcluster

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"sigs.k8s.io/yaml"

	"hawser.local/hawser/internal/object"
)

// Parse reads one object from YAML or JSON.
func Parse(document string) (object.Object, error) {
	data, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		return nil, err
	}
	return object.Decode(data)
}

// ApplyYAML applies documents separated by "---" lines, in order.
func (c *Client) ApplyYAML(ctx context.Context, documents string) error {
	for document := range strings.SplitSeq(documents, "\n---\n") {
		o, err := Parse(document)
		if err != nil {
			return err
		}
		if _, err := c.Apply(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// CreateNamespace makes a namespace that accepts pods at once: it has the
// default service account, which a controller would add only later.
func (c *Client) CreateNamespace(ctx context.Context, name string) error {
	return c.ApplyYAML(ctx, fmt.Sprintf(`
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]q}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %[1]q}}`, name))
}

// ConfinedToken returns the token of an account that may do anything inside a
// namespace and has no cluster-wide right.
func (c *Cluster) ConfinedToken(ctx context.Context, namespace string) (string, error) {
	err := c.ApplyYAML(ctx, fmt.Sprintf(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: confined, namespace: %[1]q}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: confined, namespace: %[1]q}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: confined, namespace: %[1]q}]`, namespace))
	if err != nil {
		return "", err
	}
	answer, err := c.Do(ctx, http.MethodPost, "/api/v1/namespaces/"+url.PathEscape(namespace)+"/serviceaccounts/confined/token",
		"application/json", []byte(`{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest"}`))
	if err != nil {
		return "", err
	}
	request, err := object.Decode(answer)
	if err != nil {
		return "", err
	}
	token := request.Text("status", "token")
	confined := NewClient(c.URL, c.CA, token)
	return token, c.await(ctx, "the role binding to take effect", func(ctx context.Context) error {
		_, err := confined.List(ctx, "v1", "ConfigMap", namespace)
		return err
	})
}
