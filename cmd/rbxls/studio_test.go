package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/project"
)

// testProject is a project on a machine of its own.
type testProject struct {
	*studiotest.Machine
	dir string
}

func newProject(t *testing.T) testProject {
	d := testProject{studiotest.NewMachine(t), t.TempDir()}
	d.write(t, "default.project.json", defaultProject)
	d.write(t, "src/Count.luau", "return { n = 0 }")
	d.write(t, "src/Broken.luau", "\nerror('boom')")
	d.write(t, "src/Tool.luau", "return script.Parent.Name, require('./Count').n")
	return d
}

func (d testProject) write(t *testing.T, file, text string) {
	path := filepath.Join(d.dir, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func (d testProject) place(t *testing.T) *tree.Instance {
	loaded, err := project.Load(filepath.Join(d.dir, "default.project.json"), project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return loaded.Root
}

func (d testProject) command(t *testing.T, stdin string, args ...string) *exec.Cmd {
	binary := testenv.Binary(t)
	command := exec.CommandContext(studiotest.Context(t), binary, args...)
	command.Dir, command.Env, command.Stdin = d.dir, d.Env(), strings.NewReader(stdin)
	return command
}

func expectOutput(t *testing.T, command *exec.Cmd, wantCode int, want string) {
	t.Helper()
	output, err := command.CombinedOutput()
	if code, err := exitStatus(err); err != nil || code != wantCode || !strings.Contains(string(output), want) {
		t.Errorf("%v: exit code %d, %v:\n%.2000s\nwant %d and:\n%s", command.Args[1:], code, err, output, wantCode, want)
	}
}

func (d testProject) exec(t *testing.T, code string, flags ...string) *exec.Cmd {
	return d.command(t, code, append([]string{"exec", "-", "--on", "studio", "--timeout", "1m"}, flags...)...)
}

// startUntil starts a command, and returns once it has printed a text.
func startUntil(t *testing.T, command *exec.Cmd, text string) {
	t.Helper()
	startUntilOn(t, command, command.StdoutPipe, text)
}

func startUntilOn(t *testing.T, command *exec.Cmd, pipe func() (io.ReadCloser, error), text string) {
	t.Helper()
	output, err := pipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // its context has ended it
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), text) {
			return
		}
	}
	t.Fatalf("%v never printed %q", command.Args[1:], text)
}

func TestExecInStudio(t *testing.T) {
	t.Parallel()
	studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
		t.Parallel()
		d := newProject(t)
		d.Bridge(t)
		s := d.Studio(t, studiotest.Options{Place: d.place(t), Polling: polling, Deferred: polling})
		const count = `local count = require(game.ReplicatedStorage.Count) count.n += 1 return require("@game/ReplicatedStorage/Count").n`
		for _, c := range []struct {
			code string
			exit int
			want string
		}{
			{`print("a", 1, "\255") return 2, { b = true }`, 0, "a 1 \xff\n2\n{b = true}\n"},
			{"\nwarn('careful')", 0, "warning: stdin:2: careful"},
			{"\nlocal _ = workspace.Absent", 1, "stdin:2: Absent is not a valid member"},
			{"return (", 1, "stdin:1: Expected"},
			{"require(game.ReplicatedStorage.Broken)", 1, "src/Broken.luau:2: boom"},
			{"task.spawn(function() error('aside') end) task.wait()", 1, "stdin:1: aside"},
			{"return typeof(plugin), script", 0, "Instance\nnil\n"},
			{"return #[[" + strings.Repeat("x", 250_000) + "]]", 0, "250000\n"},
			{"local line = string.rep('x', 2^20) for _ = 1, 20 do print(line) end", 0, "4 lines of output were dropped"},
			{count, 0, "1\n"},
			{count, 0, "1\n"}, // modules are fresh each time
		} {
			expectOutput(t, d.exec(t, c.code), c.exit, c.want)
		}
		expectOutput(t, d.exec(t, "\ntask.wait(3600)", "--timeout", "100ms"), 1, "stdin:2: Timed out")
		expectOutput(t, d.command(t, "", "exec", "src/Tool.luau", "--on", "studio"), 0, "ReplicatedStorage\n0\n")

		// It runs in the real place, as one undo step, and leaves no helper there.
		const size = "return #workspace:GetDescendants(), #game.TestService:GetDescendants()"
		before := s.Run(t, size)[0]
		expectOutput(t, d.exec(t, `Instance.new("Part", workspace).Name = "Made"`), 0, "")
		s.Run(t, "return workspace.Made")
		s.Undo(t)
		if after := s.Run(t, size); after[0] != before || after[1] != "0" {
			t.Errorf("after undoing, the place has %v instances, and had %s", after, before)
		}
	})
}

func TestExecEndsWithEitherSide(t *testing.T) {
	t.Parallel()
	studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
		t.Parallel()
		d := newProject(t)
		d.Bridge(t)
		s := d.Studio(t, studiotest.Options{Polling: polling})
		const wait = `_G.thread = coroutine.running() print("begun") task.wait(3600)`

		killed := d.exec(t, wait)
		startUntil(t, killed, "begun")
		if err := killed.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		s.WaitFor(t, `coroutine.status(_G.thread) == "dead"`)

		var stderr strings.Builder
		abandoned := d.exec(t, wait)
		abandoned.Stderr = &stderr
		startUntil(t, abandoned, "begun")
		s.Close()
		if code, _ := exitStatus(abandoned.Wait()); code != 3 || !strings.Contains(stderr.String(), "Studio went away") {
			t.Errorf("exit code %d:\n%s", code, &stderr)
		}
	})
}

func TestKillingTheProcessThatHostsTheBridgeEndsARunClearly(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "src/A.spec.luau", "return function() it('ends', function() end) it('waits', function() task.wait(3600) end) end")
	s := d.Studio(t, studiotest.Options{})
	host := d.exec(t, `print("hosting") task.wait(3600)`)
	startUntil(t, host, "hosting")

	var stderr strings.Builder
	test := d.command(t, "", "test", "--on", "studio", "--timeout", "1h", "--json")
	test.Stderr = &stderr
	startUntil(t, test, `"event":"case"`)
	if err := host.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if code, _ := exitStatus(test.Wait()); code != 3 || !strings.Contains(stderr.String(), "the rbxls process that hosted it exited") {
		t.Errorf("exit code %d:\n%s", code, &stderr)
	}
	s.WaitFor(t, `#game:GetService("PluginConnectionService"):GetPluginConnectionsOfType("Test") == 0`)
	expectOutput(t, d.command(t, "", "test", "--on", "studio", "--timeout", "1m", "--name", "ends"), 0, "1 passed")
}

func TestExecDoesNotGuessBetweenWindows(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	bridge := d.Bridge(t)
	for id, name := range []string{"Scratch", "Lobby", "Arena"} {
		d.Studio(t, studiotest.Options{Name: name, PlaceID: int64(id)})
		if _, err := bridge.Wait(studiotest.Context(t), func(info studio.Info) bool { return info.PlaceName == name }); err != nil {
			t.Fatal(err)
		}
	}
	expectOutput(t, d.exec(t, "return game.Name"), 3, "several places open")
	d.write(t, "default.project.json", strings.Replace(defaultProject, "{", `{"servePlaceIds": [1, 2], "blockedPlaceIds": [2], `, 1))
	expectOutput(t, d.exec(t, "return game.Name"), 0, "Lobby")
	d.write(t, "default.project.json", defaultProject)
	d.write(t, "rbxls.toml", "PlaceId = 2")
	expectOutput(t, d.exec(t, "return game.Name"), 0, "Arena")
}

func TestTheHeadlessStudioOpensAPlaceAndConnects(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	expectOutput(t, d.command(t, "", "build", "-o", "game.rbxl"), 0, "")
	startUntil(t, d.command(t, "", "studio", "--headless", "--place", "game.rbxl", "--place-id", "5"), "[widget] Not connected")
	expectOutput(t, d.exec(t, "return game.Name, game.PlaceId, game.ReplicatedStorage.Count.Source"), 0, "game.rbxl\n5\nreturn { n = 0 }\n")
}

func TestTheInstalledFileIsAPluginThatConnects(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	expectOutput(t, d.command(t, "", "plugin", "install", "--dir", "plugins"), 0, "Installed")
	file, err := modelfile.ReadFile(filepath.Join(d.dir, "plugins", "rbxls.rbxmx"))
	if err != nil {
		t.Fatal(err)
	}
	d.Studio(t, studiotest.Options{EditPlugin: func(plugin *tree.Instance) { *plugin = *file.Children[0] }})
	if session := studiotest.Session(t, d.Bridge(t)); session.Outdated() || session.Info().Headless {
		t.Errorf("it connected as %+v", session.Info())
	}
}

func TestSpecsRunInAPlaytestOnTheFilesAsTheyAre(t *testing.T) {
	t.Parallel()
	for name, quirks := range map[string]simstudio.Quirks{"kind": simstudio.Lenient, "harsh": {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newProject(t)
			d.write(t, "default.project.json", playableProject)
			d.write(t, "server/Main.server.luau", "require(game.ReplicatedStorage.Count).n = 100 task.wait() workspace:SetAttribute('Ran', true)")
			d.write(t, "client/Hud.client.luau", "workspace:SetAttribute('Ran', true)")
			d.Bridge(t)
			s := d.Studio(t, studiotest.Options{Place: d.place(t), Quirks: quirks, Deferred: !quirks.PluginFirst})
			before := s.Tree(t)

			// Studio is not synced, and has none of this.
			const fresh = `it("is fresh", function() task.wait(0.1)
				expect(require(game.ReplicatedStorage.Count).n).to.equal(1) expect(workspace:GetAttribute("Ran")).to.equal(nil) end) `
			d.write(t, "src/Count.luau", "return { n = 1, _ = [["+strings.Repeat("x", 250_000)+"]] }")
			d.write(t, "server/A.spec.luau", "return function() "+fresh+"for n = 1, 100 do it(tostring(n), function() end) end end")
			d.write(t, "client/B.spec.luau", "return function() "+fresh+`it("has a player", function() assert(game.Players.LocalPlayer) end) end`)
			test := func(flags ...string) *exec.Cmd {
				return d.command(t, "", append([]string{"test", "--on", "studio", "--timeout", "1m"}, flags...)...)
			}
			expectOutput(t, test("--json"), 0, `"status":"pass","passed":103,"failed":0`)

			d.write(t, "server/C.spec.luau", "return function() it('fails', function() print('said')\nrequire(game.ReplicatedStorage.Broken) end) end")
			expectOutput(t, test("server/C.spec.luau"), 1, "src/Broken.luau:2: boom")
			expectOutput(t, test("server/C.spec.luau", "--json"), 1, `"message":"said","case":"server/C.spec.luau`)
			for _, runner := range []string{"run.server.luau", "run.client.luau"} {
				d.write(t, runner, "print('client:', game.Players.LocalPlayer ~= nil)")
				expectOutput(t, test("--runner", runner), 0, fmt.Sprint("client: ", strings.Contains(runner, "client")))
			}
			if count, _ := s.DataModels(); count != 1 || !reflect.DeepEqual(scriptsOf(before), scriptsOf(s.Tree(t))) {
				t.Errorf("the runs left %d DataModels, and these scripts: %v", count, scriptsOf(s.Tree(t)))
			}
		})
	}
}

const playableProject = `{"name": "Game", "tree": {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"},
	"ServerScriptService": {"$path": "server"}, "StarterPlayer": {"StarterPlayerScripts": {"$path": "client"}}}}`

func scriptsOf(place *tree.Instance) (scripts []map[string]any) {
	place.Walk(func(path []*tree.Instance) bool {
		if last := path[len(path)-1]; last.IsScript() {
			scripts = append(scripts, last.Properties)
		}
		return true
	})
	return scripts
}

func TestPlayAndExecInAPlaytest(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "default.project.json", playableProject)
	d.write(t, "client/Hud.client.luau", "if #game.Players:GetPlayers() == 2 then\nerror('crowded') end")
	d.write(t, "server/Main.server.luau", `require(game.ReplicatedStorage.Count).n = 7 print("up")
		local run = (game:GetService("StudioTestService"):GetTestArgs() or {}).run
		if run then print("TEST " .. game.HttpService:JSONEncode({ run = run, event = "case", name = "a", status = "pass" })) end
		if run then print("TEST " .. game.HttpService:JSONEncode({ run = run, event = "suite_end", status = "pass", passed = 0 })) end`)
	d.Bridge(t)
	s := d.Studio(t, studiotest.Options{Place: d.place(t)})
	play := func(flags ...string) *exec.Cmd {
		return d.command(t, "", append([]string{"play", "--on", "studio"}, flags...)...)
	}
	expectOutput(t, play("--duration", "0.1"), 0, "up")
	expectOutput(t, play("--duration", "0.1", "--players", "2"), 1, "client/Hud.client.luau:2")
	expectOutput(t, play("--duration", "3600", "--collect", "--json"), 0, `"status":"pass"`)
	expectOutput(t, play("--players", "9"), 2, "at most 8")

	const count = "print('here') return require(game.ReplicatedStorage.Count).n"
	expectOutput(t, d.exec(t, count, "--context", "server"), 0, "here\n0\n")
	expectOutput(t, d.exec(t, "return game.Players.LocalPlayer", "--context", "client"), 0, "Player1\n")

	// Code joins a playtest that is running. What needs one of its own does not end it.
	killed := play("--duration", "3600")
	startUntil(t, killed, "up")
	expectOutput(t, d.exec(t, count, "--context", "server"), 0, "here\n7\n")
	expectOutput(t, d.command(t, "", "exec", "src/Tool.luau", "--on", "studio", "--context", "server"), 0, "ReplicatedStorage\n7\n")
	expectOutput(t, d.exec(t, "\nerror('mine')", "--context", "client"), 1, "stdin:2: mine")
	expectOutput(t, play(), 3, "already running")

	if err := killed.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	s.WaitFor(t, `#game:GetService("PluginConnectionService"):GetPluginConnectionsOfType("Test") == 0`)
}

func TestTwoProjectsAndTheirWindowsShareOneBridge(t *testing.T) {
	t.Parallel()
	machine := studiotest.NewMachine(t)
	var projects []testProject
	for id := range int64(2) {
		d := testProject{machine, t.TempDir()}
		d.write(t, "default.project.json", strings.Replace(defaultProject, "{", fmt.Sprintf(`{"servePlaceIds": [%d], `, id+1), 1))
		d.write(t, "src/Which.luau", "return 0")
		s := d.Studio(t, studiotest.Options{PlaceID: id + 1})
		serve := d.command(t, "", "serve", "--yes")
		if err := serve.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = serve.Wait() }) // its context has ended it
		s.WaitFor(t, "game.ReplicatedStorage.Which")
		projects = append(projects, d)
	}
	for n, d := range projects {
		d.write(t, "src/Which.luau", fmt.Sprintf("return 'project %d'", n+1))
	}
	for n, d := range projects {
		expectOutput(t, d.exec(t, "return game.PlaceId, require(game.ReplicatedStorage.Which)"), 0, fmt.Sprintf("%d\nproject %[1]d\n", n+1))
	}
}
