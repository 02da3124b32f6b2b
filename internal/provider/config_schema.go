package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/resource"
)

var configSchema = resource.NewSchema(func() *tfprotov6.Schema {
	const execDescription = "Log in by running a credential plugin."
	clusters := resource.Nested(
		resource.Optional("clusters", nil, "More connections, by name. A resource picks one with its `cluster` argument."),
		append(connectionAttributes(), resource.Nested(resource.Optional("exec", nil, execDescription), execAttributes()...))...,
	)
	clusters.NestedType.Nesting = tfprotov6.SchemaObjectNestingModeMap
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Attributes: append(connectionAttributes(), clusters,
			resource.Optional(resource.DefaultLabels, resource.StringMap,
				"Labels for the metadata of every object that a resource or bundle owns, unless it sets the key itself. Selectors and pod templates never get them."),
			resource.Optional(resource.DefaultAnnotations, resource.StringMap, "Annotations, added in the same way. Plans show them, so they are no place for a secret."),
			resource.Optional("ignore_annotations", resource.StringList, "Regular expressions for annotation keys that are not drift unless declared."),
			resource.Optional("ignore_labels", resource.StringList, "Regular expressions for label keys that are not drift unless declared."),
		),
		BlockTypes: []*tfprotov6.SchemaNestedBlock{
			resource.Listed(resource.SingleBlock("exec", execDescription, execAttributes()...), 1),
			resource.Listed(resource.SingleBlock("experiments", "Has no effect.", resource.Optional("manifest_resource", tftypes.Bool, "Has no effect.")), 1),
		},
	}}
})

func text(name, description string) *tfprotov6.SchemaAttribute {
	return resource.Optional(name, tftypes.String, description)
}

func secret(name, description string) *tfprotov6.SchemaAttribute {
	return resource.Sensitive(text(name, description))
}

func connectionAttributes() []*tfprotov6.SchemaAttribute {
	return []*tfprotov6.SchemaAttribute{
		text("host", "The API server's URL. Or `KUBE_HOST`."),
		secret("token", "A bearer token. Or `KUBE_TOKEN`."),
		text("username", "The user for basic authentication. Or `KUBE_USER`."),
		secret("password", "The password for basic authentication. Or `KUBE_PASSWORD`."),
		secret("client_certificate", "A client certificate, in PEM. Or `KUBE_CLIENT_CERT_DATA`."),
		secret("client_key", "The client certificate's key, in PEM. Or `KUBE_CLIENT_KEY_DATA`."),
		text("cluster_ca_certificate", "The certificates that sign the server's, in PEM. Or `KUBE_CLUSTER_CA_CERT_DATA`."),
		text("tls_server_name", "The name to expect in the server's certificate. Or `KUBE_TLS_SERVER_NAME`."),
		resource.Optional("insecure", tftypes.Bool, "Do not verify the server's certificate. Or `KUBE_INSECURE`."),
		secret("proxy_url", "An HTTP or SOCKS5 proxy for all requests. Or `KUBE_PROXY_URL`."),
		secret("kubeconfig", "The contents of a kubeconfig."),
		text("config_path", "A kubeconfig file. It may be written during the apply. Or `KUBE_CONFIG_PATH`."),
		resource.Optional("config_paths", resource.StringList, "Kubeconfig files, merged as kubectl merges them. Or `KUBE_CONFIG_PATHS`."),
		resource.Optional("load_config_file", tftypes.Bool, "Read `KUBECONFIG`, or else `~/.kube/config`, if no path, contents or host is given. Or `KUBE_LOAD_CONFIG_FILE`."),
		text("config_context", "The kubeconfig's context to use. Or `KUBE_CTX`."),
		text("config_context_cluster", "The kubeconfig's cluster to use in place of the context's. Or `KUBE_CTX_CLUSTER`."),
		text("config_context_auth_info", "The kubeconfig's user to use in place of the context's. Or `KUBE_CTX_AUTH_INFO`."),
		resource.Nested(resource.Optional("eks", nil, "Log in to Amazon EKS, with the AWS SDK's credential chain."),
			resource.Required("cluster_name", tftypes.String, "The cluster's name in EKS."),
			text("region", "The STS region. By default the SDK's, or else `us-east-1`."),
			text("profile", "A profile of the shared AWS configuration."),
			text("role_arn", "A role to assume first."),
		),
		resource.Nested(resource.Optional("gke", nil, "Log in to Google Kubernetes Engine, by default with application default credentials."),
			secret("credentials", "A credentials file's contents, or its path."),
			text("impersonate_service_account", "A service account to impersonate."),
		),
		resource.Nested(resource.Optional("aks", nil, "Log in to Azure Kubernetes Service through Microsoft Entra ID."),
			text("tenant_id", "The application's tenant. Or `AZURE_TENANT_ID`."),
			text("client_id", "The service principal's or managed identity's client id."),
			secret("client_secret", "The service principal's secret."),
			secret("client_certificate", "The service principal's certificate and key: PEM text, or the path of a PEM or PKCS #12 file."),
			secret("client_certificate_password", "The password of that certificate."),
			text("federated_token_file", "The file that holds a workload identity's token."),
			resource.Optional("managed_identity", tftypes.Bool, "Use the machine's managed identity."),
			text("server_id", "The token's audience. By default the application that stands for every AKS API server."),
			text("environment", "The Azure cloud: `public`, `usgovernment` or `china`."),
		),
	}
}

func execAttributes() []*tfprotov6.SchemaAttribute {
	return []*tfprotov6.SchemaAttribute{
		resource.Required("api_version", tftypes.String, "The plugin's API version, such as `client.authentication.k8s.io/v1`."),
		resource.Required("command", tftypes.String, "The program to run."),
		resource.Optional("args", resource.StringList, "Its arguments."),
		resource.Sensitive(resource.Optional("env", resource.StringMap, "More variables for its environment.")),
	}
}
