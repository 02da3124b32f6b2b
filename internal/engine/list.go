package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"net/url"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
)

// defaultPageSize is kubectl's.
const defaultPageSize = 500

// Selection says which objects to list.
type Selection struct {
	APIVersion, Kind string
	// Namespace is "" for all of them. A cluster-scoped kind disregards it.
	Namespace string
	// Labels and Fields are selectors in the API's own syntax.
	Labels, Fields string
	// PageSize is how many objects to ask for at once, or 0 for the default.
	PageSize int
}

// List yields the selected objects in the server's order, each with its
// apiVersion and kind. It holds one page at a time, and asks for no more once
// the caller stops. An error ends the sequence; for a kind that is not served
// it is a *cluster.NoKindError.
func (e *Engine) List(ctx context.Context, selection Selection) iter.Seq2[object.Object, error] {
	return func(yield func(object.Object, error) bool) {
		for token := ""; ; {
			next, err := e.selectedPage(ctx, selection, token)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range next.Items("items") {
				item["apiVersion"], item["kind"] = selection.APIVersion, selection.Kind
				if !yield(item, nil) {
					return
				}
			}
			if token = next.Text("metadata", "continue"); token == "" {
				return
			}
		}
	}
}

func (e *Engine) selectedPage(ctx context.Context, selection Selection, token string) (object.Object, error) {
	query := pageQuery(cmp.Or(selection.PageSize, defaultPageSize), token)
	if selection.Labels != "" {
		query.Set("labelSelector", selection.Labels)
	}
	if selection.Fields != "" {
		query.Set("fieldSelector", selection.Fields)
	}
	all := object.Ref{APIVersion: selection.APIVersion, Kind: selection.Kind, Namespace: selection.Namespace}
	next, err := e.ask(ctx, all, cluster.Request{Query: query})
	// A snapshot lasts a few minutes. The server then offers to go on from the same name in a newer one.
	if fresh := statusOf(err).Continue; apierrors.IsResourceExpired(err) && fresh != "" {
		query.Set("continue", fresh)
		return e.ask(ctx, all, cluster.Request{Query: query})
	}
	return next, err
}

// pageQuery has no resourceVersion: with "0" the server would ignore the limit.
func pageQuery(limit int, token string) url.Values {
	query := url.Values{"limit": {strconv.Itoa(limit)}}
	if token != "" {
		query.Set("continue", token)
	}
	return query
}

// pager lists the objects of one kind and namespace for a batch of reads, which decodes only those that it serves.
type pager struct {
	client    *cluster.Client
	resource  cluster.Resource
	namespace string
}

type page struct {
	Metadata struct {
		Continue           string
		RemainingItemCount int
	}
	Items []json.RawMessage
}

func (p pager) page(ctx context.Context, limit int, token string) (result page, size int, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchLife/2)
	defer cancel()
	response, err := p.client.Do(ctx, cluster.Request{Resource: p.resource, Namespace: p.namespace, Query: pageQuery(limit, token)})
	if err != nil {
		return page{}, 0, err
	}
	err = json.Unmarshal(response.Body, &result)
	return result, len(response.Body), err
}
