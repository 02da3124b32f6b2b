package cluster

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// fault is the class of a failed attempt, which decides what happens next.
type fault int

const (
	final        fault = iota // The same request would fail again.
	passing                   // The cluster is busy, or a part of it is not ready.
	doubtful                  // A 500 of unknown cause.
	silent                    // Nothing came from the cluster itself.
	rejected                  // The server refused the credential.
	noCredential              // The login gave none.
)

// classifyFailure judges an attempt that got no whole answer.
func (c *Client) classifyFailure(err error, request Request, f *flight) outcome {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // Its text repeats the URL, query included.
	}
	if !f.loggedIn.Load() {
		return c.classifyLoginFailure(err)
	}
	if advice := tlsAdvice(err); advice != "" {
		return outcome{err: &UnreachableError{c.endpoint, fmt.Errorf("%w. %s", err, advice)}}
	}
	failed := outcome{fault: silent, uncertain: f.sent.Load(), err: &UnreachableError{c.endpoint, err}}
	if failed.uncertain && request.Method != http.MethodGet && errors.Is(err, errNoAnswer) {
		failed.fault = passing // One slow webhook does not make the cluster silent.
	}
	return failed
}

func (c *Client) classifyLoginFailure(err error) outcome {
	failure := &LoginError{Endpoint: c.endpoint, Cause: err}
	if _, ok := errors.AsType[passingLoginError](err); ok {
		return outcome{fault: silent, err: failure}
	}
	return outcome{fault: noCredential, err: failure}
}

// tlsAdvice returns "" unless the two sides could not agree on TLS.
func tlsAdvice(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "Check that cluster_ca_certificate, or the kubeconfig, belongs to this cluster; tls_server_name sets the name to expect"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return "Check the scheme and the port of the URL"
	}
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" {
		return "The server refused the TLS handshake: check the client certificate"
	}
	return ""
}

// classifyAnswer judges an answer that was read to its end.
func (c *Client) classifyAnswer(request Request, answer *http.Response, body []byte) outcome {
	code := answer.StatusCode
	looksLikeJSON := bytes.HasPrefix(bytes.TrimSpace(body), []byte("{"))
	switch succeeded := code/100 == 2; {
	case succeeded && (request.mayAnswerInText() && !isHTML(answer) || looksLikeJSON && json.Valid(body)):
		return outcome{body: body}
	case succeeded && len(body) == 0, looksLikeJSON && !json.Valid(body):
		return outcome{fault: doubtful, uncertain: true, err: &UnreachableError{c.endpoint, io.ErrUnexpectedEOF}}
	}

	failed := outcome{err: statusError(body), retryAfter: retryAfter(answer), uncertain: code >= 500}
	if failed.err == nil {
		failed.err = &NotKubernetesError{Code: code, URL: c.endpoint.URL + answer.Request.URL.Path}
		if fromGateway(answer) {
			failed.fault, failed.err = silent, &UnreachableError{c.endpoint, failed.err}
			return failed
		}
	}
	failed.fault = faultOf(code, failed.err)
	if failed.fault == rejected {
		now := time.Now().Add(time.Duration(c.skew.Load()))
		failed.err = &LoginError{c.endpoint, apierrors.NewUnauthorized("Unauthorized"), c.login.rejectionAdvice(now)}
	}
	failed.uncertain = failed.uncertain && failed.fault != final
	return failed
}

// faultOf goes by the message where it must: the server gives all of these
// the same code and no reason.
func faultOf(code int, err error) fault {
	switch {
	case says(err, "denied the request", "denied request"): // A webhook may deny with any code.
		return final
	case code == http.StatusUnauthorized:
		return rejected
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests,
		code == http.StatusBadGateway, code == http.StatusServiceUnavailable, code == http.StatusGatewayTimeout:
		return passing
	case code != http.StatusInternalServerError, IsUntypable(err):
		return final
	case says(err, "request is too large", "larger than max"):
		return final
	case says(err, "etcdserver:", "failed calling webhook"), apierrors.IsServerTimeout(err):
		return passing
	}
	return doubtful
}

// IsUntypable reports the 500 with which server-side apply refuses a body, or a
// live object, that does not fit the schema: it has an unknown field, a value
// of the wrong type or a duplicate list key.
func IsUntypable(err error) bool {
	return apierrors.IsInternalError(err) &&
		says(err, "failed to create typed patch object", "failed to create typed live object", "to smd typed")
}

func says(err error, phrases ...string) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(status.ErrStatus.Message, phrase) })
}

// statusError returns nil unless the body is a Kubernetes Status.
func statusError(body []byte) error {
	var status metav1.Status
	if json.Unmarshal(body, &status) != nil || status.Kind != "Status" {
		return nil
	}
	omitQuotedValues(&status)
	return &apierrors.StatusError{ErrStatus: status}
}

// fromGateway tells a load balancer that has no backend, or no route, from the
// API server, which marks even the plain 503 of a sick aggregated API with an Audit-Id.
func fromGateway(answer *http.Response) bool {
	lost := answer.StatusCode >= 500 || answer.StatusCode == http.StatusNotFound && isHTML(answer)
	return lost && answer.Header.Get("Audit-Id") == "" &&
		!strings.HasPrefix(answer.Header.Get("Content-Type"), "application/json")
}

func isHTML(answer *http.Response) bool {
	return strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html")
}

func retryAfter(answer *http.Response) time.Duration {
	header := answer.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}
