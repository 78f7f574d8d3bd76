// Package cloud is a client of Roblox's Open Cloud: it saves a version of a place, and
// runs Luau in it. It knows nothing of tests.
//
// Roblox's description gives two figures for most quotas. The lower is used here.
package cloud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
)

// The environment's settings. Neither can come from a project's files, which could send the key elsewhere.
const (
	KeyVariable = "ROBLOX_API_KEY"
	URLVariable = "RBXLS_CLOUD_URL"
)

const (
	serviceURL = "https://apis.roblox.com"

	maxAttempts    = 8
	firstBackOff   = time.Second
	maxBackoff     = time.Minute // quotas are by the minute
	requestTimeout = 2 * time.Minute
	maxReply       = 32 << 20
)

// Client is for one place. It is not for concurrent use.
type Client struct {
	// Sleep passes the time between requests. Tests replace it.
	Sleep func(context.Context, time.Duration) error

	base, key       string
	universe, place int64
	http            *http.Client
}

// New checks its arguments, and sends nothing. An empty address is Roblox's.
func New(address, key string, universe, place int64) (*Client, error) {
	key = strings.TrimSpace(key)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, &diag.Diagnostic{
			Message: "--on cloud needs an Open Cloud API key in " + KeyVariable + ", on one line",
			Fix:     "Make one in the Creator Dashboard, with universe-places:write and universe.place.luau-execution-session:write for the test game.",
		}
	}
	base, err := url.Parse(cmp.Or(address, serviceURL))
	if err != nil || base.Scheme != "https" && (base.Scheme != "http" || !net.ParseIP(base.Hostname()).IsLoopback()) {
		return nil, &diag.Diagnostic{Message: URLVariable + " must start with https://, or be http:// at a loopback address", Fix: "Unset it to use Roblox's own service."}
	}
	return &Client{
		Sleep: sleep, base: strings.TrimSuffix(base.String(), "/"), key: key, universe: universe, place: place,
		// A redirect would take the key along.
		http: &http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Redact takes the key out of a text that came from the service.
func (c *Client) Redact(text string) string { return strings.ReplaceAll(text, c.key, "[key]") }

type request struct {
	doing, method, path, contentType string
	body                             []byte
	// once forbids a repeat unless the service has said that it did nothing.
	once bool
}

// call sends a request until it is answered or refused, and decodes the reply.
func (c *Client) call(ctx context.Context, r request, reply any) error {
	backOff := firstBackOff
	for attempt := 1; ; attempt++ {
		status, header, body, err := c.send(ctx, r)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			// As text, so that a slow network is not mistaken for the run's own timeout.
			err = fmt.Errorf("Open Cloud could not be reached while %s: %s", r.doing, c.Redact(err.Error()))
		case status != http.StatusOK:
			err = c.responseError(r, status, body)
		case json.Unmarshal(body, reply) != nil:
			return fmt.Errorf("Open Cloud gave an answer that cannot be read while %s: %.200q", r.doing, c.Redact(string(body)))
		default:
			return nil
		}

		didNothing := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
		mayPass := status == 0 || status >= http.StatusInternalServerError
		if attempt == maxAttempts || !didNothing && (r.once || !mayPass) {
			return err
		}
		// The jitter keeps the shards of a CI matrix from coming back together.
		if err := c.Sleep(ctx, max(askedWait(status, header), backOff)+rand.N(backOff/4)); err != nil {
			return err
		}
		backOff = min(2*backOff, maxBackoff)
	}
}

func (c *Client) send(ctx context.Context, r request) (status int, header http.Header, body []byte, err error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.base+r.path, bytes.NewReader(r.body))
	if err != nil {
		return 0, nil, nil, err
	}
	outgoing.Header.Set("x-api-key", c.key)
	if r.contentType != "" {
		outgoing.Header.Set("Content-Type", r.contentType)
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return 0, nil, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return 0, nil, nil, err
	}
	return response.StatusCode, response.Header, body, nil
}

func askedWait(status int, header http.Header) time.Duration {
	asked := header.Get("Retry-After")
	if status == http.StatusTooManyRequests {
		asked = cmp.Or(asked, header.Get("X-Ratelimit-Reset"))
	}
	seconds, _ := strconv.Atoi(asked)
	return time.Duration(min(seconds, int(maxBackoff.Seconds()))) * time.Second
}

var fixes = map[int]string{
	http.StatusUnauthorized:    "Check " + KeyVariable + ", and that the key has not expired and allows this IP address.",
	http.StatusForbidden:       "Give the key universe-places:write and universe.place.luau-execution-session:write for the test game.",
	http.StatusNotFound:        "Check TestGameId and TestPlaceId in rbxls.toml.",
	http.StatusConflict:        "Close the place in Studio if anyone has it open in Team Create, and check that TestPlaceId is a place of the game TestGameId.",
	http.StatusTooManyRequests: "A key's owner may start 5 tasks a minute, and a place may have 10 unfinished. Run fewer at once.",
}

// responseError reads each of the forms in which the service words an error.
func (c *Client) responseError(r request, status int, body []byte) error {
	var said struct {
		Message string
		Errors  []struct{ Message string }
	}
	if json.Unmarshal(body, &said) != nil {
		said.Message = string(body)
	} else if len(said.Errors) > 0 {
		said.Message = said.Errors[0].Message
	}
	text := fmt.Sprintf("Open Cloud answered %d while %s: %.300s", status, r.doing, cmp.Or(c.Redact(strings.TrimSpace(said.Message)), http.StatusText(status)))
	if fix := fixes[status]; fix != "" {
		text += "\n  " + fix
	}
	return errors.New(text)
}
