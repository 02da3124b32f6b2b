package engine

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

const (
	shownKinds = 10
	shownNames = "5"
	// metadataOnly keeps the values of a Secret on the server.
	metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

// finalizerDuties say what the built-in finalizers wait for.
var finalizerDuties = map[string]string{
	"foregroundDeletion":                          "its dependents are gone",
	"kubernetes":                                  "the namespace is empty",
	"kubernetes.io/pvc-protection":                "no pod uses the claim",
	"kubernetes.io/pv-protection":                 "no claim is bound to the volume",
	"service.kubernetes.io/load-balancer-cleanup": "its load balancer is deleted",
	"customresourcecleanup.apiextensions.k8s.io":  "its custom resources are gone",
}

// explainLingering says what keeps an object whose deletion has begun.
func (e *Engine) explainLingering(ctx context.Context, live object.Object, blindness string) error {
	ctx, cancel := explaining(ctx)
	defer cancel()
	cause := sentences(heldBy(live), blindness)
	if blindness == "" {
		if live.Ref().GroupKind() == catalog.NamespaceKind {
			cause += e.namespaceObstacles(ctx, live)
		}
		cause += section("Recent events:", notable(e.events(ctx, live), cause))
	}
	failure := &WaitError{Ref: live.Ref(), Summary: live.Ref().String() + " is still being deleted", Cause: redact.Text(cause), TimedOut: true}
	if slices.ContainsFunc(finalizersOf(live), func(name string) bool { return finalizerDuties[name] == "" }) {
		failure.Alternative = " If the finalizer's controller is gone for good, set remove_finalizers = true in the deletion block, apply, and destroy again."
	}
	return failure
}

func heldBy(live object.Object) string {
	names := finalizersOf(live)
	for i, name := range names {
		names[i] = fmt.Sprintf("%q", name)
		if duty := finalizerDuties[name]; duty != "" {
			names[i] += " (until " + duty + ")"
		}
	}
	switch node := live.Text("spec", "nodeName"); {
	case len(names) == 1:
		return "It is held by the finalizer " + names[0]
	case len(names) > 1:
		return "It is held by the finalizers " + strings.Join(names, ", ")
	case node != "":
		return "Node " + node + " has not confirmed that its containers have stopped"
	}
	return "It has no finalizer, but the cluster has not removed it"
}

// namespaceObstacles reports the namespace controller's findings, and puts
// names to the objects that it only counts.
func (e *Engine) namespaceObstacles(ctx context.Context, namespace object.Object) string {
	counted := regexp.MustCompile(`([a-z0-9-]+)\.(\S*) has \d+ resource instances`)
	var findings, remaining []string
	for _, c := range namespace.Items("status", "conditions") {
		if c.Text("status") == "True" {
			findings = append(findings, c.Text("message"))
			for _, match := range counted.FindAllStringSubmatch(c.Text("message"), shownKinds) {
				remaining = append(remaining, e.remainingObjects(ctx, namespace.Ref().Name, match[1], match[2])...)
			}
		}
	}
	return section("The cluster reports:", findings) + section("Among the remaining objects:", remaining)
}

func (e *Engine) remainingObjects(ctx context.Context, namespace, plural, group string) []string {
	versions, _ := e.client.Versions(ctx, group)
	for _, apiVersion := range versions {
		page, err := e.answer(ctx, cluster.Request{
			Resource:  cluster.Resource{APIVersion: apiVersion, Plural: plural, Namespaced: true},
			Namespace: namespace, Accept: metadataOnly, Query: url.Values{"limit": {shownNames}},
		})
		if err != nil {
			continue
		}
		var lines []string
		for _, item := range page.Items("items") {
			line := strings.TrimSuffix(plural+"."+group, ".") + "/" + item.Ref().Name
			if finalizers := finalizersOf(item); len(finalizers) > 0 {
				line += ", held by " + strings.Join(finalizers, ", ")
			}
			lines = append(lines, line)
		}
		return lines
	}
	return nil
}
