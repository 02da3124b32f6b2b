package data

import (
	"encoding/base64"
	"maps"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// withheld stands for a Secret's value where Terraform would print it. It is
// not base64, so whatever takes it for the value fails, and quotes it.
const withheld = "(sensitive: read it from secret_data)"

var secretFields = []catalog.Field{
	{Name: "data", API: "data", Encoding: catalog.PlainBytes, Shape: catalog.Map, Flags: catalog.Sensitive, Description: "The values that are text."},
	{
		Name: "binary_data", API: "data", Encoding: catalog.Base64, Shape: catalog.Map, Flags: catalog.Sensitive,
		Description: "The other values, in base64. A data source also moves here each key that you set in it.",
	},
}

// divideSecret leaves each key in one of a Secret's two maps, which both begin with all.
func divideSecret(state, asked value.Object) {
	texts, encoded := value.Block(state["data"]), value.Block(state["binary_data"])
	for key, v := range encoded {
		_, wanted := asked[key]
		if raw, _ := base64.StdEncoding.DecodeString(value.Text(v)); wanted || !utf8.Valid(raw) {
			delete(texts, key)
		} else {
			delete(encoded, key)
		}
	}
	for key := range asked {
		imply(encoded, key, "")
	}
	if len(encoded) == 0 && asked == nil {
		state["binary_data"] = nil
	}
}

func hideCopies(secret object.Object) {
	for _, key := range engine.SecretCopies(secret) {
		secret.Map("metadata", "annotations")[key] = redact.Mask
	}
}

// withhold takes the values out of a Secret, and returns them. It leaves any other object alone.
func withhold(live object.Object) (values value.Object) {
	if !engine.IsSecret(live.Ref()) {
		return nil
	}
	hideCopies(live)
	values = value.Object{}
	for key, v := range live.Map("data") {
		values[key], live.Map("data")[key] = v, withheld
	}
	return values
}

func ephemeralSecret() source {
	v := newView("", catalog.Lookup("v1", "Secret"), exception{own: secretFields, mustExist: true})
	secret := v.source()
	secret.schema = resource.NewSchema(func() *tfprotov6.Schema {
		schema := v.schema()
		schema.Block.Description = "Reads a Secret, whose values reach neither the state nor a plan file. It is an error if there is none."
		return schema
	})
	// Terraform holds an ephemeral result to its configuration.
	secret.read = asking(func(q query, config value.Object) (value.Object, error) {
		state, err := v.read(q, config)
		if err == nil {
			maps.Copy(value.Block(state["metadata"]), value.Block(config["metadata"]))
		}
		return state, err
	})
	return secret
}
