// Package bundle has the resource that owns a set of objects.
package bundle

import "hawser.local/hawser/internal/resource"

// Types returns it by name.
func Types() map[string]resource.Managed { return nil }
