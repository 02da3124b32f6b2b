// Package function has the provider-defined functions.
package function

import "hawser.local/hawser/internal/resource"

// All returns them by name.
func All() map[string]resource.Function { return nil }
