package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"hawser.local/hawser/internal/redact"
)

// AKS logs in to Azure Kubernetes Service through Microsoft Entra ID.
type AKS struct {
	TenantID, ClientID        string
	ClientSecret              string
	ClientCertificate         string // PEM text with the key, or the path of a PEM or PKCS #12 file.
	ClientCertificatePassword string
	FederatedTokenFile        string
	ServerID, Environment     string
	ManagedIdentity           bool
}

// aksServerID is the application that stands for every AKS API server.
const aksServerID = "6dae42f8-4368-4678-94ff-3960e28e3630"

// azureCloud accepts the azurerm provider's names and kubelogin's. The zero
// value leaves the choice to AZURE_AUTHORITY_HOST.
func azureCloud(name string) (cloud.Configuration, bool) {
	switch strings.ToLower(name) {
	case "public", "azurepubliccloud":
		return cloud.AzurePublic, true
	case "usgovernment", "azureusgovernmentcloud":
		return cloud.AzureGovernment, true
	case "china", "azurechinacloud":
		return cloud.AzureChina, true
	}
	return cloud.Configuration{}, name == ""
}

func (a *AKS) check(found *problems) {
	if a == nil {
		return
	}
	found.exclusive(choice{"aks.client_secret", a.ClientSecret != ""}, choice{"aks.client_certificate", a.ClientCertificate != ""},
		choice{"aks.federated_token_file", a.FederatedTokenFile != ""}, choice{"aks.managed_identity", a.ManagedIdentity})
	if _, ok := azureCloud(a.Environment); !ok {
		found.add("aks.environment", `must be "public", "usgovernment" or "china", not %q`, a.Environment)
	}
}

func (a *AKS) login() *cloudLogin {
	redact.Add(a.ClientSecret, a.ClientCertificatePassword)
	description := "the aks login"
	if a.ClientID != "" {
		description += " as client " + a.ClientID
	}
	return &cloudLogin{description, a.token}
}

func (a *AKS) token(ctx context.Context) (string, time.Time, error) {
	credential, err := a.credential()
	if err != nil {
		return "", time.Time{}, err
	}
	scope := strings.TrimSuffix(cmp.Or(a.ServerID, aksServerID), "/.default") + "/.default"
	token, err := credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{scope}})
	return token.Token, token.ExpiresOn, err
}

func (a *AKS) hasProof() bool {
	return a.ClientSecret != "" || a.ClientCertificate != "" || a.FederatedTokenFile != ""
}

// credential turns instance discovery off: it costs a request to check an
// authority that is either built in or the user's own choice.
func (a *AKS) credential() (azcore.TokenCredential, error) {
	var options azcore.ClientOptions
	options.Cloud, _ = azureCloud(a.Environment)
	switch {
	case a.ManagedIdentity && a.ClientID != "":
		return azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{ID: azidentity.ClientID(a.ClientID)})
	case a.ManagedIdentity:
		return azidentity.NewManagedIdentityCredential(nil)
	case a.ClientID != "" || a.hasProof():
		return a.withEnvironment().application(options)
	}
	return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{
		ClientOptions: options, TenantID: a.TenantID, DisableInstanceDiscovery: true,
	})
}

// withEnvironment completes a named application from the SDK's variables. The
// default chain would ignore the name, and might log in as someone else.
func (a *AKS) withEnvironment() *AKS {
	filled := *a
	fill(&filled.TenantID, "AZURE_TENANT_ID")
	fill(&filled.ClientID, "AZURE_CLIENT_ID")
	fill(&filled.ClientCertificatePassword, "AZURE_CLIENT_CERTIFICATE_PASSWORD")
	if !a.hasProof() {
		filled.ClientSecret = os.Getenv("AZURE_CLIENT_SECRET")
		filled.ClientCertificate = os.Getenv("AZURE_CLIENT_CERTIFICATE_PATH")
		filled.FederatedTokenFile = os.Getenv("AZURE_FEDERATED_TOKEN_FILE")
		redact.Add(filled.ClientSecret)
	}
	return &filled
}

func (a *AKS) application(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	switch {
	case a.TenantID == "" || a.ClientID == "":
		return nil, errors.New("aks needs both tenant_id and client_id, or AZURE_TENANT_ID and AZURE_CLIENT_ID")
	case a.ClientSecret != "":
		return azidentity.NewClientSecretCredential(a.TenantID, a.ClientID, a.ClientSecret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	case a.ClientCertificate != "":
		return a.certificateCredential(options)
	case a.FederatedTokenFile != "":
		return azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{
			ClientOptions: options, DisableInstanceDiscovery: true,
			TenantID: a.TenantID, ClientID: a.ClientID, TokenFilePath: expandHome(a.FederatedTokenFile),
		})
	}
	return nil, errors.New("aks.client_id needs one of client_secret, client_certificate, federated_token_file and managed_identity")
}

func (a *AKS) certificateCredential(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	data, err := contentsOrFile("aks.client_certificate", a.ClientCertificate, "-----BEGIN")
	if err != nil {
		return nil, err
	}
	certificates, key, err := azidentity.ParseCertificates(data, []byte(a.ClientCertificatePassword))
	if err != nil {
		return nil, fmt.Errorf("aks.client_certificate must hold a certificate and its private key, as PEM or PKCS #12: %w", err)
	}
	return azidentity.NewClientCertificateCredential(a.TenantID, a.ClientID, certificates, key,
		&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
}
