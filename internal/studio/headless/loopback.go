package headless

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/hub"
)

// Studio's error messages for a connection that failed, and for one that broke.
var (
	errConnect = errors.New("HttpError: ConnectFail")
	errBroken  = errors.New("HttpError: NetFail")
)

// maxSocketMessage is the largest that is known to reach a plugin.
const maxSocketMessage = 64 << 20

// Loopback is a network with a single address, the hub's. Code in the simulator can reach nothing else.
type Loopback struct {
	address string
	client  *http.Client

	mu    sync.Mutex
	down  bool
	conns map[net.Conn]bool
}

// NewLoopback returns a network that reaches this port.
func NewLoopback(port int) *Loopback {
	l := &Loopback{address: net.JoinHostPort(hub.Host, strconv.Itoa(port)), conns: map[net.Conn]bool{}}
	l.client = &http.Client{Transport: &http.Transport{DialContext: l.dial}}
	return l
}

// Disconnect breaks every connection, and refuses new ones until Reconnect.
func (l *Loopback) Disconnect() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down = true
	for conn := range l.conns {
		conn.Close()
	}
	clear(l.conns)
}

// Reconnect allows connections again.
func (l *Loopback) Reconnect() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.down = false
}

type trackedConn struct {
	net.Conn
	owner *Loopback
}

func (c trackedConn) Close() error {
	c.owner.mu.Lock()
	defer c.owner.mu.Unlock()
	delete(c.owner.conns, c.Conn)
	return c.Conn.Close()
}

func (l *Loopback) dial(ctx context.Context, _, address string) (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if address != l.address || l.down {
		return nil, errConnect
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp4", address)
	if err != nil {
		return nil, errConnect
	}
	l.conns[conn] = true
	return trackedConn{conn, l}, nil
}

func studioError(err error) error {
	if errors.Is(err, errConnect) {
		return errConnect
	}
	return errBroken
}

// Request implements simstudio.Network.
func (l *Loopback) Request(ctx context.Context, r simstudio.Request) (simstudio.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, strings.NewReader(r.Body))
	if err != nil {
		return simstudio.Response{}, errors.New("HttpError: InvalidUrl")
	}
	for name, text := range r.Headers {
		request.Header.Set(name, text)
	}
	response, err := l.client.Do(request)
	if err != nil {
		return simstudio.Response{}, studioError(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return simstudio.Response{}, errBroken
	}
	headers := map[string]string{}
	for name := range response.Header {
		headers[strings.ToLower(name)] = response.Header.Get(name)
	}
	return simstudio.Response{StatusCode: response.StatusCode, StatusMessage: http.StatusText(response.StatusCode), Body: string(body), Headers: headers}, nil
}

// Dial implements simstudio.Network.
func (l *Loopback) Dial(ctx context.Context, url string) (simstudio.Socket, error) {
	ws, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: l.client})
	if err != nil {
		return nil, studioError(err)
	}
	ws.SetReadLimit(maxSocketMessage)
	return socket{ws}, nil
}

type socket struct{ ws *websocket.Conn }

func (s socket) Read(ctx context.Context) (string, error) {
	_, data, err := s.ws.Read(ctx)
	switch {
	case err == nil:
		return string(data), nil
	case websocket.CloseStatus(err) >= 0:
		return "", io.EOF
	}
	return "", errBroken
}

func (s socket) Write(ctx context.Context, text string) error {
	return s.ws.Write(ctx, websocket.MessageText, []byte(text))
}

func (s socket) Close() { _ = s.ws.Close(websocket.StatusNormalClosure, "") }
