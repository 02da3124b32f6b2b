package main

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

// repeated returns count documents, with each one's number for every "#" in the text.
func repeated(count int, text string) ([]documents.Document, error) {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return documents.Parse("generated", strings.Join(texts, "\n---\n"))
}

func times(count int, text string) input {
	return func(int) ([]documents.Document, error) { return repeated(count, text) }
}

func perItem(text string) input {
	return func(size int) ([]documents.Document, error) { return repeated(size, text) }
}

func together(parts ...input) input {
	return func(size int) (all []documents.Document, err error) {
		for _, part := range parts {
			found, err := part(size)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	}
}

const (
	smallMap  = `{apiVersion: v1, kind: ConfigMap, metadata: {name: "item-#", namespace: bench}, data: {owner: "item-#"}}`
	othersMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: "other-#", namespace: bench}, data: {owner: others}}`
	space     = `{apiVersion: v1, kind: Namespace, metadata: {name: "space-#"}}`
	slowApp   = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: "item-#", namespace: space-0}, spec: {selector: {matchLabels: {name: "item-#"}},
		template: {metadata: {labels: {name: "item-#"}}, spec: {containers: [{name: server, image: "` + testcluster.ImageSlow + `"}]}}}}`
	// The Service has no endpoints, so nothing is dialled.
	deadAPI = `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.dead.example.com}, spec: {group: dead.example.com,
		version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {name: dead, namespace: bench}}}`
)

// definition is a CRD in a group of its own, whose schema has about 12 kB for each of its groups of fields.
func definition(groups int) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "things.g#.example.com"},
		spec: {group: "g#.example.com", scope: Namespaced, names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, properties: {spec: ` + schemaOf(groups) + `}}}}]}}`
}

// place creates objects, many at a time, straight on the API server.
func place(ctx context.Context, cluster *testcluster.Cluster, found []documents.Document) error {
	return atOnce(ctx, found, func(ctx context.Context, o object.Object) error {
		_, err := cluster.Create(ctx, o)
		return err
	})
}

func atOnce(ctx context.Context, found []documents.Document, send func(context.Context, object.Object) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(20)
	for _, d := range found {
		group.Go(func() error { return send(ctx, d.Object) })
	}
	return group.Wait()
}
