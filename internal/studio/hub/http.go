package hub

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

func (h *Hub) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+wire.ProbePath, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "rbxls") })
	mux.HandleFunc("GET "+wire.SocketPath, h.openSocket)
	mux.HandleFunc("POST "+wire.PollPath, h.openPoll)
	mux.HandleFunc("POST "+wire.PollPath+"/{link}/send/{count}", h.onPoll((*pollLink).serveSend))
	mux.HandleFunc("POST "+wire.PollPath+"/{link}/receive/{count}", h.onPoll((*pollLink).serveReceive))
	mux.HandleFunc("POST "+wire.PollPath+"/{link}/close", h.onPoll(func(link *pollLink, _ http.ResponseWriter, _ *http.Request) { link.Abort() }))
	return h.rejectBrowsers(mux)
}

// rejectBrowsers keeps web pages out. A page can reach loopback under its own origin, or
// under a name of its own that it has pointed at 127.0.0.1.
func (h *Hub) rejectBrowsers(next http.Handler) http.Handler {
	byAddress := fmt.Sprintf("%s:%d", Host, h.key.Port)
	byName := fmt.Sprintf("localhost:%d", h.key.Port)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host != byAddress && !strings.EqualFold(r.Host, byName):
			http.Error(w, "rbxls answers only to the host "+byAddress+" or "+byName, http.StatusForbidden)
		case r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil:
			http.Error(w, "rbxls does not answer web browsers", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (h *Hub) openSocket(w http.ResponseWriter, r *http.Request) {
	if ws, err := websocket.Accept(w, r, nil); err == nil { // on an error, Accept has already replied
		h.accept(wire.SocketLink(ws))
	}
}
