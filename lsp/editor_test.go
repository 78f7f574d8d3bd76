package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/testing/event"
)

const projectFile = `{"name": "Game", "tree": {"$className": "DataModel", "ReplicatedStorage": {"Game": {"$path": "src"}}}}`

var sessionTimeout = flag.Duration("session", time.Minute, "how long a test may use one server")

type object = map[string]any

// TestMain keeps the servers away from the user's own settings and port.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "rbxls-home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("RBXLS_HOME", home)
	m.Run()
}

// editor is a client of a real server, over pipes. It handles the server's
// messages in order, so all that preceded a reply has been seen when a call returns.
type editor struct {
	t      *testing.T
	ctx    context.Context
	dir    string
	conn   jsonrpc2.Conn
	input  io.WriteCloser // the server's
	served func() error   // waits for Serve
	logs   chan string
	pick   func(message string) string // answers a question; nil dismisses it

	mu            sync.Mutex
	diagnostics   map[uri.URI][]protocol.Diagnostic
	messages      []string
	progress      []string
	documents     []uri.URI // that the server asked to show
	notifications []string  // rbxls's own notifications, each as its method and params
}

// connect writes files, and a project file unless there is one among them, and starts a server.
func connect(t *testing.T, files map[string]string) *editor { return connectWith(t, files, Options{}) }

func connectWith(t *testing.T, files map[string]string, options Options) *editor {
	ctx, cancel := context.WithTimeout(context.Background(), *sessionTimeout)
	e := &editor{t: t, ctx: ctx, dir: filepath.Join(t.TempDir(), "é @game"), logs: make(chan string, 1000)}
	e.diagnostics = map[uri.URI][]protocol.Diagnostic{}
	e.write("default.project.json", projectFile)
	must(t, os.Mkdir(e.path("src"), 0o755))
	for name, text := range files {
		e.write(name, text)
	}

	serverIn, editorOut, err := os.Pipe()
	must(t, err)
	editorIn, serverOut, err := os.Pipe()
	must(t, err)
	e.input = editorOut
	result := make(chan error, 1)
	go func() { result <- Serve(context.Background(), serverIn, serverOut, options) }()
	e.served = sync.OnceValue(func() error {
		select {
		case err := <-result:
			return err
		case <-ctx.Done():
			t.Error("the server did not end")
			return nil
		}
	})
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{editorIn, editorOut}), jsonrpc2.WithCodec(codec{}))
	e.conn.Go(ctx, e.receive)
	t.Cleanup(func() {
		editorOut.Close()
		_ = e.served()
		serverOut.Close()
		<-e.conn.Done()
		serverIn.Close()
		editorIn.Close()
		cancel()
	})
	return e
}

func start(t *testing.T, files map[string]string) *editor {
	e := connect(t, files)
	e.initialize(object{})
	return e
}

func (e *editor) initialize(extra object) (result protocol.InitializeResult) {
	params := object{"capabilities": object{}, "workspaceFolders": []object{{"uri": e.uri(""), "name": "game"}}}
	maps.Copy(params, extra)
	must(e.t, e.call("initialize", params, &result))
	e.notify("initialized", object{})
	return result
}

func (e *editor) receive(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if strings.HasPrefix(request.Method(), "rbxls/") {
		e.notifications = append(e.notifications, request.Method()+" "+string(request.Params()))
		return nil, nil
	}
	var params struct {
		URI     uri.URI
		Message string
		Value   struct{ Kind string }
	}
	if err := json.Unmarshal(request.Params(), &params); err != nil {
		return nil, err
	}
	switch request.Method() {
	case "textDocument/publishDiagnostics":
		var published protocol.PublishDiagnosticsParams
		err := protocol.Unmarshal(slices.Clone(request.Params()), &published)
		e.diagnostics[published.URI] = published.Diagnostics
		return nil, err
	case "window/showMessage":
		e.messages = append(e.messages, params.Message)
	case "window/showMessageRequest":
		if e.pick != nil {
			// The user takes a while, and other messages go on arriving.
			e.mu.Unlock()
			defer e.mu.Lock()
			jsonrpc2.Async(ctx)
			return object{"title": e.pick(params.Message)}, nil
		}
	case "window/showDocument":
		e.documents = append(e.documents, params.URI)
		return object{"success": true}, nil
	case "window/logMessage":
		select {
		case e.logs <- params.Message:
		default:
		}
	case "$/progress":
		e.progress = append(e.progress, params.Value.Kind)
	}
	return nil, nil
}

func (e *editor) path(name string) string { return filepath.Join(e.dir, filepath.FromSlash(name)) }

// uri leaves unescaped what some editors do.
func (e *editor) uri(name string) string {
	return strings.ReplaceAll(uri.File(e.path(name)).String(), "%40", "@")
}

func (e *editor) write(name, text string) { writeFile(e.t, e.path(name), text) }

func (e *editor) call(method string, params, result any) error {
	_, err := e.conn.Call(e.ctx, method, params, result)
	return err
}

func (e *editor) notify(method string, params any) { must(e.t, e.conn.Notify(e.ctx, method, params)) }

func (e *editor) open(name string) { e.openAs(name, readFile(e.t, e.path(name))) }

func (e *editor) openAs(name, text string) {
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "", "version": 1, "text": text}})
}

func (e *editor) close(name string) {
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": e.uri(name)}})
}

func (e *editor) change(name string, changes ...object) {
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": 2}, "contentChanges": changes})
}

// edit replaces part of a line, which counts from 1.
func edit(line, from, to int, text string) object {
	return object{"text": text, "range": object{
		"start": object{"line": line - 1, "character": from}, "end": object{"line": line - 1, "character": to},
	}}
}

func (e *editor) lenses(name string) (lenses []protocol.CodeLens) {
	must(e.t, e.call("textDocument/codeLens", object{"textDocument": object{"uri": e.uri(name)}}, &lenses))
	return lenses
}

func (e *editor) try(command string, arguments ...any) (ends []event.SuiteEnd, err error) {
	err = e.call("workspace/executeCommand", object{"command": command, "arguments": arguments}, &ends)
	return ends, err
}

// execute runs a command, and returns the last message shown.
func (e *editor) execute(command string, arguments ...any) string {
	e.t.Helper()
	_, err := e.try(command, arguments...)
	must(e.t, err)
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.messages) == 0 {
		return ""
	}
	return e.messages[len(e.messages)-1]
}

func (e *editor) runLens(name string, line int) string {
	e.t.Helper()
	for _, lens := range e.lenses(name) {
		if int(lens.Range.Start.Line) == line-1 {
			return e.execute(lens.Command.Command, lens.Command.Arguments[0])
		}
	}
	e.t.Fatalf("%s has no lens on line %d", name, line)
	return ""
}

func (e *editor) awaitLog(text string) {
	e.t.Helper()
	for {
		select {
		case line := <-e.logs:
			if strings.Contains(line, text) {
				return
			}
		case <-e.ctx.Done():
			e.t.Fatalf("%q was never logged", text)
		}
	}
}

// shown returns the diagnostics of all files, once the server has caught up.
func (e *editor) shown() map[uri.URI][]protocol.Diagnostic {
	e.lenses("absent.luau")
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.diagnostics)
}

// expectShown checks every diagnostic against a pattern: "file:line:" and then part of the message.
func (e *editor) expectShown(want ...string) {
	e.t.Helper()
	if got, ok := e.showing(want); !ok {
		e.t.Errorf("diagnostics\n got: %q\nwant: %q", got, want)
	}
}

// awaitShown is expectShown for what the server does unasked.
func (e *editor) awaitShown(want ...string) {
	e.t.Helper()
	e.await(func() (any, bool) { return e.showing(want) })
}

// await fails with what look last saw.
func (e *editor) await(look func() (any, bool)) {
	e.t.Helper()
	deadline, _ := e.ctx.Deadline()
	for ticks := time.Tick(5 * time.Millisecond); ; <-ticks {
		if got, ok := look(); ok {
			return
		} else if time.Until(deadline) < 5*time.Second {
			e.t.Fatalf("still %v", got)
		}
	}
}

// awaitNotification waits for one of rbxls's own notifications that holds all these texts, and drops those up to it.
func (e *editor) awaitNotification(parts ...string) {
	e.t.Helper()
	e.await(func() (any, bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		at := slices.IndexFunc(e.notifications, func(text string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
		})
		e.notifications = e.notifications[at+1:]
		return slices.Clone(e.notifications), at >= 0
	})
}

func (e *editor) showing(want []string) (got []string, ok bool) {
	for file, diagnostics := range e.shown() {
		for _, d := range diagnostics {
			got = append(got, fmt.Sprintf("%s:%d: %s", uri.Basename(file), d.Range.Start.Line+1, d.Message))
		}
	}
	slices.Sort(got)
	return got, slices.EqualFunc(got, want, func(got, want string) bool {
		where, part, _ := strings.Cut(want, " ")
		return strings.HasPrefix(got, where) && strings.Contains(got, part)
	})
}

func (e *editor) firstShown(name string) protocol.Diagnostic {
	e.t.Helper()
	diagnostics := e.shown()[uri.File(e.path(name))]
	if len(diagnostics) == 0 {
		e.t.Fatalf("%s has no diagnostic", name)
	}
	return diagnostics[0]
}

func (e *editor) related(name string) (lines []string) {
	e.t.Helper()
	for _, r := range e.firstShown(name).RelatedInformation {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", uri.Basename(r.Location.URI), r.Location.Range.Start.Line+1, r.Message))
	}
	return lines
}

// rangeText counts lines from 1 and characters from 0.
func rangeText(r protocol.Range) string {
	return fmt.Sprintf("%d:%d-%d:%d", r.Start.Line+1, r.Start.Character, r.End.Line+1, r.End.Character)
}

func expectCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); !ok || coded.Code != code {
		t.Errorf("got the error %v, want one with code %d", err, code)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}
