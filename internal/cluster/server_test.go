package cluster

import (
	"errors"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/testcluster"
)

// TestAgainstRealServer pins what the stand-ins of the other tests assume.
func TestAgainstRealServer(t *testing.T) {
	server, err := testcluster.Start(t.Context(), t.TempDir(), testcluster.Bare)
	must(t, err)
	defer server.Stop()
	must(t, server.CreateNamespace(t.Context(), "shop"))
	admin := connect(t, Settings{ConfigPath: server.Kubeconfig})

	t.Run("identity", func(t *testing.T) {
		identity, err := admin.Identity(t.Context())
		must(t, err)
		equal(t, "length of the uid", len(identity.UID), 36)

		token, err := server.ConfinedToken(t.Context(), "shop")
		must(t, err)
		identity, err = connect(t, Settings{ConfigPath: server.Kubeconfig, Token: token}).Identity(t.Context())
		must(t, err)
		equal(t, "what a confined account sees", identity.UID, "")
	})

	t.Run("a wrong token beside a good certificate", func(t *testing.T) {
		t.Setenv("KUBE_CONFIG_PATH", server.Kubeconfig)
		_, err := connect(t, Settings{Token: "wrong"}).Do(t.Context(), getOne)
		wantError(t, err, server.URL, ownToken+": Unauthorized")
	})

	t.Run("absence", func(t *testing.T) {
		_, err := admin.Do(t.Context(), getOne)
		equal(t, "an absent object is NotFound", apierrors.IsNotFound(err), true)
		_, err = admin.Do(t.Context(), Request{Resource: Resource{APIVersion: "x.test/v1", Plural: "widgets"}, Name: "w"})
		_, plain := errors.AsType[*NotKubernetesError](err)
		equal(t, "an unserved path is a plain 404", plain, true)
	})

	t.Run("kinds", func(t *testing.T) {
		resource, err := admin.Resolve(t.Context(), "v1", "ConfigMap")
		must(t, err)
		equal(t, "resource", resource, configMaps)
		_, err = admin.Resolve(t.Context(), "batch/v1beta1", "CronJob")
		wantError(t, err, `It serves that group as "batch/v1"`)
		_, err = admin.Resolve(t.Context(), "apps", "Deployment")
		wantError(t, err, `does not serve the kind "Deployment" in "apps"`)
	})

	t.Run("a sick aggregated API is no outage", func(t *testing.T) {
		must(t, server.ApplyYAML(t.Context(), `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.sick.test},
 spec: {group: sick.test, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: shop, name: absent}}}`))
		var response Response
		for response.Code = 404; response.Code == 404 && Sleep(t.Context(), firstPause); {
			response, err = admin.Do(t.Context(), Request{Path: "/apis/sick.test/v1", Impatient: true})
		}
		_, unreachable := errors.AsType[*UnreachableError](err)
		equal(t, "code", response.Code, 503)
		equal(t, "unreachable", unreachable, false)
	})

	t.Run("apply and watch", func(t *testing.T) {
		stream, err := admin.Watch(t.Context(), getOne)
		must(t, err)
		defer stream.Close()
		apply := applyOne
		apply.ContentType, apply.Query = "application/apply-patch+yaml", map[string][]string{"fieldManager": {"test"}}

		apply.Body = []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"web"},"nonsense":1}`)
		_, err = admin.Do(t.Context(), apply)
		equal(t, "IsUntypable", IsUntypable(err), true)

		apply.Body = []byte(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"web"}}`)
		_, err = admin.Do(t.Context(), apply)
		must(t, err)
		event, err := stream.Next()
		must(t, err)
		equal(t, "event", event.Type+" "+event.Object.Ref().String(), "ADDED ConfigMap shop/web")
	})
}
