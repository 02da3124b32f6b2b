// Package data has the data sources.
package data

import "hawser.local/hawser/internal/resource"

// Sources returns them by name.
func Sources() map[string]resource.Reader { return nil }

// Ephemeral returns their ephemeral forms by name.
func Ephemeral() map[string]resource.Reader { return nil }
