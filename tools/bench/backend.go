package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
)

// serveState runs an HTTP backend that keeps its state in a file, and returns
// the block that uses it. The local backend encodes the whole state three times
// after each resource, and a remote one only every 20 seconds.
func serveState(ctx context.Context, file string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.ServeFile(w, r, file)
			return
		}
		state, err := io.ReadAll(r.Body)
		if err == nil {
			err = os.WriteFile(file, state, 0o600)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}))
	context.AfterFunc(ctx, server.Close)
	return fmt.Sprintf("terraform {\nbackend \"http\" {\naddress = %q\n}\n}\n", server.URL)
}
