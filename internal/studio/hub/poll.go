package hub

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/studio/wire"
)

const (
	// pollTimeout is how long a receive waits for text. Studio is known to allow 25 s.
	pollTimeout = 20 * time.Second
	// idleTimeout is how long the plugin may go without a waiting receive request. It nearly
	// always has one, and when that connection breaks we know at once that Studio is gone.
	idleTimeout = 10 * time.Second
)

// pollLink is a link made of HTTP requests, for a Studio that cannot open a WebSocket.
// Nothing is sent twice: a request that fails or arrives out of order ends the link.
type pollLink struct {
	io.Reader
	incoming *io.PipeWriter
	outgoing chan []byte

	sends, receives atomic.Int64
	idle            *time.Timer
	ctx             context.Context
	abort           context.CancelFunc
}

func (h *Hub) openPoll(w http.ResponseWriter, _ *http.Request) {
	link := &pollLink{outgoing: make(chan []byte)}
	link.Reader, link.incoming = io.Pipe()
	link.ctx, link.abort = context.WithCancel(context.Background())
	link.idle = time.AfterFunc(idleTimeout, link.Abort)

	token := rand.Text()
	h.mu.Lock()
	h.polls[token] = link
	h.mu.Unlock()
	context.AfterFunc(link.ctx, func() {
		link.idle.Stop()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.polls, token)
	})
	if !h.accept(link) {
		http.Error(w, "the hub is full or closing", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, token)
}

func (h *Hub) onPoll(serve func(*pollLink, http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		link := h.polls[r.PathValue("link")]
		h.mu.Unlock()
		if link == nil {
			linkEnded(w)
			return
		}
		serve(link, w, r)
	}
}

func linkEnded(w http.ResponseWriter) {
	http.Error(w, "this link has ended", http.StatusGone)
}

func inOrder(r *http.Request, counter *atomic.Int64) bool {
	return r.PathValue("count") == strconv.FormatInt(counter.Add(1), 10)
}

func (l *pollLink) serveSend(w http.ResponseWriter, r *http.Request) {
	if inOrder(r, &l.sends) {
		if _, err := io.Copy(l.incoming, http.MaxBytesReader(w, r.Body, wire.MaxFrame)); err == nil {
			return
		}
	}
	l.Abort()
	linkEnded(w)
}

func (l *pollLink) serveReceive(w http.ResponseWriter, r *http.Request) {
	// The server watches for a broken connection only once the body is read.
	if _, err := io.Copy(io.Discard, http.MaxBytesReader(w, r.Body, wire.MaxFrame)); err != nil || !inOrder(r, &l.receives) {
		l.Abort()
		linkEnded(w)
		return
	}
	l.idle.Reset(pollTimeout + idleTimeout)
	select {
	case frame := <-l.outgoing:
		l.idle.Reset(idleTimeout)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if _, err := w.Write(frame); err != nil {
			l.Abort()
		}
	case <-time.After(pollTimeout):
	case <-r.Context().Done():
		l.Abort()
	case <-l.ctx.Done():
		linkEnded(w)
	}
}

func (l *pollLink) Write(frame []byte) (int, error) {
	select {
	case l.outgoing <- frame: // a Conn never reuses a frame
		return len(frame), nil
	case <-l.ctx.Done():
		return 0, io.ErrClosedPipe
	}
}

func (l *pollLink) Close() error {
	l.Abort()
	return nil
}

func (l *pollLink) Abort() {
	l.abort()
	l.incoming.Close()
}
