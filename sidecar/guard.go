package sidecar

import (
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"vaultlink/sidecar/control"
)

const (
	editorPath     = "/editor"
	obsidianOrigin = "app://obsidian.md"
)

// guard admits only local programs that hold the token. The Host test stops DNS
// rebinding, and the Origin test stops web pages.
func guard(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !loopbackHost(r.Host):
			http.Error(w, "the Host must be 127.0.0.1", http.StatusForbidden)
		case !allowedOrigin(r):
			http.Error(w, "web pages may not connect", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(presentedToken(r)), []byte(token)) != 1:
			http.Error(w, "the token is missing or wrong; it is in the lock file", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func loopbackHost(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	return err == nil && (host == "127.0.0.1" || strings.EqualFold(host, "localhost"))
}

func allowedOrigin(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	return len(origins) == 0 || r.URL.Path == editorPath && slices.Equal(origins, []string{obsidianOrigin})
}

func presentedToken(r *http.Request) string {
	// A browser's WebSocket takes no headers, so the plugin offers a subprotocol.
	if r.URL.Path == editorPath {
		for _, offered := range websocket.Subprotocols(r) {
			if token, ok := strings.CutPrefix(offered, "token."); ok {
				return token
			}
		}
	}
	return r.Header.Get(control.TokenHeader)
}
