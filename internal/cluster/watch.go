package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/fields"

	"hawser.local/hawser/internal/object"
)

// Event is one change: ADDED, MODIFIED, DELETED or BOOKMARK.
type Event struct {
	Type   string
	Object object.Object
}

// Stream is one watch connection.
type Stream struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	body    io.Closer
	decoder *json.Decoder
}

// Watch opens a watch on a collection, or on the one object that the request
// names. Opening is retried like Do; a stream that is cut is not reopened.
func (c *Client) Watch(ctx context.Context, request Request) (*Stream, error) {
	query := url.Values{"watch": {"true"}}
	maps.Copy(query, request.Query)
	if request.Name != "" {
		byName := fields.OneTermEqualSelector("metadata.name", request.Name).String()
		query.Set("fieldSelector", strings.TrimSuffix(byName+","+query.Get("fieldSelector"), ","))
	}
	request.Name, request.Query = "", query

	last, _ := c.send(ctx, request, true)
	if last.err == nil && last.stream == nil {
		return nil, &NotKubernetesError{Code: last.code, URL: c.endpoint.URL}
	}
	return last.stream, last.err
}

func newStream(ctx context.Context, body io.ReadCloser, cancel context.CancelCauseFunc) *Stream {
	return &Stream{ctx: ctx, cancel: cancel, body: body, decoder: json.NewDecoder(body)}
}

// Next waits for an event. It returns io.EOF when the connection ends for any
// reason but the context, and the Status of an ERROR event as an error.
func (s *Stream) Next() (Event, error) {
	var event struct {
		Type   string          `json:"type"`
		Object json.RawMessage `json:"object"`
	}
	if err := s.decoder.Decode(&event); err != nil {
		if s.ctx.Err() != nil {
			return Event{}, s.ctx.Err()
		}
		return Event{}, io.EOF
	}
	if event.Type == "ERROR" || event.Type == "" {
		if err := statusError(event.Object); err != nil {
			return Event{}, err
		}
		return Event{}, fmt.Errorf("the watch sent an event of type %q without a Status", event.Type)
	}
	changed, err := object.Decode(event.Object)
	return Event{Type: event.Type, Object: changed}, err
}

// Close ends the watch. It may be called while Next waits, and more than once.
func (s *Stream) Close() {
	s.cancel(nil)
	_ = s.body.Close()
}
