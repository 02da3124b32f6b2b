package provider

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/manifest"
	"hawser.local/hawser/internal/value"
)

// ValidateProviderConfig implements tfprotov6.ProviderServer.
func (s *Server) ValidateProviderConfig(ctx context.Context, request *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: request.Config, Diagnostics: s.handle(ctx, "the provider", func(x *exchange) error {
		return configure(&resource.Session{}, x.decode(request.Config, configSchema.Type()))
	})}, nil
}

// ConfigureProvider implements tfprotov6.ProviderServer. It reads no file and asks no cluster.
func (s *Server) ConfigureProvider(ctx context.Context, request *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	// Under a debugger one process serves many runs, so each gets a new session.
	s.session = &resource.Session{}
	manifest.SuitCLI(request.TerraformVersion)
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: s.handle(ctx, "the provider", func(x *exchange) error {
		return configure(x.Session, x.decode(request.Config, configSchema.Type()))
	})}, nil
}

func configure(session *resource.Session, config value.Object) error {
	base := settingsOf(config)
	problems := check(base, nil)
	entries := value.Block(config["clusters"])
	clusters := make(map[string]cluster.Settings, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		path := value.Path{"clusters", value.Key(name)}
		if name == "" {
			problems = append(problems, resource.Invalid(path, "A cluster needs a name."))
		}
		settings := settingsOf(value.Block(entries[name]))
		settings.Unknown = settings.Unknown || value.IsUnknown(entries[name])
		clusters[name], problems = settings, append(problems, check(settings, path)...)
	}
	session.Fleet = cluster.NewFleet(base, clusters, value.IsUnknown(config["clusters"]))

	var labelsErr, annotationsErr, defaultsErr error
	session.Defaults, defaultsErr = resource.DefaultsOf(config)
	session.IgnoreLabels, labelsErr = patterns(config, "ignore_labels")
	session.IgnoreAnnotations, annotationsErr = patterns(config, "ignore_annotations")
	return errors.Join(append(problems, labelsErr, annotationsErr, defaultsErr)...)
}

func check(settings cluster.Settings, path value.Path) []error {
	var problems []error
	for _, problem := range settings.Validate() {
		argument, _, _ := strings.Cut(problem.Argument, ".")
		problems = append(problems, &resource.Problem{
			Summary: "Invalid " + path.To(problem.Argument).String(), Detail: problem.Error() + ".", Path: path.To(argument),
		})
	}
	return problems
}

func patterns(config value.Object, name string) ([]*regexp.Regexp, error) {
	var compiled []*regexp.Regexp
	for i, text := range value.Texts(config[name]) {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, resource.Invalid(value.Path{name, i}, "It must be a regular expression: %v.", err)
		}
		compiled = append(compiled, pattern)
	}
	return compiled, nil
}

// notOfConnection are the provider's arguments that a connection does not wait for.
var notOfConnection = []string{"clusters", "ignore_annotations", "ignore_labels", "experiments", resource.DefaultLabels, resource.DefaultAnnotations}

func settingsOf(arguments value.Object) cluster.Settings {
	text := func(name string) string { return value.Text(arguments[name]) }
	settings := cluster.Settings{
		Host: optional[string](arguments["host"]), Insecure: optional[bool](arguments["insecure"]),
		Username: text("username"), Password: text("password"), Token: text("token"),
		ClientCertificate: text("client_certificate"), ClientKey: text("client_key"),
		ClusterCACertificate: text("cluster_ca_certificate"), TLSServerName: text("tls_server_name"), ProxyURL: text("proxy_url"),
		Kubeconfig: text("kubeconfig"), ConfigPath: text("config_path"), ConfigPaths: value.Texts(arguments["config_paths"]),
		LoadConfigFile: optional[bool](arguments["load_config_file"]), ConfigContext: text("config_context"),
		ConfigContextCluster: text("config_context_cluster"), ConfigContextAuthInfo: text("config_context_auth_info"),
	}
	for name, v := range arguments {
		settings.Unknown = settings.Unknown || !value.IsKnown(v) && !slices.Contains(notOfConnection, name)
	}
	addLogins(&settings, arguments)
	return settings
}

func addLogins(settings *cluster.Settings, arguments value.Object) {
	if exec := value.Block(arguments["exec"]); exec != nil {
		settings.Exec = &cluster.Exec{
			APIVersion: value.Text(exec["api_version"]), Command: value.Text(exec["command"]), Args: value.Texts(exec["args"]), Env: value.TextMap(exec["env"]),
		}
	}
	if eks := value.TextMap(arguments["eks"]); value.Block(arguments["eks"]) != nil {
		settings.EKS = &cluster.EKS{ClusterName: eks["cluster_name"], Region: eks["region"], Profile: eks["profile"], RoleARN: eks["role_arn"]}
	}
	if gke := value.TextMap(arguments["gke"]); value.Block(arguments["gke"]) != nil {
		settings.GKE = &cluster.GKE{Credentials: gke["credentials"], ImpersonateServiceAccount: gke["impersonate_service_account"]}
	}
	if aks := value.TextMap(arguments["aks"]); value.Block(arguments["aks"]) != nil {
		settings.AKS = &cluster.AKS{
			TenantID: aks["tenant_id"], ClientID: aks["client_id"], ClientSecret: aks["client_secret"],
			ClientCertificate: aks["client_certificate"], ClientCertificatePassword: aks["client_certificate_password"],
			FederatedTokenFile: aks["federated_token_file"], ServerID: aks["server_id"], Environment: aks["environment"],
			ManagedIdentity: value.Block(arguments["aks"])["managed_identity"] == true,
		}
	}
}

func optional[T any](v any) *T {
	if known, ok := v.(T); ok {
		return &known
	}
	return nil
}
