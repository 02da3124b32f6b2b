package catalog

import "hawser.local/hawser/internal/object"

// Propagation returns how a typed resource's deletion treats its dependents by
// default. A Job's successor must not start while the old pods still run.
func Propagation(kind *Kind) string {
	if kind.Kind == "Job" || kind.Kind == "ReplicationController" {
		return "Foreground"
	}
	return ""
}

// RunOnce is the argument that keeps a Job from running again once its TTL has removed it.
const RunOnce = "run_once"

// AccountToken is the type of a Secret that a controller fills with a service account's token.
const AccountToken = "kubernetes.io/service-account-token"

// Fleeting reports whether the cluster removes the object once it has run.
func Fleeting(live object.Object) bool {
	return live.Ref().GroupKind() == "Job.batch" && live.Get("spec", "ttlSecondsAfterFinished") != nil
}

// LabelledByTemplate reports whether the server gives an object of the kind
// the labels of its pod template, when it has none of its own.
func LabelledByTemplate(kind *Kind) bool {
	return kind.Kind == "Job" || kind.Kind == "ReplicationController"
}

// Companion returns the object that a controller makes for this one, where the
// type's wait is for that instead. It is nil for most kinds.
func Companion(ref object.Ref) *object.Ref {
	if ref.GroupKind() == "Namespace" {
		return &object.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: ref.Name, Name: "default"}
	}
	return nil
}

// Reassigns reports whether a change to the field has the server choose anew
// the values that it assigned beside it, such as a Service's ports.
func (f *Field) Reassigns() bool {
	return f.API == "type" || f.API == "externalTrafficPolicy" || f.API == "ipFamilyPolicy"
}
