package engine

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// secretStandIn replaces each Secret value in a dry run. It is "{}" in base64,
// which passes the checks of every built-in Secret type.
const secretStandIn = "e30="

// Forecast is what a dry run says of a write. The zero Forecast means that it
// would pass, or that the server cannot tell yet.
type Forecast struct {
	// Object is the server's answer, if it would pass.
	Object   object.Object
	Warnings []string
	// Invalid is a refusal that nothing else in this run can lift.
	Invalid error
	// Doubt is a refusal that may be lifted before the write: by a change to a
	// policy, a quota or a CRD, or by a deletion.
	Doubt error
}

// Cause is the server's objection to one field.
type Cause struct {
	// Field is the server's spelling of its path.
	Field   string
	Message string
}

// CheckCreate asks the server, writing nothing, whether it would create the object.
func (e *Engine) CheckCreate(ctx context.Context, c Creation) Forecast {
	w, err := e.writer(ctx, c.Desired.Ref(), c.Owner)
	if errors.Is(err, ErrNoNamespace) {
		return Forecast{Invalid: err}
	} else if err != nil {
		return Forecast{}
	}
	w.dryRun = true
	// POST, because it validates before it looks for an existing object.
	answer, err := w.post(ctx, withoutSecrets(c.Desired))
	forecast := Forecast{Object: answer, Warnings: w.last.Warnings}
	switch {
	case c.Provided && !isMalformed(err):
	case apierrors.IsAlreadyExists(err):
		if live, _ := e.Get(ctx, w.ref); live != nil {
			forecast.Doubt = &ExistsError{live}
		}
	case isMalformed(err) && catalog.Builtin(w.ref.Group()):
		forecast.Invalid = err
	case isRefusal(err):
		forecast.Doubt = err
	}
	return forecast
}

// CheckUpdate asks the server, writing nothing, whether it would make the
// change. fresh gives the object as a create would send it.
func (e *Engine) CheckUpdate(ctx context.Context, c Change, fresh func() object.Object) Forecast {
	var forecast Forecast
	// The dry run of a Secret's update would carry its values.
	if !IsSecret(c.Desired.Ref()) {
		result, err := e.update(ctx, c, true)
		var conflict *ConflictError
		if !isRefusal(err) && !errors.As(err, &conflict) {
			return Forecast{Object: result.Object, Warnings: result.Warnings}
		}
		forecast.Doubt = err
	}
	// Only what is invalid in a new object too may fail the plan: `-replace`,
	// the remedy for any other refusal, plans the update first.
	created := e.CheckCreate(ctx, Creation{Owner: c.Owner, Desired: fresh()})
	forecast.Warnings, forecast.Invalid = created.Warnings, created.Invalid
	return forecast
}

func withoutSecrets(o object.Object) object.Object {
	if !IsSecret(o.Ref()) || o["data"] == nil {
		return o
	}
	standIns := map[string]any{}
	for key := range o.Map("data") {
		standIns[key] = secretStandIn
	}
	return o.With(object.Path{"data"}, standIns)
}

// isRefusal reports whether the server judged the object and said no.
func isRefusal(err error) bool {
	if apierrors.IsForbidden(err) {
		return !lacksPrerequisite(err) && !lacksRight(err)
	}
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) || byWebhook(err)
}

// isMalformed reports whether the server's own validation rejects the object,
// whatever else is in the cluster.
func isMalformed(err error) bool {
	if byWebhook(err) {
		return false
	}
	if apierrors.IsBadRequest(err) {
		return true
	}
	// An admission policy's causes name no field.
	return apierrors.IsInvalid(err) && slices.ContainsFunc(Causes(err), func(c Cause) bool { return !c.isAllocation() })
}

// isAllocation reports whether a port or address is taken, which this run may change.
func (c Cause) isAllocation() bool { return strings.Contains(c.Message, "allocate") }

// A webhook chooses its own status and causes, so only the server's prefix identifies it.
func byWebhook(err error) bool { return strings.HasPrefix(statusOf(err).Message, "admission webhook ") }

// lacksRight tells the authorizer's 403 from admission's, and from RBAC's rule against escalation.
func lacksRight(err error) bool {
	message := statusOf(err).Message
	return strings.Contains(message, `" cannot `) || strings.Contains(message, "attempting to grant RBAC permissions")
}

// unknownField finds the fields in a strict decoding error, which has no causes.
var unknownField = regexp.MustCompile(`unknown field "([^"]+)"`)

// Causes returns the fields that the server objected to, if it named any.
func Causes(err error) []Cause {
	status := statusOf(err)
	var causes []Cause
	for _, match := range unknownField.FindAllStringSubmatch(status.Message, -1) {
		causes = append(causes, Cause{match[1], "The cluster does not know this field. Check its spelling; if that is right, the cluster or the CRD is too old for it."})
	}
	if len(causes) > 0 {
		return causes
	}
	for _, cause := range status.Details.Causes {
		if cause.Field != "" && cause.Field != "<nil>" {
			causes = append(causes, Cause{cause.Field, cause.Message})
		}
	}
	return causes
}
