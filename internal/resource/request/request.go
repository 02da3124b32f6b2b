// Package request has the resources that ask the cluster for something.
package request

import "hawser.local/hawser/internal/resource"

// Types returns them by name.
func Types() map[string]resource.Managed { return nil }

// Ephemeral returns their ephemeral forms by name.
func Ephemeral() map[string]resource.Reader { return nil }
