package catalog

import (
	"testing"

	"hawser.local/hawser/internal/object"
)

func TestDerivedPullPolicy(t *testing.T) {
	for image, want := range map[string]string{
		"nginx": "Always", "nginx:latest": "Always", "registry:5000/nginx": "Always", "nginx:latest@sha256:ab": "Always",
		"nginx:1.27": "IfNotPresent", "registry:5000/nginx:1": "IfNotPresent", "nginx@sha256:ab": "IfNotPresent",
	} {
		if got := (&Field{API: "imagePullPolicy"}).Derived(object.Object{"image": image}); got != want {
			t.Errorf("%s: got %v, want %s", image, got, want)
		}
	}
}
