package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/testing/artifact"
	"github.com/rbxls/rbxls/testing/event"
)

const doorSpec = `return function()
	afterEach(function() workspace:ClearAllChildren() end)
	it("passes", function() end)
	it("isn't $HOME", function()
		local door = Instance.new("Part", workspace)
		door.Name, door.Transparency = "Door", 0.5
		door:SetAttribute("Locked", true)
		game.ReplicatedStorage.Sign.Value = "closed"
		print("rolled", math.random(1e9))
		expect({ open = false }).to.equal({ open = true })
	end)
end`

func TestAFailedRunExplainsItself(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{"src/Door.spec.luau": doorSpec, "src/Sign.txt": "open"})
	_, end := g.events(1, "test", "--seed", "42", "--name", "isn't $HOME", "--signals", "deferred")

	contains(t, g.kept(end, "state.txt"), `+   Door (Part): @Locked = true, Transparency = 0.5`, `~   Sign (StringValue): Value = "closed" (was "open")`)
	contains(t, g.kept(end, "report.html"), "Transparency = 0.5", "rolled", `<span class="bad">&#43;   open = false,</span>`)
	events, err := digest(g.kept(end, "events.jsonl"))
	g.check(err)
	contains(t, events, "start sim seed 42", "print src/Door.spec.luau:9: rolled", "end fail 0 passed 1 failed")

	var manifest struct {
		Run, Command string
		Settings     artifact.Settings
		Versions     map[string]string
		Failures     []event.Case
	}
	g.check(json.Unmarshal([]byte(g.kept(end, "run.json")), &manifest))
	if manifest.Run != end.Run || manifest.Settings.Signals != "deferred" || manifest.Versions["rbxls"] == "" || manifest.Failures[0].Error.Line != 10 {
		t.Errorf("got %+v", manifest)
	}
	if runtime.GOOS != "windows" {
		g.env = append(g.env, "PATH="+filepath.Dir(testenv.Binary(t)))
		again, where := g.start(1, "/bin/sh", "-c", manifest.Command)
		contains(t, again, regexp.MustCompile(`rolled \d+`).FindString(g.kept(end, "log.txt"))+"\n", "1 failed in")
		contains(t, where, "Report: .rbxls/runs/")
	}
}

func TestScenariosAndPlaytestsKeepTheStateAtTheError(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{
		"default.project.json": `{"name": "Game", "tree": {"$className": "DataModel", "ServerScriptService": {"$path": "src"}}}`,
		"src/Main.server.luau": `task.spawn(function() workspace:SetAttribute("Phase", "then") task.wait(2) workspace:SetAttribute("Phase", "later") end)
			task.wait(1) error("boom")`,
		"Scenarios/Breaks.luau":  `return function(world) world:Boot() world:AddPlayer("Mina") world:Step(3) end`,
		"Scenarios/Asserts.luau": `return function(world) world:ExpectError("boom") world:Boot() world:Step(3) assert(false) end`,
	})
	_, end := g.events(1, "run", "Breaks")
	contains(t, g.kept(end, "state.txt"), `@Phase = "then"`, "==== client:Mina", "Mina (Player)")
	_, end = g.events(1, "run", "Asserts")
	contains(t, g.kept(end, "state.txt"), `@Phase = "later"`)

	_, end = g.events(1, "play", "--junit", "out/play.xml")
	contains(t, g.kept(end, "state.txt"), `@Phase = "then"`)
	contains(t, g.kept(end, "run.json"), `"command": "rbxls play --project=default.project.json --on=sim --seed=0"`)
	contains(t, g.kept(end, "play.xml"), `tests="1" failures="0" errors="1"`, `message="boom"`, "src/Main.server.luau:2")
}

func TestTheStateShowsOnlyWhatAGameDidToACharacter(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{"src/Empty.luau": "return nil", "Scenarios/Arms.luau": `return function(world)
		world:Boot()
		local body = world:AddPlayer("Mina").Character
		Instance.new("BillboardGui", body.Head)
		Instance.new("Part", body).Name = "Shield"
		body.LeftHand.Transparency, body.Humanoid.Health = 1, 40
		error("look")
	end`})
	_, end := g.events(1, "run", "Arms")
	state := g.kept(end, "state.txt")
	contains(t, state, "HumanoidRootPart (Part): CFrame", "Head (MeshPart)", "BillboardGui", "Shield (Part)", "LeftHand (MeshPart)", "Health = 40")
	lacks(t, state, "RightHand", "Motor6D", "Attachment", "Animat")
}

func TestAPlaytestInStudioKeepsTheStateAndGoesOn(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "default.project.json", playableProject)
	d.write(t, "server/Main.server.luau", `workspace:SetAttribute("Phase", "lobby")`)
	d.write(t, "client/Hud.client.luau", `Instance.new("ScreenGui", game.Players.LocalPlayer.PlayerGui).Name = "Hud" task.wait(0.5) error("boom")`)
	d.Bridge(t)
	d.Studio(t, studiotest.Options{Place: d.place(t)})
	g := &game{t: t, dir: d.dir, env: d.Env()}
	_, end := g.events(1, "play", "--on", "studio", "--duration", "4")
	contains(t, g.kept(end, "state.txt"), "==== server", `Phase = "lobby"`, "==== client:", "Hud (ScreenGui)")
	if end.GameSeconds < 4 {
		t.Errorf("the playtest was cut short: %+v", end)
	}
}

func TestALostStudioEndsTheStream(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.write(t, "src/A.spec.luau", `return function() it("ends", function() end) it("waits", function() print("begun") task.wait(3600) end) end`)
	d.Bridge(t)
	s := d.Studio(t, studiotest.Options{Place: d.place(t)})
	command := d.command(t, "", "test", "--on", "studio", "--timeout", "1h", "--json")
	stream := streamOf(t, command, `"begun"`, s.Close)
	events, err := digest(stream)
	if code := command.ProcessState.ExitCode(); err != nil || code != 3 {
		t.Fatalf("exit code %d, %v:\n%s", code, err, stream)
	}
	contains(t, events, "end crash 1 passed 0 failed")
	contains(t, stream, "Studio went away", "/report.html")
}

func TestWhichRunsAreKept(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{"src/Door.spec.luau": doorSpec, "src/Sign.txt": "open"})
	g.events(0, "test", "--name", "passes")
	g.events(2, "test", "--name", "absent")
	if _, err := os.Stat(filepath.Join(g.dir, ".rbxls")); err == nil {
		t.Error("a run that passed or was refused left files")
	}
	_, end := g.events(0, "test", "--name", "passes", "--artifacts", "out")
	contains(t, g.kept(end, "run.json"), `"status": "pass"`)
	contains(t, end.Artifacts[0], "out/")

	g.write(".rbxls/runs/notes/mine.txt", "not a run")
	for i := range artifact.Kept {
		g.write(fmt.Sprintf(".rbxls/runs/20200101-0000%02d-aaaaaaaaaaaa/run.json", i), "{}")
	}
	_, end = g.events(1, "test")
	g.kept(end, "run.json")
	g.read(".rbxls/runs/notes/mine.txt")
	if runs, _ := filepath.Glob(filepath.Join(g.dir, ".rbxls", "runs", "2*")); len(runs) != artifact.Kept || strings.Contains(runs[0], "000000-") {
		t.Errorf("the oldest should have gone from %v", runs)
	}

	git := testenv.Program(t, "git")
	g.start(0, git, "init", "--quiet")
	untracked, _ := g.start(0, git, "status", "--short", "--untracked-files")
	lacks(t, untracked, ".rbxls", "out/")

	_, stderr := g.rbxls(2, "test", "--artifacts", "src/Sign.txt/x")
	contains(t, stderr, "Give --artifacts a folder")
	_, stderr = g.rbxls(2, "test", "--junit", "src")
	contains(t, stderr, "Give --junit a file")
}

type junitReport struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
	Cases    []struct {
		Name   string `xml:"name,attr"`
		Output string `xml:"system-out"`
	} `xml:"testsuite>testcase"`
}

func (g *game) junit(file string) (r junitReport) {
	g.t.Helper()
	g.check(xml.Unmarshal([]byte(g.read(file)), &r))
	return r
}

func TestJUnitCountsEveryOutcome(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{"src/A.spec.luau": `return function()
		it("passes", function() print("hello") end)
		it("fails", function() error("no") end)
		it("hangs", function() coroutine.yield() end)
		it("is unsupported", function() version() end)
		xit("is skipped", function() end)
	end`})
	g.rbxls(1, "test", "--junit", "junit.xml")
	if r := g.junit("junit.xml"); r.Tests != 5 || r.Failures != 2 || r.Errors != 1 || r.Skipped != 1 || r.Cases[0].Output != "[server] hello" {
		t.Errorf("got %+v", r)
	}
	// An older report must not stand for a run that could not start.
	g.rbxls(2, "test", "--junit", "junit.xml", "--project", "absent")
	if r := g.junit("junit.xml"); r.Tests != 1 || r.Errors != 1 {
		t.Errorf("got %+v", r)
	}
}

// hostile is Luau for a text that would be markup, a workflow command or a terminal's escape.
const hostile = `"<img src=x onerror=\"document.title='owned'\"></pre><script>document.title='owned'</script>]]>&amp;" ..
	"\n::error::owned\r  ::add-mask::owned\n\u{A0}::warning::owned ##[error]owned,line=1::%0A\27[2J\u{9B}2J\u{202E}\0\255"`

func hostileGame(t *testing.T) *game {
	return newGame(t, map[string]string{
		"src/A,B.spec.luau": "local hostile = " + hostile + `
		return function()
			it(hostile, function()
				print(hostile) warn(hostile)
				Instance.new("Folder", workspace).Name = hostile
				error(hostile)
			end)
			it("passes", function() print("::error::owned") end)
		end`,
		"src/Main.server.luau": "print(" + hostile + ")",
		"Scenarios/Says.luau":  "return function(world) world.Log(" + hostile + ") end",
	})
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	g := hostileGame(t)
	g.env = []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + filepath.Dir(g.dir)}
	command := regexp.MustCompile(`(?m)^[\s\p{Z}]*::.*`)
	for _, form := range []string{"--junit=junit.xml", "--json"} {
		stdout, stderr := g.rbxls(1, "test", form)
		lacks(t, stdout+stderr, "##[", "\x1b", "\u009b", "\r", "\x00")
		commands := command.FindAllString(stdout+stderr, -1)
		if len(commands) != 1 {
			t.Fatalf("%s: want only the annotation, got %q", form, commands)
		}
		properties, message, _ := strings.Cut(strings.TrimPrefix(commands[0], "::error "), "::")
		if !strings.HasPrefix(properties, "file="+filepath.Base(g.dir)+"/src/A%2CB.spec.luau,line=7,title=<img") || strings.Count(properties, ",") != 2 {
			t.Errorf("got %s", properties)
		}
		contains(t, message, "&amp;%0A", "%250A")
	}

	contains(t, g.junit("junit.xml").Cases[0].Name, "<script>", "]]>&amp;", `\x1B[2J`, `\x00\xFF`)
	_, end := g.events(1, "test")
	for _, name := range []string{"report.html", "log.txt", "state.txt"} {
		lacks(t, g.kept(end, name), "\x1b", "\u009b", "\u202e", "\x00")
	}
}

func TestThePageInABrowser(t *testing.T) {
	t.Parallel()
	browser, g := testenv.Program(t, "chromium"), hostileGame(t)
	_, end := g.events(1, "test")
	// By itself, as when it is mailed.
	g.write("alone/page.html", g.kept(end, "report.html"))
	dom, console := g.start(0, browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr", "--user-data-dir="+t.TempDir(),
		"--dump-dom", filepath.Join(g.dir, "alone", "page.html"))

	contains(t, dom, "<title>fail: rbxls test</title>", `<article id="failure-1">`, `<a href="#failure-1">&lt;img src=x`, "2 passed, 1 failed")
	lacks(t, dom, "<script", "<img")
	lacks(t, console, "CONSOLE") // where it would tell of a load that the page's policy refused
}

func TestShardsCoverEachTestOnce(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i := range 7 {
		files[fmt.Sprintf("src/F%d/S%d.spec.luau", i%3, i)] = `return function() for n = 1, 3 do it("case " .. n, function() end) end end`
		files[fmt.Sprintf("Scenarios/S%d.luau", i%3)] = `return function() end`
	}
	g := newGame(t, files)
	ids := func(args ...string) (ids []string) {
		cases, _ := g.events(0, append([]string{"test"}, args...)...)
		for _, c := range cases {
			ids = append(ids, c.ID)
		}
		return ids
	}
	for range 2 {
		whole, first, second := ids(), ids("--shard", "1/2"), ids("--shard", "2/2", "--jobs", "2")
		if len(whole) != 24 || len(first) != 14 || !slices.Equal(slices.Sorted(slices.Values(whole)), slices.Sorted(slices.Values(append(first, second...)))) {
			t.Errorf("the whole: %v\nthe shards: %v\n%v", whole, first, second)
		}
		if split := ids("--jobs", "4"); !slices.Equal(split, whole) {
			t.Errorf("the order of %v\nbecame %v", whole, split)
		}
		g.write("src/Run.server.luau", `require(game.ReplicatedStorage.TestEZ).TestBootstrap:run({ game.ReplicatedStorage })`)
	}
	for _, wrong := range []string{"--shard=0/2", "--shard=3/2", "--shard=1", "--jobs=0"} {
		_, stderr := g.rbxls(2, "test", wrong)
		contains(t, stderr, "it must be")
	}
}
