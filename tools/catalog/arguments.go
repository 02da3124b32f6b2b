package main

import "hawser.local/hawser/internal/catalog"

// The arguments that the table of exceptions adds to API types.
var (
	secretData = []catalog.Field{
		{Name: "binary_data", API: "data", Encoding: catalog.Base64, Shape: catalog.Map, Flags: catalog.Sensitive, Description: "Secret data, in base64."},
		{Name: "data_wo", API: "data", Encoding: catalog.PlainBytes, Shape: catalog.Map, Flags: catalog.Sensitive | catalog.WriteOnly, Description: "Secret data, as plain text, that stays out of the state."},
		{Name: "binary_data_wo", API: "data", Encoding: catalog.Base64, Shape: catalog.Map, Flags: catalog.Sensitive | catalog.WriteOnly, Description: "Secret data, in base64, that stays out of the state."},
		{Name: "data_wo_revision", Encoding: catalog.Integer, Flags: catalog.Unsent, Description: "Change this number to send data_wo again."},
		{Name: "binary_data_wo_revision", Encoding: catalog.Integer, Flags: catalog.Unsent, Description: "Change this number to send binary_data_wo again."},
	}
	signing = []catalog.Field{
		{Name: "auto_approve", Encoding: catalog.Boolean, Flags: catalog.Unsent, Default: true, Description: "Approve the request."},
		{Name: "certificate", Flags: catalog.Unsent | catalog.ReadOnly, Description: "The issued certificate, in PEM."},
	}
	runOnce = catalog.Field{
		Name: catalog.RunOnce, Encoding: catalog.Boolean, Flags: catalog.Unsent,
		Description: "Once the job is gone, as after `ttl_seconds_after_finished`, run it again only when its configuration changes.",
	}
	issuedToken       = catalog.Field{Name: "token", Flags: catalog.Unsent | catalog.ReadOnly | catalog.Sensitive, Description: "The issued token."}
	defaultSecretName = catalog.Field{Name: "default_secret_name", Flags: catalog.Unsent | catalog.ReadOnly, Description: "Empty since Kubernetes 1.24."}
	cpuTarget         = catalog.Field{
		Name: "target_cpu_utilization_percentage", Encoding: catalog.Integer, Flags: catalog.Unsent | catalog.ZeroIsUnset, Former: int64(80),
		Description: "Short for one metric block that aims at this average CPU utilization.",
		Shorthand: &catalog.Shorthand{
			For:      "metrics",
			Template: `[{"resource":{"name":"cpu","target":{"averageUtilization":%d,"type":"Utilization"}},"type":"Resource"}]`,
		},
	}
)

const noEffect = "Accepted for compatibility. It has no effect."

// ignored is an argument that configurations may hold though the API has no such field.
func ignored(name string, encoding catalog.Encoding) catalog.Field {
	return catalog.Field{Name: name, Encoding: encoding, Flags: catalog.Unsent, Description: noEffect}
}

func ignoredBlock(name string, fields ...catalog.Field) catalog.Field {
	block := ignored(name, catalog.Nested)
	block.Struct, block.MaxItems = &catalog.Struct{Fields: fields}, 1
	return block
}
