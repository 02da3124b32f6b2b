package engine

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"hawser.local/hawser/internal/cluster"
)

// pager lists the objects of one kind and namespace.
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

// page sends no resourceVersion: with "0" the server would ignore the limit.
func (p pager) page(ctx context.Context, limit int, token string) (result page, size int, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchLife/2)
	defer cancel()
	query := url.Values{"limit": {strconv.Itoa(limit)}}
	if token != "" {
		query.Set("continue", token)
	}
	response, err := p.client.Do(ctx, cluster.Request{Method: http.MethodGet, Resource: p.resource, Namespace: p.namespace, Query: query})
	if err != nil {
		return page{}, 0, err
	}
	err = json.Unmarshal(response.Body, &result)
	return result, len(response.Body), err
}
