package proxy

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
)

// Tunnel is an HTTP proxy that leads to one server, whatever a client asks for.
type Tunnel struct {
	*httptest.Server
	Uses atomic.Int32
}

// StartTunnel starts a tunnel to the server at an https URL.
func StartTunnel(to string) *Tunnel {
	t := &Tunnel{}
	t.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Uses.Add(1)
		server, err := new(net.Dialer).DialContext(r.Context(), "tcp", strings.TrimPrefix(to, "https://"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(server, client)
			_ = server.Close()
		}()
		_, _ = io.Copy(client, server)
	}))
	return t
}
