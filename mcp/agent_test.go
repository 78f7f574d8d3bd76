package mcp_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/mcp"
)

// agent is a client of a server that has a copy of the example, and perhaps a Studio.
type agent struct {
	*testing.T
	ctx     context.Context
	dir     string
	machine *studiotest.Machine
	studio  *studiotest.Studio // nil in the simulator
	target  string
	session *sdk.ClientSession

	mu       sync.Mutex
	progress []*sdk.ProgressNotificationParams
}

type args = map[string]any

func copyOfExample(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "shop")
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "examples", "shop"))))
	check(t, os.RemoveAll(filepath.Join(dir, ".rbxls")))
	return dir
}

func newAgent(t *testing.T, dir string) *agent {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	a := &agent{T: t, ctx: ctx, dir: dir, machine: studiotest.NewMachine(t), target: "sim"}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error)
	go func() {
		settings := workspace.Settings{Home: a.machine.Home, Timeout: studiotest.Timeout}
		served <- mcp.Serve(context.WithoutCancel(ctx), serverIn, serverOut, mcp.Options{Project: dir, Settings: settings})
	}()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.progress = append(a.progress, request.Params)
		},
	})
	var err error
	a.session, err = client.Connect(ctx, &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	check(t, err)
	t.Cleanup(func() {
		a.session.Close()
		check(t, <-served)
	})
	return a
}

// openStudio opens an empty place, and syncs the project into it.
func (a *agent) openStudio() {
	a.studio, a.target = a.machine.Studio(a.T, studiotest.Options{}), "studio"
	a.awaitStudio()
	a.call("sync_to_studio", nil)
}

func (a *agent) awaitStudio() {
	a.await("Studio to connect", func() bool { return a.reply("list_studios", nil).text("target") == "studio" })
}

func (a *agent) await(what string, met func() bool) {
	a.Helper()
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for !met() {
		select {
		case <-tick.C:
		case <-a.ctx.Done():
			a.Fatalf("gave up waiting for %s", what)
		}
	}
}

func onBothTargets(t *testing.T, test func(*agent)) {
	t.Parallel()
	for _, target := range []string{"sim", "studio"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			a := newAgent(t, copyOfExample(t))
			if target == "studio" {
				a.openStudio()
			}
			test(a)
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (a *agent) write(file, text string) {
	check(a.T, os.WriteFile(filepath.Join(a.dir, file), []byte(text), 0o644))
}

func (a *agent) try(tool string, arguments args) (*sdk.CallToolResult, string) {
	a.Helper()
	result, err := a.session.CallTool(a.ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	check(a.T, err)
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			return result, text.Text
		}
	}
	return result, ""
}

func (a *agent) reply(tool string, arguments args) reply {
	a.Helper()
	result, text := a.try(tool, arguments)
	if result.IsError {
		a.Fatalf("%s %v: %s", tool, arguments, text)
	}
	return reply{a.T, tool, result.StructuredContent}
}

// call is reply, for a call that must go to the agent's target.
func (a *agent) call(tool string, arguments args) reply {
	a.Helper()
	return a.reply(tool, arguments).is("target", a.target)
}

func (a *agent) refused(tool string, arguments args, parts ...string) {
	a.Helper()
	result, text := a.try(tool, arguments)
	for _, part := range parts {
		if !result.IsError || !strings.Contains(text, part) {
			a.Errorf("%s %v: want an error with %q, got %s", tool, arguments, part, text)
		}
	}
}

func (a *agent) waitFor(condition string) {
	a.Helper()
	a.call("bot_wait_for", args{"condition": condition}).is("met", "true")
}

type reply struct {
	t     *testing.T
	tool  string
	value any
}

// text returns the value at a dotted path: a string as it is, and anything else as JSON. "#" is a list's length.
func (r reply) text(path string) string {
	value := r.value
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		list, _ := value.([]any)
		fields, _ := value.(map[string]any)
		if index, err := strconv.Atoi(step); err == nil && index < len(list) {
			value = list[index]
		} else if value = fields[step]; step == "#" && list != nil {
			value = len(list)
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func (r reply) number(path string) float64 {
	number, err := strconv.ParseFloat(r.text(path), 64)
	check(r.t, err)
	return number
}

// is takes paths and their texts, in turn.
func (r reply) is(pairs ...string) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.text(pairs[i]); got != pairs[i+1] {
			r.t.Fatalf("%s: %s is %s, want %s, in %.3000s", r.tool, pairs[i], got, pairs[i+1], r.text(""))
		}
	}
	return r
}

func (r reply) has(path, part string) reply {
	r.t.Helper()
	if got := r.text(path); !strings.Contains(got, part) {
		r.t.Fatalf("%s: %s lacks %q: %.3000s", r.tool, path, part, got)
	}
	return r
}
