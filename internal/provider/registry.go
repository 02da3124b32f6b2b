package provider

import (
	"maps"
	"sync"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/bundle"
	"hawser.local/hawser/internal/resource/data"
	"hawser.local/hawser/internal/resource/function"
	"hawser.local/hawser/internal/resource/manifest"
	"hawser.local/hawser/internal/resource/patch"
	"hawser.local/hawser/internal/resource/request"
	"hawser.local/hawser/internal/resource/typed"
)

var (
	resources = sync.OnceValue(func() map[string]resource.Managed {
		return union(wholeObjects(), request.Types(), patch.Types(), bundle.Types())
	})
	ephemeralResources = sync.OnceValue(func() map[string]resource.Reader { return union(request.Ephemeral(), data.Ephemeral()) })
	dataSources        = sync.OnceValue(data.Sources)
	functions          = sync.OnceValue(function.All)
)

// wholeObjects returns the types that each own one stored object.
func wholeObjects() map[string]resource.Managed {
	all := map[string]resource.Managed{"kubernetes_manifest": resource.Lifecycle{Form: manifest.Form{}}}
	for i := range catalog.Types {
		if t := &catalog.Types[i]; t.Lifecycle == catalog.Stored {
			all[t.Name] = resource.Lifecycle{Form: typed.New(t)}
		}
	}
	return all
}

func union[T any](parts ...map[string]T) map[string]T {
	all := map[string]T{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}
