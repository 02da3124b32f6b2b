package engine

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

const logLines = "10"

// logEnding gives a paragraph with the last lines of a crashed container.
func (e *Engine) logEnding(ctx context.Context, p *troubledPod) string {
	ref := p.pod.Ref()
	resource, err := e.Resolve(ctx, ref)
	if err != nil {
		return ""
	}
	response, err := e.client.Do(ctx, cluster.Request{
		Resource: resource, Namespace: ref.Namespace, Name: ref.Name, Subresource: "log", Accept: "*/*", Impatient: true,
		Query: url.Values{"container": {p.Container}, "previous": {fmt.Sprint(p.Restarted)}, "tailLines": {logLines}, "limitBytes": {"1048576"}},
	})
	if err != nil {
		redact.Log().Debug("cannot read a log", "pod", ref.Name, "cause", err)
		return ""
	}
	if unread := e.concealSecretsOf(ctx, p.pod); unread != "" {
		return fmt.Sprintf("\n\nIts log is not shown, since it may quote the Secret %q, which could not be read. See: kubectl logs --namespace %s %s --container %s",
			unread, ref.Namespace, ref.Name, p.Container)
	}
	// Secrets are masked before the text is cut into lines, which could split one.
	lines := slices.Collect(strings.Lines(strings.TrimSpace(redact.Text(string(response.Body)))))
	return section(fmt.Sprintf("The log of container %q ends:", p.Container), lines)
}

// concealSecretsOf masks what a pod was given, since a program that crashes
// often prints its settings. The apply knows only the Secrets that it writes.
// It returns the name of a Secret that could not be read, or "".
func (e *Engine) concealSecretsOf(ctx context.Context, pod object.Object) (unread string) {
	var names []string
	soundsSecret := regexp.MustCompile(`(?i)pass|pwd|secret|token|key|credential`)
	for _, container := range slices.Concat(pod.Items("spec", "initContainers"), pod.Items("spec", "containers")) {
		for _, variable := range slices.Concat(container.Items("env"), container.Items("envFrom")) {
			names = append(names, variable.Text("valueFrom", "secretKeyRef", "name"), variable.Text("secretRef", "name"))
			if text := variable.Text("value"); soundsSecret.MatchString(variable.Text("name")) || strings.Contains(text, "@") {
				redact.Add(text)
			}
		}
	}
	for _, volume := range pod.Items("spec", "volumes") {
		names = append(names, volume.Text("secret", "secretName"))
		for _, source := range volume.Items("projected", "sources") {
			names = append(names, source.Text("secret", "name"))
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if name == "" {
			continue
		}
		// To read a Secret is to conceal it.
		if _, err := e.Get(ctx, object.Ref{APIVersion: "v1", Kind: "Secret", Namespace: pod.Ref().Namespace, Name: name}); err != nil {
			return name
		}
	}
	return ""
}

// ConcealData keeps the values in a Secret's data out of every later message.
func ConcealData(secret object.Object) {
	for _, v := range secret.Map("data") {
		text, _ := v.(string)
		if plain, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(plain)
		}
		redact.Add(text)
	}
}
