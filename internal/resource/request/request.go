// Package request has the resources that ask the cluster for something rather
// than store an object in it: a token, a certificate, or the service account
// that a controller makes. Their arguments come from the catalog.
package request

import (
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
)

// Types returns them by name.
func Types() map[string]resource.Managed {
	all := map[string]resource.Managed{}
	for i := range catalog.Types {
		switch t := &catalog.Types[i]; t.Lifecycle {
		case catalog.DefaultServiceAccount:
			all[t.Name] = resource.Lifecycle{Form: defaultAccount{typed.New(t)}}
		case catalog.SigningRequest:
			all[t.Name] = certificateResource{newGrant(t, certificates{})}
		case catalog.TokenRequest:
			all[t.Name] = newGrant(t, tokens{})
		case catalog.Stored:
		}
	}
	return all
}

// Ephemeral returns their ephemeral forms by name.
func Ephemeral() map[string]resource.Reader {
	return map[string]resource.Reader{
		"kubernetes_token_request_v1":               resource.Ephemeral{Reader: ephemeralToken{formOf("kubernetes_token_request_v1")}, Needs: accountOf},
		"kubernetes_certificate_signing_request_v1": resource.Ephemeral{Reader: ephemeralCertificate{formOf("kubernetes_certificate_signing_request_v1")}},
	}
}

func formOf(name string) *typed.Form {
	return typed.New(&catalog.Types[slices.IndexFunc(catalog.Types, func(t catalog.Type) bool { return t.Name == name })])
}
