package cluster

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Resource says where the API serves a kind.
type Resource struct {
	APIVersion, Kind, Plural string
	Namespaced               bool
}

// Request is one call to the API.
type Request struct {
	Method                       string // GET if empty.
	Resource                     Resource
	Namespace, Name, Subresource string
	Path                         string // Instead of the four above, such as "/version".
	Query                        url.Values
	ContentType, Accept          string // JSON if empty.
	Body                         []byte
	Impatient                    bool // The answer is only advice: one quick retry, and a short deadline.
}

// Response is the server's answer. All but Body is filled beside an error too.
type Response struct {
	Code       int
	Body       []byte
	Warnings   []string
	Unanswered bool          // An attempt whose outcome is not known may have taken effect.
	FirstSent  time.Time     // By the server's clock where known, rounded down to its whole seconds.
	Took       time.Duration // From then until the last attempt ended.
}

// path returns the escaped path, in which every name stays one segment.
func (r Request) path() (string, error) {
	if r.Path != "" {
		return r.Path, nil
	}
	prefix, err := groupPath(r.Resource.APIVersion)
	if err != nil {
		return "", err
	}
	writesInPlace := slices.Contains([]string{"PUT", "PATCH", "DELETE"}, r.Method)
	if r.Name == "" && (writesInPlace || r.Subresource != "") {
		// A DELETE without a name would empty the whole collection.
		return "", fmt.Errorf("the %s has no name", r.Resource.Kind)
	}
	if r.Resource.Namespaced && r.Namespace == "" && r.Name != "" {
		// The server would answer NotFound, as if the object were gone.
		return "", fmt.Errorf("the %s %q has no namespace", r.Resource.Kind, r.Name)
	}

	var segments []string
	if r.Resource.Namespaced && r.Namespace != "" {
		segments = []string{"namespaces", r.Namespace}
	}
	segments = append(segments, r.Resource.Plural)
	if r.Name != "" {
		segments = append(segments, r.Name)
	}
	if r.Subresource != "" {
		segments = append(segments, r.Subresource)
	}
	return joinPath(prefix, segments...)
}

// mayAnswerInText is true of logs, and of paths outside the API such as /readyz.
func (r Request) mayAnswerInText() bool {
	return r.Subresource == "log" || strings.HasSuffix(r.Path, "/log") || r.Path != "" && !strings.HasPrefix(r.Path, "/api")
}

func groupPath(apiVersion string) (string, error) {
	path, err := joinPath("/api", apiVersion)
	if group, version, found := strings.Cut(apiVersion, "/"); found {
		path, err = joinPath("/apis", group, version)
	}
	if err != nil {
		return "", fmt.Errorf(`%q is not an API version, such as "v1" or "apps/v1"`, apiVersion)
	}
	return path, nil
}

func joinPath(path string, segments ...string) (string, error) {
	for _, segment := range segments {
		if segment == "" || segment == "." || segment == ".." || strings.Contains(segment, "/") {
			return "", fmt.Errorf(`%q cannot be a name in Kubernetes: a name is not empty, "." or "..", and has no "/"`, segment)
		}
		path += "/" + url.PathEscape(segment)
	}
	return path, nil
}
