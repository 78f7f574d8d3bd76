package studio_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/studio/wire"
	"github.com/rbxls/rbxls/plugin"
)

func firstProblem(t *testing.T, bridge *studio.Bridge) error {
	for problem := range bridge.Problems(studiotest.Context(t)) {
		return problem
	}
	return nil
}

func TestAPluginThatIsRefusedIsToldHowToFixIt(t *testing.T) {
	t.Parallel()
	const versions = "VERSION, OLDEST_VERSION = 2, 2"
	for name, c := range map[string]struct {
		edit       func(*tree.Instance)
		cause, fix string
	}{
		"older":  {replacing(t, "Bridge.Handshake", "Source", versions, "VERSION, OLDEST_VERSION = 1, 1"), "too old", "rbxls plugin install"},
		"newer":  {replacing(t, "Bridge.Handshake", "Source", versions, "VERSION, OLDEST_VERSION = 4, 3"), "too new", "Update rbxls"},
		"secret": {replacing(t, "ConfigText", "Value", `"secret":"`, `"secret":"x`), "another secret", "rbxls plugin install"},
		// This one accepts the hub's proof, and so it is the hub that must refuse.
		"proof": {replacing(t, "Bridge.Handshake", "Source", `proofOf("member")`, `challenge.proof`), "another secret", "rbxls plugin install"},
	} {
		t.Run(name, func(t *testing.T) {
			studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
				m := studiotest.NewMachine(t)
				bridge, s := m.Bridge(t), m.Studio(t, studiotest.Options{Polling: polling, EditPlugin: c.edit})
				mentions(t, firstProblem(t, bridge), c.cause, c.fix)
				s.WaitForWidget(t, c.cause)
				s.WaitForWidget(t, c.fix)

				ctx, cancel := context.WithCancel(t.Context())
				cancel()
				_, err := bridge.Wait(ctx, func(studio.Info) bool { return true })
				mentions(t, err, c.cause)
			})
		})
	}
}

func TestALaterPluginThatStillSpeaksOurVersionConnects(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{EditPlugin: func(root *tree.Instance) {
		replacing(t, "Bridge.Handshake", "Source", "= 2, 2", "= 9, 2")(root)
		replacing(t, "ConfigText", "Value", plugin.StudioBuild(), "later")(root)
	}})
	equal(t, r.run(t, "return 1"), any(1.0))
	mentions(t, firstProblem(t, r.bridge), "another version", "rbxls plugin install")
}

func TestForeignHostsAndBrowsersAreRefused(t *testing.T) {
	t.Parallel()
	port := studiotest.NewMachine(t).Bridge(t).Port()
	own := fmt.Sprint("127.0.0.1:", port)
	for _, c := range []struct {
		host, header, value string
		allowed             bool
	}{
		{host: own, allowed: true},
		{host: fmt.Sprint("LocalHost:", port), allowed: true},
		{host: fmt.Sprint("rebound.example:", port)},
		{host: fmt.Sprint("localhost.example:", port)},
		{host: "127.0.0.1"},
		{host: own, header: "Origin", value: "https://page.example"},
		{host: own, header: "Origin", value: "http://" + own},
		{host: own, header: "Origin", value: "null"},
		{host: own, header: "Sec-Fetch-Site", value: "cross-site"},
	} {
		header := http.Header{}
		if c.header != "" {
			header.Set(c.header, c.value)
		}
		for path, method := range map[string]string{wire.ProbePath: http.MethodGet, wire.PollPath: http.MethodPost} {
			request, err := http.NewRequest(method, "http://"+own+path, nil)
			check(t, err)
			request.Host, request.Header = c.host, header
			response, err := http.DefaultClient.Do(request)
			check(t, err)
			response.Body.Close()
			if want := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[c.allowed]; response.StatusCode != want {
				t.Errorf("%s with %+v: status %d, want %d", path, c, response.StatusCode, want)
			}
		}
		ws, _, err := websocket.Dial(t.Context(), "ws://"+own+wire.SocketPath, &websocket.DialOptions{Host: c.host, HTTPHeader: header})
		if (err == nil) != c.allowed {
			t.Errorf("a WebSocket with %+v: %v", c, err)
		}
		if err == nil {
			check(t, ws.CloseNow())
		}
	}
}

func TestTheHubTakesItsPortOnLoopbackAlone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a second loopback address, and refuses it when all are taken")
	}
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.2:", studiotest.NewMachine(t).Bridge(t).Port()))
	check(t, err)
	listener.Close()
}

func TestTheHubDropsWhoeverSkipsTheHandshake(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{})
	for name, text := range map[string]string{
		"a call":       `{"kind":"call","to":2,"id":1,"method":"run"}` + "\n\"_G.ran = true\"\n",
		"no JSON":      "hello\n\n",
		"endless line": strings.Repeat("x", 100_000),
	} {
		ctx := studiotest.Context(t)
		ws, _, err := websocket.Dial(ctx, fmt.Sprint("ws://127.0.0.1:", r.bridge.Port(), wire.SocketPath), nil)
		check(t, err)
		check(t, ws.Write(ctx, websocket.MessageText, []byte(text)))
		if _, answer, err := ws.Read(ctx); err == nil || ctx.Err() != nil {
			t.Errorf("%s got %q, %v", name, answer, err)
		}
	}
	equal(t, r.run(t, "return _G.ran"), nil)
}

// occupy serves on the machine's port, as a program other than rbxls.
func occupy(t *testing.T, m *studiotest.Machine, handler http.HandlerFunc) {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", m.Settings.Port))
	check(t, err)
	server := &http.Server{Handler: handler}
	go server.Serve(listener) //nolint:errcheck // it ends with the test
	t.Cleanup(func() { server.Close() })
}

func TestATakenPortIsExplained(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	occupy(t, m, http.NotFound)
	_, err := studio.Open(m.Options())
	mentions(t, err, fmt.Sprint("port ", m.Settings.Port), "another program", "rbxls plugin install --port")
	m.Studio(t, studiotest.Options{}).WaitForWidget(t, "Another program has port")
}

func TestAnotherUsersHubIsExplained(t *testing.T) {
	t.Parallel()
	theirs := studiotest.NewMachine(t).Bridge(t)
	_, err := studio.Open(studio.Options{Home: t.TempDir(), Port: theirs.Port()})
	mentions(t, err, "another secret", "rbxls plugin install --port")
}

func TestAHubWithoutTheSecretLearnsNothing(t *testing.T) {
	t.Parallel()
	m, received := studiotest.NewMachine(t), make(chan string, 100)
	occupy(t, m, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == wire.ProbePath {
			_, _ = io.WriteString(w, "rbxls")
			return
		}
		ws, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		conn := websocket.NetConn(t.Context(), ws, websocket.MessageText)
		_, _ = io.WriteString(conn, `{"kind":"challenge"}`+"\n"+`{"version":2,"nonce":"n","proof":"guess"}`+"\n"+
			`{"kind":"welcome"}`+"\n"+`{"address":1,"members":[{"address":2,"id":"x"}]}`+"\n"+
			`{"kind":"notify","from":2,"method":"run"}`+"\n\"_G.ran = true\"\n")
		text, _ := io.ReadAll(conn)
		received <- string(text)
	})
	s := m.Studio(t, withProbe(studiotest.Options{Name: "Unreleased"}))
	text := receive(t, received)
	if !strings.Contains(text, "refused") || strings.Contains(text, "proof") || strings.Contains(text, "Unreleased") || strings.Contains(text, m.Settings.Secret) {
		t.Errorf("the plugin said:\n%s", text)
	}
	equal(t, s.Run(t, "return _G.ran"), []string{"nil"})
}

func TestThePluginHangsUpOnAnEndlessLineFromAStranger(t *testing.T) {
	t.Parallel()
	m, sent := studiotest.NewMachine(t), make(chan int, 100)
	occupy(t, m, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == wire.ProbePath {
			_, _ = io.WriteString(w, "rbxls")
		} else if ws, err := websocket.Accept(w, r, nil); err == nil {
			conn := websocket.NetConn(t.Context(), ws, websocket.MessageText)
			count, _ := io.WriteString(conn, `{"kind":"challenge"}`+"\n"+strings.Repeat("x", 100_000))
			_, _ = io.Copy(io.Discard, conn)
			sent <- count
		}
	})
	m.Studio(t, studiotest.Options{EditPlugin: replacing(t, "Bridge.Handshake", "Source", "TIMEOUT = 10", "TIMEOUT = 3600")})
	equal(t, receive(t, sent) > 100_000, true)
}

func TestAMessageOverALimitDropsItsSenderAlone(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{})
	// Once the hub has encoded them again, these names would be too long for the receiver.
	mentions(t, r.session.Call(studiotest.Context(t), "run", `request.peer.call(string.rep("<", 20000))`, nil), "over the bridge's limit", "1 KB")
	r.session = studiotest.Session(t, r.bridge)
	equal(t, r.run(t, "return 1"), any(1.0))
}

func TestAPanicInANotificationsHandlerIsReportedAsAProblem(t *testing.T) {
	t.Parallel()
	r := connect(t, studiotest.Options{})
	r.session.Handle("break", func(context.Context, *studio.Request) (any, error) { panic("broken") })
	r.run(t, `request.peer.notify("break")`)
	mentions(t, firstProblem(t, r.bridge), "a fault in rbxls itself: broken")
	equal(t, r.run(t, "return 1"), any(1.0))
}

func TestAPollOutOfOrderEndsItsLink(t *testing.T) {
	t.Parallel()
	base := fmt.Sprint("http://127.0.0.1:", studiotest.NewMachine(t).Bridge(t).Port(), wire.PollPath)
	post := func(path, body string) (int, string) {
		response, err := http.Post(base+path, "text/plain", strings.NewReader(body))
		check(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		check(t, err)
		return response.StatusCode, string(text)
	}
	_, link := post("", "")
	for _, step := range []struct {
		path   string
		status int
	}{{"/send/1", http.StatusOK}, {"/send/1", http.StatusGone}, {"/receive/1", http.StatusGone}} {
		status, _ := post("/"+link+step.path, "{")
		equal(t, status, step.status)
	}
}
