package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"hawser.local/hawser/internal/cluster"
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
	if unread := e.ConcealInputs(ctx, ref.Namespace, p.pod.Map("spec")); unread != "" {
		return fmt.Sprintf("\n\nIts log is not shown, since it may quote the Secret %q, which could not be read. See: kubectl logs --namespace %s %s --container %s",
			unread, ref.Namespace, ref.Name, p.Container)
	}
	// Secrets are masked before the text is cut into lines, which could split one.
	lines := slices.Collect(strings.Lines(strings.TrimSpace(redact.Text(string(response.Body)))))
	return section(fmt.Sprintf("The log of container %q ends:", p.Container), lines)
}
