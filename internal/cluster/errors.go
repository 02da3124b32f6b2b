package cluster

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// ErrUnknown says that a connection's settings are not known yet.
var ErrUnknown = errors.New("the cluster's connection settings are not known yet")

// PendingError says that a kubeconfig file, or something in one, does not exist.
// The apply may yet write it, so a plan treats the connection as unknown.
type PendingError struct {
	Problem  string
	Contexts []string // Those that do exist.
}

func (e *PendingError) Error() string {
	if len(e.Contexts) == 0 {
		return e.Problem
	}
	return e.Problem + ". Its contexts are " + quotedList(e.Contexts)
}

// MissingError says that nothing names a cluster.
type MissingError struct {
	Name      string   // The entry of clusters, or "".
	EmptyHost bool     // The host argument is "".
	Clusters  []string // The entries that a resource could name instead.
}

func (e *MissingError) Error() string {
	place := `the provider "kubernetes" block`
	if e.Name != "" {
		place = fmt.Sprintf("the entry %q of clusters", e.Name)
	}
	if e.EmptyHost {
		return "no cluster is configured: host is empty in " + place +
			". Set it to the API server's URL, or to null to use a kubeconfig"
	}
	advice := "no cluster is configured. Set host and a login, or name a kubeconfig by adding this line to " + place +
		":\n\n  config_path = \"~/.kube/config\""
	if len(e.Clusters) > 0 {
		return advice + "\n\nOr set the resource's cluster argument to one of " + quotedList(e.Clusters)
	}
	if e.Name == "" {
		return advice + "\n\nIf you configured only aliases of the provider, give the resource a provider argument"
	}
	return advice
}

// UnreachableError says that no answer came from the cluster. It says nothing
// about any object.
type UnreachableError struct {
	Endpoint Endpoint
	Cause    error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("%s cannot be reached (login: %s): %v", e.Endpoint, e.Endpoint.Login, e.Cause)
}

func (e *UnreachableError) Unwrap() error { return e.Cause }

// LoginError says that a credential could not be had, or was rejected.
type LoginError struct {
	Endpoint Endpoint
	Cause    error
	Advice   string
}

func (e *LoginError) Error() string {
	text := fmt.Sprintf("could not log in to %s with %s: %v", e.Endpoint, e.Endpoint.Login, e.Cause)
	if e.Advice != "" {
		text += "\n\n" + e.Advice
	}
	return text
}

func (e *LoginError) Unwrap() error { return e.Cause }

// NotKubernetesError is an answer that is neither an object nor a Status: a
// proxy's page, or the API server's plain 404 for a path that it does not serve.
// It never means that an object is gone.
type NotKubernetesError struct {
	Code int
	URL  string
}

func (e *NotKubernetesError) Error() string {
	return fmt.Sprintf("%s answered %d %s, but not as the Kubernetes API does. "+
		"Check that host is the API server, and that whatever stands in front of it works", e.URL, e.Code, http.StatusText(e.Code))
}

// NoKindError says that the API server itself does not serve a kind.
type NoKindError struct {
	APIVersion, Kind string
	Versions         []string // The API versions of the group, if this one is not served.
	Kinds            []string // Kinds of this API version that are spelt alike.
}

func (e *NoKindError) Error() string {
	text := fmt.Sprintf("the cluster does not serve the kind %q in %q", e.Kind, e.APIVersion)
	switch {
	case len(e.Kinds) > 0:
		return text + ". It does serve " + quotedList(e.Kinds)
	case len(e.Versions) > 0:
		return text + ". It serves that group as " + quotedList(e.Versions)
	}
	return text
}

// IsUnserved reports a NoKindError.
func IsUnserved(err error) bool {
	_, ok := errors.AsType[*NoKindError](err)
	return ok
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
