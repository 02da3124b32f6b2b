package resource

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
)

// Placeholder stands in a state for a Secret's live value, which Terraform would
// print. `ignore_changes` carries it into a plan, and it must never be written.
const Placeholder = "(value in the cluster)"

// placeholders returns the keys of a canonical Secret that hold the Placeholder.
func placeholders(declared object.Object) []string {
	if !engine.IsSecret(declared.Ref()) {
		return nil
	}
	data, encoded := declared.Map("data"), base64.StdEncoding.EncodeToString([]byte(Placeholder))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(data)), func(key string) bool { return data[key] != Placeholder && data[key] != encoded })
}

// ResolvePlaceholders returns a canonical object with what live has in place of each Placeholder.
func ResolvePlaceholders(declared, live object.Object) object.Object {
	for _, key := range placeholders(declared) {
		declared = declared.With(object.Path{"data", key}, live.Get("data", key))
	}
	return declared
}

// refusePlaceholders stops a new object that would get the Placeholder for a password.
func refusePlaceholders(declared object.Object) error {
	keys := placeholders(declared)
	if len(keys) == 0 {
		return nil
	}
	return &Problem{
		Summary: fmt.Sprintf("Cannot make %s again", declared.Ref()),
		Detail: fmt.Sprintf("Its keys %q changed in the cluster and are under ignore_changes, so the plan does not have their values. Nothing was changed.\n\n"+
			"Apply again with -replace=ADDRESS, which takes them from the configuration.", keys),
	}
}
