// Package product names the provider. The binary, its user agent, its packages
// and the manual all take the version from here.
package product

const (
	// Address is the provider's source address.
	Address = "hawser.local/hawser/kubernetes"
	// Version is the provider's version.
	Version = "0.1.0"
)
