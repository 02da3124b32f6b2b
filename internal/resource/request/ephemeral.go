package request

import (
	"cmp"
	"errors"
	"maps"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

// validateEphemeral checks what a schema cannot say of single blocks: that they are required.
func validateEphemeral(reader resource.Reader, config value.Object, required ...string) error {
	problems := []error{resource.ValidateResults(reader.Schema().Wire().Block, config, nil)}
	for _, name := range required {
		if config[name] == nil {
			problems = append(problems, &resource.Problem{Summary: "Missing " + name + " block", Detail: "Add one."})
		}
	}
	return errors.Join(problems...)
}

// open has issue add to the result of an ephemeral resource, whose arguments are a subset of the form's.
func open(call *resource.Call, form *typed.Form, config value.Object,
	issue func(call *resource.Call, target *resource.Target, request object.Object, result value.Object) error,
) (value.Object, error) {
	target, err := call.Connect(config)
	if err != nil {
		return nil, err
	}
	request, err := form.Object(config)
	if err != nil {
		return nil, err
	}
	call, cancel := call.Within(cmp.Or(resource.Timeout(config, resource.Creating), form.Timeouts.Create))
	defer cancel()
	result := maps.Clone(config)
	return result, issue(call, target, request, result)
}
