package request

import (
	"errors"
	"maps"

	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

const accountName = "default"

// defaultAccount is the form of the service account that every namespace gets.
// Destroying it deletes the account, and the controller makes a clean one.
type defaultAccount struct {
	*typed.Form
}

func (a defaultAccount) Options(state value.Object) resource.Options {
	options := a.Form.Options(state)
	options.Provided = true
	return options
}

func (a defaultAccount) Validate(call *resource.Call, config value.Object) error {
	err := a.Form.Validate(call, withName(config))
	if name, known := value.Block(config["metadata"])["name"].(string); known && name != accountName {
		return errors.Join(err, resource.Invalid(value.Path{"metadata", 0, "name"},
			"This resource is for the account named %q. Remove name, or use kubernetes_service_account_v1.", accountName))
	}
	return err
}

func (a defaultAccount) Draft(config, prior value.Object, memory *resource.Memory) value.Object {
	return a.Form.Draft(withName(config), prior, memory)
}

func (a defaultAccount) DraftNew(config, prior value.Object) value.Object {
	return a.Form.DraftNew(withName(config), prior)
}

func withName(config value.Object) value.Object {
	metadata := maps.Clone(value.Block(config["metadata"]))
	if metadata == nil || metadata["name"] != nil {
		return config
	}
	metadata["name"] = accountName
	config = maps.Clone(config)
	config["metadata"] = []any{metadata}
	return config
}
