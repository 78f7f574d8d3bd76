package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineHTTPRequests(c *engine.Catalog) {
	const limit = "only a scenario's mock answers"
	c.Define("HttpService", engine.Model{Members: engine.Members{
		"RequestAsync": member.Limited(member.Method(requestWithOptions), limit),
		"GetAsync": member.Limited(member.Method(func(c engine.Call) vm.Result {
			return httpCall{url: c.Text(1), method: "GET", headers: c.Arg(3), bodyOnly: true}.send(c)
		}), limit),
		"PostAsync": member.Limited(member.Method(func(c engine.Call) vm.Result {
			return httpCall{
				url: c.Text(1), method: "POST", body: vm.String(c.Text(2)), headers: c.Arg(5), bodyOnly: true,
				contentType: contentTypes[member.ItemArg(c, 3, "HttpContentType", "ApplicationJson")],
			}.send(c)
		}), limit),
	}})
}

// MockHTTP gives the function that answers every request, or takes it away for nil.
// It gets {Url, Method, Headers, Body}, and returns a body or a response's fields.
func (cloud *Cloud) MockHTTP(mock *engine.Callback) { cloud.httpMock = mock }

const maxHTTPRequests = 500 // in a minute

var contentTypes = map[string]string{
	"ApplicationJson": "application/json", "ApplicationXml": "application/xml", "TextPlain": "text/plain",
	"ApplicationUrlEncoded": "application/x-www-form-urlencoded", "TextXml": "text/xml",
}

// statusMessages avoids net/http, which game code must not be linked to.
var statusMessages = map[int]string{
	200: "OK", 201: "Created", 204: "No Content", 400: "Bad Request", 401: "Unauthorized", 403: "Forbidden",
	404: "Not Found", 429: "Too Many Requests", 500: "Internal Server Error", 502: "Bad Gateway", 503: "Service Unavailable",
}

type httpCall struct {
	url, method, contentType string
	headers, body            vm.Value
	// bodyOnly makes the result the response's body, and a failing status an error.
	bodyOnly bool
}

func requestWithOptions(c engine.Call) vm.Result {
	options := member.TableArg(c, 1, "Dictionary")
	address, _ := options.GetField("Url").AsString()
	verb, _ := options.GetField("Method").AsString()
	h := httpCall{url: address, method: cmp.Or(verb, "GET"), headers: options.GetField("Headers"), body: options.GetField("Body")}
	if !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "TRACE", "PATCH"}, h.method) {
		c.World.Fail("%s is not a valid HTTP method", h.method)
	} else if !h.body.IsNil() && (h.method == "GET" || h.method == "HEAD") {
		c.World.Fail("A %s request cannot have a Body", h.method)
	}
	return h.send(c)
}

func (h httpCall) send(c engine.Call) vm.Result {
	member.OnlyOnServer(c, "Http requests can only be executed by game server")
	w, mock := c.World, CloudOf(c.World).httpMock
	switch address, err := url.Parse(h.url); {
	case mock == nil && c.Self.Get("HttpEnabled") != true:
		w.Fail("Http requests are not enabled. Enable via game settings")
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		w.Fail("HttpError: InvalidUrl")
	case mock == nil:
		w.Unsupported("An HTTP request that no world:MockHttp answers")
	case !engine.StateOf[meter](c.Self).admit(w.Now(), 1, maxHTTPRequests):
		w.Fail("Number of requests exceeded limit")
	}
	sent := member.Dictionary(w, "Url", h.url, "Method", h.method, "Headers", h.headerTable(w), "Body", h.body)
	job := mock.Context.NewJob(mock.Function, func(outcome *engine.Outcome) {
		if outcome.Failure == nil {
			outcome.Failure = mock.Context.Protect(func(*vm.Thread) {
				outcome.Results = []vm.Value{h.response(w, append(outcome.Results, vm.Nil)[0])}
			})
		}
	})
	r, result := member.NewRequest(c)
	r.After(0, func() { job.CallFor(r.Waiter, sent) })
	return result
}

func (h httpCall) headerTable(w *engine.World) vm.Value {
	headers := w.VM.NewTable(0, 0)
	if h.contentType != "" {
		headers.SetField("Content-Type", vm.String(h.contentType))
	}
	if given := h.headers.AsTable(); given != nil {
		for key, text := range given.All {
			name, _ := key.AsString()
			if lower := strings.ToLower(name); lower == "content-length" || lower == "user-agent" || lower == "roblox-id" {
				w.Fail("Header %q is not allowed!", name)
			} else if name == "" || text.Kind() != vm.KindString {
				w.Fail("Headers must be a dictionary of strings")
			}
			headers.Set(key, text)
		}
	}
	return headers.Value()
}

func (h httpCall) response(w *engine.World, answer vm.Value) vm.Value {
	if answer.Kind() == vm.KindString {
		answer = member.Dictionary(w, "Body", answer)
	}
	fields := answer.AsTable()
	if fields == nil || fields.GetField("Body").Kind() != vm.KindString && !fields.GetField("Body").IsNil() {
		w.Fail("The HTTP mock gave no response for %s: return the body as a string, or { StatusCode = 200, Body = text }", h.url)
	}
	status := 200
	if number, ok := fields.GetField("StatusCode").ToNumber(); ok {
		status = int(number)
	}
	body, _ := fields.GetField("Body").AsString()
	message, _ := fields.GetField("StatusMessage").AsString()
	message = cmp.Or(message, statusMessages[status])
	succeeded, headers := status/100 == 2, fields.GetField("Headers")
	if h.bodyOnly {
		if !succeeded {
			w.Fail("HTTP %d (%s)", status, message)
		}
		return vm.String(body)
	}
	if headers.IsNil() {
		headers = member.Dictionary(w)
	}
	return member.Dictionary(w, "Success", succeeded, "StatusCode", status, "StatusMessage", message, "Headers", headers, "Body", body)
}
