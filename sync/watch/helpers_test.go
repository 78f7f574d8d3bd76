package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/project"
)

const (
	mainFile = "default.project.json"
	never    = time.Hour
)

// wineLosesMoves is a fault of Wine's own: Windows watches a subtree by its root alone.
const wineLosesMoves = "a change in a folder that has moved is reported under its old name"

// A game is a watched project. Its methods take paths relative to its folder.
type game struct {
	*Watcher
	t      *testing.T
	dir    string
	poll   bool
	delays delays
	seen   *snapshot
}

// newGame has no safety net, so that with events it is events that are tested.
func newGame(t *testing.T, poll bool) *game {
	if !poll && runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("this system always polls")
	}
	t.Parallel()
	g := &game{t: t, dir: project.RealDir(filepath.Join(t.TempDir(), "game", mainFile)), poll: poll, delays: defaultDelays}
	g.delays.backupScan, g.delays.poll = never, 10*time.Millisecond
	g.write(mainFile, `{"tree": {"$path": "src"}}`)
	return g
}

func bothWays(t *testing.T, test func(t *testing.T, g *game)) {
	t.Parallel()
	t.Run("events", func(t *testing.T) { test(t, newGame(t, false)) })
	t.Run("polling", func(t *testing.T) { test(t, newGame(t, true)) })
}

func (g *game) start() { g.startWith(newNotifier(g.dir, g.poll)) }

// startRigged puts each watch through add, which is given the system's own way to add one.
func (g *game) startRigged(add func(dir string, system func(string) error) error) *notifier {
	events := newNotifier(g.dir, false)
	events.subtree.close()
	events.subtree = nil
	events.addWatch = func(dir string) error { return add(dir, events.source.Add) }
	g.startWith(events)
	return events
}

func deaf(string, func(string) error) error { return nil }

func (g *game) startWith(events *notifier) {
	g.Watcher = start(g.path(mainFile), Options{}, g.delays, events)
	g.t.Cleanup(g.Close)
	g.seen = g.latest.Load()
}

func (g *game) path(name string) string { return filepath.Join(g.dir, name) }

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

// write takes names and texts in turn.
func (g *game) write(pairs ...string) {
	g.t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		g.must(os.MkdirAll(filepath.Dir(g.path(pairs[0])), 0o755))
		g.must(os.WriteFile(g.path(pairs[0]), []byte(pairs[1]), 0o644))
	}
}

// remove tries again, since Windows refuses for a moment while the watcher resolves a path.
func (g *game) remove(name string) {
	g.t.Helper()
	g.must(robustio.RemoveAll(g.path(name)))
}

func (g *game) rename(from, to string) {
	g.t.Helper()
	g.must(atomicfile.Rename(g.path(from), g.path(to)))
}

func (g *game) link(name, target string) {
	testenv.Symlink(g.t, target, g.path(name))
}

// describe writes a state as `Name=source(children)`, and its error after "!".
func describe(s State) string {
	var text string
	if s.Project != nil {
		text = outline(s.Project.Root.Children)
	}
	if s.Err != nil {
		place, _, _ := strings.Cut(s.Err.Error(), ": ")
		text += " !" + place
	}
	return text
}

func outline(instances []*tree.Instance) string {
	var list []string
	for _, instance := range instances {
		text := instance.Name
		if instance.IsScript() {
			text += "=" + instance.Source()
		}
		if len(instance.Children) > 0 {
			text += "(" + outline(instance.Children) + ")"
		}
		list = append(list, text)
	}
	return strings.Join(list, " ")
}

func (g *game) nextState(want string) State {
	g.t.Helper()
	select {
	case <-g.seen.replaced:
	case <-time.After(30 * time.Second):
		g.t.Fatalf("still %q, want %q", describe(g.seen.State), want)
	}
	g.seen = g.latest.Load()
	return g.seen.State
}

// next expects the very next state.
func (g *game) next(want string) State {
	g.t.Helper()
	state := g.nextState(want)
	g.expect(describe(state), want)
	return state
}

// reach allows other states on the way.
func (g *game) reach(want string) {
	g.t.Helper()
	for describe(g.seen.State) != want {
		g.nextState(want)
	}
}

func (g *game) expect(got, want any) {
	g.t.Helper()
	if got != want {
		g.t.Fatalf("got  %.500s\nwant %.500s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// holdsBack expects that the watcher has seen the disk as it is, and publishes none of it.
func (g *game) holdsBack() {
	g.t.Helper()
	ctx, cancel := context.WithTimeout(g.t.Context(), 2*defaultDelays.burst)
	defer cancel()
	state, err := g.CatchUp(ctx)
	g.expect(err, context.DeadlineExceeded)
	g.expect(describe(state), describe(g.seen.State))
}
