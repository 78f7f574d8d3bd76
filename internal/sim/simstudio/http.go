package simstudio

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// Studio's limits on requests.
const (
	requestsPerMinute = 500
	maxPost           = 1024 << 10
	maxInFlight       = 3
	requestTimeout    = 30 * time.Second
)

// Network is all that a Studio can reach. Its errors are worded for scripts.
type Network interface {
	Request(context.Context, Request) (Response, error)
	Dial(ctx context.Context, url string) (Socket, error)
}

// Request is what a script gave to RequestAsync.
type Request struct {
	Method, URL, Body string
	Headers           map[string]string
}

// Response is a server's answer, whatever its status.
type Response struct {
	StatusCode          int
	StatusMessage, Body string
	Headers             map[string]string
}

type httpState struct {
	recent   []time.Time        // when the last minute's requests were made
	inFlight chan struct{}      // a semaphore
	streams  []*engine.Instance // those that were not closed
}

func defineHTTP(c *engine.Catalog) {
	c.Override("HttpService", engine.Model{Members: engine.Members{"RequestAsync": {Call: requestAsync}}})
}

func readRequest(c engine.Call, options *vm.Table) Request {
	member.OnlyOnServer(c, "Http requests can only be executed by game server")
	request := Request{Method: "GET", Headers: map[string]string{}}
	var given bool
	request.URL, given = options.GetField("Url").AsString()
	if !given {
		c.World.Fail("Url must be specified")
	}
	if method, given := options.GetField("Method").AsString(); given {
		request.Method = method
	}
	request.Body, given = options.GetField("Body").AsString()
	if given && (request.Method == "GET" || request.Method == "HEAD") { //nolint:usestdlibvars // net is out of bounds here
		c.World.Fail("Body cannot be set for GET or HEAD requests")
	}
	if headers := options.GetField("Headers").AsTable(); headers != nil {
		for name, text := range headers.All {
			request.Headers[c.Thread.ToString(name)] = c.Thread.ToString(text)
		}
	}
	return request
}

func requestAsync(c engine.Call) vm.Result {
	s := studioOf(c.Self)
	options := member.TableArg(c, 1, "Dictionary")
	request := readRequest(c, options)
	timeout := requestTimeout
	if seconds, given := options.GetField("Timeout").AsNumber(); given {
		timeout = time.Duration(min(seconds, timeout.Seconds())) * time.Second
	}
	if len(request.Body) > maxPost {
		c.World.Fail("Post data too large. Limit: %d KB. Post size: %d KB.", maxPost>>10, len(request.Body)>>10)
	}
	s.http.recent = slices.DeleteFunc(s.http.recent, func(at time.Time) bool { return time.Since(at) >= time.Minute })
	if len(s.http.recent) >= requestsPerMinute {
		c.World.Fail("Number of requests exceeded limit")
	}
	s.http.recent = append(s.http.recent, time.Now())

	ctx := s.processOf(c.Self.Side()).ctx
	return s.inBackground(c.Thread, func() (func() []vm.Value, error) {
		response, err := s.send(ctx, request, timeout)
		return func() []vm.Value { return []vm.Value{responseTable(s.world, response)} }, err
	})
}

func (s *Studio) send(ctx context.Context, request Request, timeout time.Duration) (Response, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	select {
	case s.http.inFlight <- struct{}{}:
		defer func() { <-s.http.inFlight }()
		if response, err := s.options.Network.Request(ctx, request); ctx.Err() == nil {
			return response, err
		}
	case <-ctx.Done():
	}
	return Response{}, errors.New("HttpError: Timedout")
}

func responseTable(w *engine.World, response Response) vm.Value {
	return member.Dictionary(w,
		"Success", response.StatusCode/100 == 2, "StatusCode", response.StatusCode, "StatusMessage", response.StatusMessage,
		"Headers", member.SortedDictionary(w, response.Headers), "Body", response.Body)
}
