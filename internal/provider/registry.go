package provider

import (
	"sync"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/manifest"
	"hawser.local/hawser/internal/resource/typed"
)

var resources = sync.OnceValue(func() map[string]resource.Managed {
	all := map[string]resource.Managed{
		"kubernetes_manifest": resource.Lifecycle{Form: manifest.Form{}},
	}
	for i := range catalog.Types {
		if t := &catalog.Types[i]; t.Lifecycle == catalog.Stored {
			all[t.Name] = resource.Lifecycle{Form: typed.New(t)}
		}
	}
	return all
})

var dataSources = sync.OnceValue(func() map[string]resource.Reader {
	return map[string]resource.Reader{}
})

var ephemeralResources = sync.OnceValue(func() map[string]resource.Reader {
	return map[string]resource.Reader{}
})

var functions = sync.OnceValue(func() map[string]resource.Function {
	return map[string]resource.Function{}
})
