package simstudio

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// maxStreams is the lower of what Roblox documents, 6, and what plugins report.
// A stream counts until a script closes it, however it ended.
const maxStreams = 4

// Socket is an open WebSocket. Read returns io.EOF when the server has closed it.
type Socket interface {
	Read(context.Context) (string, error)
	Write(ctx context.Context, text string) error
	Close()
}

// stream is the state of a WebStreamClient.
type stream struct {
	state string // an item of Enum.WebStreamClientState
	stop  context.CancelFunc

	mu     sync.Mutex
	queued []string
	wake   chan struct{} // closed when no more will be queued
}

func defineStreams(c *engine.Catalog) {
	c.Override("HttpService", engine.Model{Members: engine.Members{"CreateWebStreamClient": member.Query(createStream)}})
	c.Override("WebStreamClient", engine.Model{Members: engine.Members{
		"ConnectionState": {Get: func(i *engine.Instance) any {
			return member.EnumItem("WebStreamClientState", engine.StateOf[stream](i).state)
		}},
		"Send":  member.Action(sendOnStream),
		"Close": member.Action(closeStream),
	}.With(member.Modelled, "Opened", "MessageReceived", "Error", "Closed")})
}

func createStream(c engine.Call) any {
	s := studioOf(c.Self)
	kind := member.ItemArg(c, 1, "WebStreamClientType", "")
	request := readRequest(c, member.TableArg(c, 2, "Dictionary"))
	if kind != "WebSocket" {
		c.World.Unsupported("Enum.WebStreamClientType." + kind)
	}
	if s.options.NoWebSockets || len(s.http.streams) >= maxStreams {
		c.World.Fail("Too many WebStreamClients are open")
	}
	client := c.Self.Side().New("WebStreamClient")
	state := engine.StateOf[stream](client)
	state.state = "Connecting"
	state.wake = make(chan struct{}, 1)
	var ctx context.Context
	ctx, state.stop = context.WithCancel(s.processOf(c.Self.Side()).ctx)
	s.http.streams = append(s.http.streams, client)
	s.running.Go(func() { s.runStream(ctx, client, state, request.URL) })
	return client
}

func (s *Studio) runStream(ctx context.Context, client *engine.Instance, state *stream, url string) {
	defer state.stop()
	// fire drops what arrives after the script has closed the client.
	fire := func(next, event string, args ...vm.Value) {
		s.post(func() {
			if state.state != "Closed" {
				state.state = next
				client.Fire(event, args...)
			}
		})
	}
	socket, err := s.options.Network.Dial(ctx, url)
	if err == nil {
		s.running.Go(func() { state.write(ctx, socket) })
		fire("Open", "Opened", vm.Int(101), vm.String(""))
	}
	for err == nil {
		var text string
		text, err = socket.Read(ctx)
		if err == nil {
			fire("Open", "MessageReceived", vm.String(text))
		}
	}
	if errors.Is(err, io.EOF) {
		fire("Closed", "Closed")
	} else {
		fire("Error", "Error", vm.Int(0), vm.String(err.Error()))
	}
}

// write sends what was queued before Close, and then closes.
func (s *stream) write(ctx context.Context, socket Socket) {
	defer s.stop()
	defer socket.Close()
	for open := true; open; {
		select {
		case _, open = <-s.wake:
		case <-ctx.Done():
			return
		}
		s.mu.Lock()
		texts := s.queued
		s.queued = nil
		s.mu.Unlock()
		for _, text := range texts {
			if socket.Write(ctx, text) != nil {
				return
			}
		}
	}
}

func sendOnStream(c engine.Call) {
	s := engine.StateOf[stream](c.Self)
	text := c.Text(1)
	switch {
	case s.state != "Open":
		c.World.Fail("The WebStreamClient is not open")
	case !utf8.ValidString(text):
		c.World.Fail("A WebSocket's text must be valid UTF-8")
	}
	s.mu.Lock()
	s.queued = append(s.queued, text)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func closeStream(c engine.Call) {
	http := &studioOf(c.Self).http
	s := engine.StateOf[stream](c.Self)
	at := slices.Index(http.streams, c.Self)
	if at < 0 {
		return
	}
	http.streams = slices.Delete(http.streams, at, at+1)
	close(s.wake)
	if s.state == "Connecting" {
		s.stop()
	}
	if s.state != "Closed" {
		s.state = "Closed"
		c.Self.Fire("Closed")
	}
}
