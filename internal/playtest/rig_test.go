package playtest_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
)

// These tests mostly wait for Studio's frames, so more can run at once than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

var game = map[string]string{
	"default.project.json": `{"name": "Game", "tree": {"$className": "DataModel",
		"ReplicatedStorage": {"$path": "shared"}, "ServerScriptService": {"$path": "server"},
		"StarterPlayer": {"StarterPlayerScripts": {"$path": "client"}}}}`,
	"shared/Count.luau":       "return { n = 0, fail = function()\n\terror('no coins')\nend }",
	"shared/Broken.luau":      "\nerror('boom')",
	"server/Main.server.luau": "require(game.ReplicatedStorage.Count).n = 7 print('server up')",
	"client/Hud.client.luau":  "require(game.ReplicatedStorage.Count).n = 3 print('client up')",
}

// rig is a project, an agent's manager, and perhaps a Studio with the project's place open.
type rig struct {
	*playtest.Manager
	*testing.T
	ctx     context.Context
	machine *studiotest.Machine
	ws      *workspace.Workspace
	studio  *studiotest.Studio // nil for the simulator
	id      string
}

func newRig(t *testing.T, files map[string]string) *rig {
	r := &rig{T: t, ctx: t.Context(), machine: studiotest.NewMachine(t), id: playtest.SimID}
	dir := t.TempDir()
	for _, set := range []map[string]string{game, files} {
		for file, text := range set {
			write(t, filepath.Join(dir, file), text)
		}
	}
	r.ws = must(workspace.Open(workspace.Options{Dir: dir}))(t)
	r.Manager = r.ws.Playtests(workspace.Settings{Home: r.machine.Home, Agent: true, Timeout: studiotest.Timeout})
	t.Cleanup(r.Close)
	return r
}

func write(t *testing.T, path, text string) {
	must(path, os.MkdirAll(filepath.Dir(path), 0o755))(t)
	must(path, os.WriteFile(path, []byte(text), 0o644))(t)
}

func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func (r *rig) openStudio(options studiotest.Options) *rig {
	options.Place = must(project.Load(r.ws.ProjectFile(), project.Options{}))(r.T).Root
	r.studio = r.machine.Studio(r.T, options)
	r.id = must(r.Bridge().Wait(studiotest.Context(r.T), func(info studio.Info) bool {
		return info.Role == studio.Edit && info.ID != r.id
	}))(r.T).Info().ID
	return r
}

// everywhere runs a test in the simulator, and in a Studio at its best, as it is by default, and at its worst.
func everywhere(t *testing.T, files map[string]string, test func(*rig)) {
	t.Parallel()
	t.Run("sim", func(t *testing.T) { test(newRig(t, files)) })
	inStudios(t, files, test)
}

var worstStudio = studiotest.Options{
	Polling: true, Deferred: true, Quirks: simstudio.Quirks{NoPluginConnections: true},
}

func inStudios(t *testing.T, files map[string]string, test func(*rig)) {
	for name, options := range map[string]studiotest.Options{"kind studio": {Quirks: simstudio.Lenient}, "studio": {}, "worst studio": worstStudio} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newRig(t, files).openStudio(options))
		})
	}
}

func (r *rig) start(start playtest.Start) playtest.State {
	r.Helper()
	return must(r.Start(r.ctx, r.id, start))(r.T)
}

func (r *rig) stop() playtest.State {
	r.Helper()
	return must(r.Stop(r.ctx, r.id))(r.T)
}

func (r *rig) state() playtest.State {
	r.Helper()
	return must(r.State(r.ctx, r.id))(r.T)
}

// run returns the values' JSON, or the error with its place.
func (r *rig) run(eval playtest.Eval) string {
	r.Helper()
	result, err := r.Eval(r.ctx, r.id, eval)
	if err != nil {
		return err.Error()
	} else if result.Error != nil {
		return fmt.Sprintf("%s:%d: %s", result.Error.File, result.Error.Line, result.Error.Message)
	}
	return strings.Trim(fmt.Sprintf("%s", result.Values), "[]")
}

func (r *rig) on(side event.Side, code string) string {
	r.Helper()
	return r.run(playtest.Eval{Side: side, Code: code})
}

func (r *rig) expect(got any, want string) {
	r.Helper()
	if text := fmt.Sprint(got); text != want {
		r.Errorf("got  %.2000s\nwant %s", text, want)
	}
}

func (r *rig) expectIn(got any, want string) {
	r.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		r.Errorf("got  %.2000s\nwant %s in it", text, want)
	}
}

// console returns the latest playtest's lines, and leaves out the places that only the simulator gives to prints.
func (r *rig) console() (lines []string) {
	r.Helper()
	for _, line := range must(r.Console(r.ctx, r.id, playtest.Query{}))(r.T).Lines {
		lines = append(lines, describeLine(line))
	}
	return lines
}

func describeLine(line playtest.Line) string {
	text := fmt.Sprintf("%s %s: %s", cmp.Or(line.Player, string(line.Side)), line.Level, line.Message)
	if line.Level == event.LevelError {
		text += fmt.Sprintf(" at %s:%d, %d deep", line.File, line.Line, len(line.Stack))
	}
	return text
}

// await returns the first event since the manager opened that matches.
func (r *rig) await(matches func(playtest.Event) bool) playtest.Event {
	r.Helper()
	for e := range r.Subscribe(studiotest.Context(r.T)) {
		if matches(e) {
			return e
		}
	}
	r.Fatal("the event never came")
	return playtest.Event{}
}

func (r *rig) awaitLine(message string) playtest.Event {
	r.Helper()
	return r.await(func(e playtest.Event) bool { return strings.Contains(e.Line.Message, message) })
}

func describe(state playtest.State) string {
	return strings.TrimSpace(fmt.Sprintf("%s changed=%v %v %s", state.Mode, state.Changed, state.Players, state.LastResult))
}
