// Package patch has the resources that own some fields of an existing object.
package patch

import "hawser.local/hawser/internal/resource"

// Types returns them by name.
func Types() map[string]resource.Managed { return nil }
