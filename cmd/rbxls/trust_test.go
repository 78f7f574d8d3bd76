package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/cloud/cloudtest"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

// gameOnMachine returns a game whose user has a home and a port of their own.
func gameOnMachine(t *testing.T, files map[string]string) (*game, *studiotest.Machine) {
	g, machine := newGame(t, files), studiotest.NewMachine(t)
	g.env = append(machine.Env(), "GITHUB_ACTIONS=", "RBXLS_TRUST=")
	machine.Bridge(t)
	return g, machine
}

func projectMounting(path string) string {
	return fmt.Sprintf(`{"name": "Game", "tree": {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"}, "ServerStorage": {"$path": %q}}}`, filepath.ToSlash(path))
}

func (g *game) link(target, name string) {
	g.check(os.MkdirAll(filepath.Dir(filepath.Join(g.dir, name)), 0o755))
	testenv.Symlink(g.t, target, filepath.Join(g.dir, name))
}

func (g *game) remove(name string) { g.check(os.RemoveAll(filepath.Join(g.dir, name))) }

func TestTheHomeIsNeverReadAsProjectFiles(t *testing.T) {
	t.Parallel()
	const dump = `for _, item in game.ServerStorage:GetDescendants() do print(item.Name, item:IsA("ModuleScript") and item.Source) end`
	g, machine := gameOnMachine(t, map[string]string{"src/A.spec.luau": passingSpec, "dump.luau": dump, "links/keep.txt": ""})
	g.env = append(g.env, "RBXLS_TRUST=read,write,upload")
	secretFile := filepath.Join(machine.Home, "bridge.json")
	hides := func(code int, args ...string) {
		t.Helper()
		stdout, stderr := g.rbxls(code, args...)
		contains(t, stdout+stderr, "the user's own settings and secrets")
		lacks(t, stdout+stderr, machine.Settings.Secret)
	}

	for _, path := range []string{machine.Home, secretFile} {
		g.write("default.project.json", projectMounting(path))
		hides(2, "exec", "dump.luau")
		hides(2, "build", "-o", "game.rbxlx")
	}
	g.write("default.project.json", defaultProject)
	for _, key := range []string{"runner", "stubs", "place"} {
		g.write("rbxls.toml", fmt.Sprintf("%s = %q", key, filepath.ToSlash(secretFile)))
		hides(2, "test")
	}
	g.remove("rbxls.toml")
	hides(2, "test", "--junit", secretFile)

	// The home is inside a folder that a $path covers.
	g.write("default.project.json", projectMounting("links"))
	g.write("links/settings/bridge.json", fmt.Sprintf(`{"secret": %q}`, machine.Settings.Secret))
	usual := g.env
	g.env = append(g.env, "RBXLS_HOME="+filepath.Join(g.dir, "links", "settings"))
	hides(0, "exec", "dump.luau")
	g.env = usual
	g.remove("links/settings")

	for name, target := range map[string]string{"links/a.json": secretFile, "links/b": machine.Home, "links/c/init.luau": secretFile} {
		g.link(target, name)
	}
	hides(0, "exec", "dump.luau")
	for _, name := range []string{"Scenarios/A.luau", ".rbxls/place.rbxl", "rbxls.toml", "test.project.json"} {
		g.link(secretFile, name)
		hides(2, "test")
		g.remove(name)
	}
}

func TestReadingOutsideTheRepositoryGetsAWarning(t *testing.T) {
	t.Parallel()
	g, _ := gameOnMachine(t, map[string]string{
		"src/A.spec.luau": passingSpec, "src/nested/default.project.json": `{"tree": {"$path": "../../../nested"}}`, "../nested/N.luau": "",
		"default.project.json": projectMounting("../private"), "../private/P.luau": "", "../linked/L.luau": "",
		"rbxls.toml": `stubs = "../Stubs.luau"`, "../Stubs.luau": "return {}", "../plays/Play.luau": "return function() end",
	})
	g.link("../../linked", "src/linked")
	g.link("../plays", "Scenarios")
	events := g.digest(0, "test")
	for _, path := range []string{"../private", "../nested", "../linked", "../Stubs.luau", "../plays"} {
		if count := strings.Count(events, "reads "+path+", which is outside"); count != 1 {
			t.Errorf("%d warnings of %s in:\n%s", count, path, events)
		}
	}
	_, stderr := g.rbxls(0, "sourcemap")
	contains(t, stderr, "reads ../private")

	g.rbxls(0, "trust", "read", "../private")
	lacks(t, g.digest(0, "test"), "reads ../private")
	g.write("../.git/HEAD", "")
	lacks(t, g.digest(0, "test"), "outside")

	// A repository of the user's whole folder vouches for nothing, and git's own folder is no part of one.
	g.write("rbxls.toml", `stubs = "../.git/Stubs.luau"`)
	g.write("../.git/Stubs.luau", "return {}")
	contains(t, g.digest(0, "test"), "reads ../.git/Stubs.luau")
	g.env = append(g.env, "HOME="+filepath.Dir(g.dir), "USERPROFILE="+filepath.Dir(g.dir))
	contains(t, g.digest(0, "test"), "reads ../nested")
}

func TestWritingOutsideTheRepositoryNeedsConsent(t *testing.T) {
	t.Parallel()
	g, _ := gameOnMachine(t, map[string]string{"src/A.luau": "old", "default.project.json": projectMounting("../private"), "../private/Kept.luau": ""})
	g.rbxls(0, "build", "-o", "game.rbxl")
	g.write("../private/Diary.luau", "mine")
	g.write("src/A.luau", "new")
	g.refuses(g.dir+"/../private", "`rbxls trust write ../private`", "pull -i game.rbxl")
	contains(t, g.read("src/A.luau"), "new")

	// No other kind, path or project will do.
	g.rbxls(0, "trust", "upload")
	g.rbxls(0, "trust", "write", "../priv")
	g.write("other/default.project.json", defaultProject)
	g.rbxls(0, "trust", "write", "--project", "other")
	g.refuses(g.dir+"/../private", "consent", "pull -i game.rbxl")

	stdout, _ := g.rbxls(0, "trust", "write", "../private")
	contains(t, stdout, "upload (any)", "private\n")
	g.rbxls(0, "pull", "-i", "game.rbxl")
	stdout, _ = g.rbxls(0, "trust", "--revoke", "write")
	contains(t, stdout, "Took back: write", "  upload (any)")
	g.refuses(g.dir+"/../private", "consent", "restore 1")
	g.env = append(g.env, "RBXLS_TRUST=upload, write")
	g.rbxls(0, "restore", "1")
	contains(t, g.read("../private/Diary.luau"), "mine")
	g.rbxls(2, "trust", "everything")
	g.rbxls(2, "trust", "live-game", "Shop")
}

func TestAProjectThatNamesAnotherCannotChangeIt(t *testing.T) {
	t.Parallel()
	g, _ := gameOnMachine(t, map[string]string{
		"rbxls.toml": `project = "../other"`, "src/Theirs.luau": "",
		"../other/default.project.json": defaultProject, "../other/src/A.spec.luau": passingSpec,
	})
	g.rbxls(0, "build", "default.project.json", "-o", "game.rbxl")
	contains(t, g.digest(0, "test"), "reads ../other, which is outside")
	g.refuses(g.dir+"/../other", "consent", "pull -i game.rbxl", "snapshot", "serve --two-way")
	g.rbxls(0, "trust", "write", "../other")
	g.rbxls(0, "pull", "-i", "game.rbxl")
	g.read("../other/src/Theirs.luau")
}

func TestLinksInAClonedProjectLeadNoWriteOutside(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{
		"src/A.spec.luau": "return function() it('fails', error) end", "../other/map.rbxlx": placeWithTerrain("AQU="), "../other/.gitignore": "mine",
		"Scenarios/Play.luau": `return function(world) world:MatchTree("state", workspace) end`,
	})
	machine.Studio(t, studiotest.Options{})
	other := g.dir + "/../other"
	g.write("rbxls.toml", `place = "../other/map.rbxlx"`)
	g.refuses(other, "consent", "snapshot")
	g.remove("rbxls.toml")

	g.link("../../../other", "Scenarios/Baselines/Play")
	g.refuses(other, "consent", "run all --update", "test --update")
	g.remove("Scenarios")

	before := fmt.Sprint(filesUnder(t, other))
	for name, target := range map[string]string{
		".rbxls": "../other", ".rbxls/runs": "../../other", ".rbxls/.gitignore": "../../other/.gitignore", ".rbxls/place.rbxl": "../../other/map.rbxlx",
	} {
		g.remove(".rbxls")
		g.link(target, name)
		g.rbxls(2, "snapshot")
		if name != ".rbxls/place.rbxl" {
			contains(t, g.digest(1, "test"), "could not be kept")
		}
		if after := fmt.Sprint(filesUnder(t, other)); after != before {
			t.Fatalf("a link at %s changed %s", name, after)
		}
	}
}

func TestUploadingWhatIsOutsideNeedsConsent(t *testing.T) {
	g, server := cloudGame(t, map[string]string{"src/A.spec.luau": passingSpec, "../private/P.luau": "", "../x.env": "return nil"})
	g.env = append(g.env, "RBXLS_HOME="+t.TempDir(), "RBXLS_TRUST=write")
	g.write("rbxls.toml", cloudSettings+`runner = "../x.env"`)
	g.refuses(g.dir, "`rbxls trust upload ../x.env`", "test")
	g.write("rbxls.toml", cloudSettings)
	g.write("default.project.json", projectMounting("../private"))
	g.refuses(g.dir, "`rbxls trust upload ../private`", "test", "exec src/A.spec.luau")
	if sent := server.Requests(); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
	g.rbxls(0, "trust", "upload", "../private")
	g.rbxls(0, "test")
}

func TestCloudRefusesTheProjectsOwnGame(t *testing.T) {
	g, server := cloudGame(t, map[string]string{"src/A.spec.luau": passingSpec})
	g.write("rbxls.toml", cloudSettings+fmt.Sprintf("GameId = %d", cloudtest.Universe))
	g.refuses(g.dir, "real data stores", "test")
	g.write("rbxls.toml", cloudSettings+"GameId = 1")
	g.write("default.project.json", strings.Replace(defaultProject, "{", fmt.Sprintf(`{"gameId": %d,`, cloudtest.Universe), 1))
	g.refuses(g.dir, "real data stores", "test", "exec src/A.spec.luau")
	if sent := server.Requests(); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestTwoWaySyncWritesNothingOutsideUnasked(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{"src/A.luau": "", "default.project.json": projectMounting("../private"), "../private/P.luau": "mine"})
	window := machine.Studio(t, studiotest.Options{})
	serve := g.background("serve", "--two-way", "--yes")
	output, err := serve.StdoutPipe()
	g.check(err)
	g.check(serve.Start())
	t.Cleanup(func() { _ = serve.Wait() }) // its context has ended it
	window.WaitForWidget(t, "In sync")
	window.Run(t, `game.ServerStorage.P.Source = "theirs"`)
	for lines := bufio.NewScanner(output); !strings.Contains(lines.Text(), "`rbxls trust write ../private`"); {
		if !lines.Scan() {
			t.Fatal("serve never said that it needs consent")
		}
	}
	contains(t, g.read("../private/P.luau"), "mine")
}

func TestAnAgentsServerTakesNoConsentFromItsEnvironment(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{"src/A.spec.luau": passingSpec})
	machine.Studio(t, studiotest.Options{PlaceID: 555, GameID: 9})
	g.env = append(g.env, "RBXLS_TRUST=live-game")
	g.rbxls(0, "test", "--on", "studio", "--timeout", "1m")
	startUntil(t, g.agentCalling("run_specs", "--on", "studio"), "rbxls trust live-game 9")
}

// background returns a command that ends with the test.
func (g *game) background(args ...string) *exec.Cmd {
	command := exec.CommandContext(studiotest.Context(g.t), testenv.Binary(g.t), args...)
	command.Dir, command.Env = g.dir, append(os.Environ(), g.env...)
	return command
}

// agentCalling returns an MCP server whose client calls one tool.
func (g *game) agentCalling(tool string, flags ...string) *exec.Cmd {
	server := g.background(append([]string{"mcp"}, flags...)...)
	input, err := server.StdinPipe()
	g.check(err)
	fmt.Fprintf(input, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":{}}}
`, tool)
	return server
}

func TestAReportQuotesNoFileThatAGameMerelyNames(t *testing.T) {
	t.Parallel()
	g, _ := gameOnMachine(t, map[string]string{
		"../token.txt": "hunter2", ".env": "hunter2", "game/Report.server.luau": `
			local run = game:GetService("StudioTestService"):GetTestArgs().run
			for _, file in { "../token.txt", ".env" } do
				local case = { event = "case", run = run, name = file, status = "fail", error = { message = "no", file = file, line = 1 } }
				print("TEST " .. game:GetService("HttpService"):JSONEncode(case))
			end
			print('TEST {"event": "suite_end", "status": "fail", "run": "' .. run .. '"}')`,
		"default.project.json": `{"tree": {"$className": "DataModel", "ServerScriptService": {"$path": "game"}}}`,
	})
	stdout, _ := g.rbxls(1, "play", "--collect", "--artifacts", "results", "--junit", "results/junit.xml")
	contains(t, stdout, "2 failed")
	lacks(t, stdout+fmt.Sprint(filesUnder(t, filepath.Join(g.dir, "results"))), "hunter2")
}
