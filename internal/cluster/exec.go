package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/yaml"
	clientauthentication "k8s.io/client-go/pkg/apis/clientauthentication/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/transport"
	"k8s.io/client-go/util/connrotation"

	"hawser.local/hawser/internal/redact"
)

const (
	execPatience = 5 * time.Minute // A person may have to log in through a browser.
	maxReport    = 2000            // How many bytes of a command's errors are shown, from their end.
)

// plugins lets connections with one command share its credential, so that a fleet needs one login.
var plugins sync.Map

// plugin runs an exec command. client-go's own runner cannot be interrupted,
// and sends what the command reports to a stream that Terraform does not show.
type plugin struct {
	config api.ExecConfig
	input  string // The value of KUBERNETES_EXEC_INFO.
	tokens *tokenCache

	certificate atomic.Pointer[tls.Certificate]
	connections *connrotation.ConnectionTracker
}

func pluginFor(config *rest.Config) (*plugin, error) {
	var request clientauthentication.ExecCredential // v1beta1 has the same fields.
	request.APIVersion, request.Kind = config.ExecProvider.APIVersion, "ExecCredential"
	if config.ExecProvider.ProvideClusterInfo {
		request.Spec.Cluster = &clientauthentication.Cluster{}
		server, err := rest.ConfigToExecCluster(config)
		if err == nil {
			err = clientauthentication.Convert_clientauthentication_Cluster_To_v1_Cluster(server, request.Spec.Cluster, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	p := &plugin{config: *config.ExecProvider, input: string(input), connections: connrotation.NewConnectionTracker()}
	p.tokens = newTokenCache(p.fetch, execPatience)
	shared, _ := plugins.LoadOrStore(fmt.Sprintf("%q %q %q %q", p.config.Command, p.config.Args, p.config.Env, p.input), p)
	return shared.(*plugin), nil //nolint:forcetypeassert // Only plugins are stored.
}

// attach has a transport present the command's certificate, if it gives one.
func (p *plugin) attach(config *transport.Config) {
	config.TLS.GetCertHolder = &transport.GetCertHolder{GetCert: func() (*tls.Certificate, error) { return p.certificate.Load(), nil }}
	config.DialHolder = &transport.DialHolder{Dial: connrotation.NewDialerWithTracker(config.DialHolder.Dial, p.connections).DialContext}
}

func (p *plugin) fetch(ctx context.Context) (string, time.Time, error) {
	output, err := p.run(ctx)
	if err != nil {
		return "", time.Time{}, err
	}
	status, err := parseCredential(output, p.config.APIVersion)
	if err != nil {
		return "", time.Time{}, err
	}
	if err := p.present(status.ClientCertificateData, status.ClientKeyData); err != nil {
		return "", time.Time{}, fmt.Errorf("the command's certificate cannot be used: %w", err)
	}
	if status.ExpirationTimestamp == nil {
		return status.Token, time.Now().AddDate(1, 0, 0), nil
	}
	return status.Token, status.ExpirationTimestamp.Time, nil
}

// parseCredential takes YAML as well as JSON, as client-go does.
func parseCredential(output []byte, apiVersion string) (*clientauthentication.ExecCredentialStatus, error) {
	var answer clientauthentication.ExecCredential
	output, err := yaml.ToJSON(output)
	// A parser's error may quote the credential.
	if err != nil || json.Unmarshal(output, &answer) != nil || answer.Status == nil || answer.Status.Token == "" && answer.Status.ClientKeyData == "" {
		return nil, fmt.Errorf("the command did not print an ExecCredential of %s with a token or a certificate", apiVersion)
	}
	redact.Add(answer.Status.Token, answer.Status.ClientKeyData)
	if answer.APIVersion != apiVersion {
		return nil, fmt.Errorf("the command answered in %q, and is configured for %q: make the two agree", answer.APIVersion, apiVersion)
	}
	return answer.Status, nil
}

// present switches to a certificate, or to none. It closes the connections that
// were made with another, since they keep it for life.
func (p *plugin) present(certificate, key string) (err error) {
	var pair tls.Certificate
	if certificate != "" || key != "" {
		if pair, err = tls.X509KeyPair([]byte(certificate), []byte(key)); err != nil {
			return err
		}
	}
	if old := p.certificate.Swap(&pair); old != nil && !old.Leaf.Equal(pair.Leaf) {
		p.connections.CloseAll()
	}
	return nil
}

func (p *plugin) run(ctx context.Context) ([]byte, error) {
	if p.config.InteractiveMode == api.AlwaysExecInteractiveMode {
		return nil, errors.New("its interactiveMode is Always, and a provider has no terminal")
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, p.config.Command, p.config.Args...) //nolint:gosec // The user names it.
	command.Stdout, command.Stderr, command.Env = &stdout, &stderr, os.Environ()
	for _, variable := range p.config.Env {
		command.Env = append(command.Env, variable.Name+"="+variable.Value)
	}
	command.Env = append(command.Env, "KUBERNETES_EXEC_INFO="+p.input)
	command.WaitDelay = time.Second // A browser that it opened may hold its output open.
	switch err := command.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case command.Process == nil:
		return nil, fmt.Errorf("%w\n\n%s", err, cmp.Or(p.config.InstallHint, "Install it where Terraform runs, or give its full path."))
	default:
		return nil, fmt.Errorf("the command failed (%w)%s", cmp.Or(ctx.Err(), err), report(stderr.String(), command))
	}
}

// report quotes what a command said, without the secrets that it was given or may have got.
func report(text string, command *exec.Cmd) string {
	secretName := regexp.MustCompile(`(?i)secret|token$|passw|passphrase|key$`)
	settings := slices.Concat(command.Env, command.Args)
	for i, argument := range command.Args[:len(command.Args)-1] {
		if next := command.Args[i+1]; strings.HasPrefix(argument, "-") && !strings.Contains(argument, "=") && !strings.HasPrefix(next, "-") {
			settings = append(settings, argument+"="+next)
		}
	}
	for _, setting := range settings {
		if name, secret, _ := strings.Cut(setting, "="); len(secret) > 3 && secretName.MatchString(name) {
			text = strings.ReplaceAll(text, secret, redact.Mask)
		}
	}
	token := regexp.MustCompile(`(eyJ|k8s-aws-v1\.|ya29\.)[\w.-]{16,}|(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?PRIVATE KEY-----`)
	text = strings.TrimSpace(token.ReplaceAllLiteralString(redact.Text(text), redact.Mask))
	if text == "" {
		return ", and reported nothing"
	}
	if len(text) > maxReport {
		text = "..." + text[len(text)-maxReport:]
	}
	return ", and reported:\n\n  " + strings.ReplaceAll(text, "\n", "\n  ")
}
