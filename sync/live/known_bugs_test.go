package live_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/studio/wire"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/live"
)

// Each test here is a bug that users have hit in other sync tools.

func TestDeletingADeepFolderIsOneUpdate(t *testing.T) {
	r := serving(t, oneWay, files{"a/b/c.luau": "c", "a/b/d/e.luau": "e", "f.luau": "f"})
	r.remove("a")
	r.studio.WaitFor(t, `not game.ReplicatedStorage.Game:FindFirstChild("a")`)
	r.expectChanges("deleted a and 4 descendants")
	equal(t, len(r.studio.UndoSteps(t)), 2)

	r.write("f.luau", "still served")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.f.Source == "still served"`)
}

func TestSwitchingBranchIsOneUpdate(t *testing.T) {
	program := testenv.Program(t, "git")
	r := newRig(t, files{"old/deep/a.luau": "a", "both.luau": "one"})
	git := func(args ...string) {
		command := exec.Command(program, append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		command.Dir, command.Env = r.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	git("init", "-b", "one")
	git("add", ".")
	git("commit", "-m", "one")
	git("switch", "-c", "two")
	r.remove("old")
	r.write("both.luau", "two")
	for i := range 40 {
		r.write(fmt.Sprintf("new/%d/m.luau", i), "m")
	}
	git("add", ".")
	git("commit", "-m", "two")
	r.serve(twoWay).settle()

	git("switch", "one")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.both.Source == "one"`)
	r.settle()
	r.expectStudio("both ModuleScript one", "old Folder", "old.deep Folder", "old.deep.a ModuleScript a")
	equal(t, len(r.studio.UndoSteps(t)), 2)
	git("diff", "--exit-code")
}

func TestSavingThroughATemporaryFileKeepsTheInstance(t *testing.T) {
	r := serving(t, twoWay, files{"a.luau": "one"})
	r.run(`_G.a = G.a`)
	r.write("a.luau.tmp.1", "two")
	r.rename("a.luau.tmp.1", "a.luau")
	r.studio.WaitFor(t, `_G.a.Source == "two"`)
	r.expectChanges("changed a")
	r.expectStudio("a ModuleScript two")
}

func TestEditsOnBothSidesWhileDisconnectedConflict(t *testing.T) {
	for name, c := range map[string]struct {
		options     live.SharedOptions
		choice      live.Choice
		wins, loses string
	}{
		"two-way, files":  {twoWay, live.KeepFiles, "in files", "in Studio"},
		"two-way, Studio": {twoWay, live.KeepStudio, "in Studio", "in files"},
		"one-way, files":  {oneWay, live.KeepFiles, "in files", "in Studio"},
		"one-way, Studio": {oneWay, live.KeepStudio, "in Studio", "in files"},
	} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, c.options, files{"a.luau": "base"})
			r.offline(c.options, func() {
				r.write("a.luau", "in files")
				r.run(`G.a.Source = "in Studio"`)
			})
			question := r.question("Conflict: ReplicatedStorage.Game.a", "-in files", "+in Studio")
			r.expectFiles(files{"a.luau": "in files"})
			r.expectStudio("a ModuleScript in Studio")
			r.expectKept("in Studio") // the place may be closed unanswered

			r.answer(question.ID, c.choice)
			r.settle()
			r.expectFiles(files{"a.luau": c.wins})
			r.expectStudio("a ModuleScript " + c.wins)
			r.expectKept(c.loses)
		})
	}
}

func TestAnEditInStudioChangesAnInitFileInPlace(t *testing.T) {
	r := serving(t, twoWay, files{"Foo/init.luau": "one", "Foo/Child.luau": "child"})
	r.run(`G.Foo.Source = "two"`)
	r.await("the file to change", func(live.Status) bool { return r.read("Foo/init.luau") == "two" })
	r.expectChanges("changed src/Foo/init.luau")
	r.expectFiles(files{"Foo/init.luau": "two", "Foo/Child.luau": "child"})
}

func TestDeletingAnInitFileLeavesAFolder(t *testing.T) {
	r := serving(t, twoWay, files{"Foo/init.luau": "foo", "Foo/Child.luau": "child"})
	r.run(`_G.child = G.Foo.Child`)
	r.remove("Foo/init.luau")
	r.settle()
	r.expectStudio("Foo Folder", "Foo.Child ModuleScript child")
	equal(t, r.run(`return _G.child == G.Foo.Child`), "true")
	r.expectFiles(files{"Foo/Child.luau": "child"})
	r.expectKept("foo")
}

func TestAFileBehindALinkIsSyncedBothWays(t *testing.T) {
	r := newRig(t, files{"/shared/a.luau": "one", "/shared/lib/b.luau": "one"})
	for _, name := range []string{"a.luau", "lib"} {
		testenv.Symlink(t, r.path("/shared/"+name), r.path(name))
	}
	r.serve(twoWay).settle()
	r.write("/shared/a.luau", "two")
	r.write("/shared/lib/b.luau", "two")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "two" and game.ReplicatedStorage.Game.lib.b.Source == "two"`)
	r.settle()

	r.run(`G.a.Source = "three" G.lib.b.Source = "four"`)
	r.settle()
	equal(t, r.read("/shared/a.luau")+r.read("/shared/lib/b.luau"), "threefour")
	_, err := os.Readlink(r.path("a.luau"))
	check(t, err)
}

func TestFilesKeepTheirOwnEncoding(t *testing.T) {
	r := newRig(t, files{"crlf.luau": "a\r\nb\r\n", "bom.luau": "\uFEFFa\nb\n", "wide.luau": "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00"})
	r.run(`G = new("Folder", "Game", game.ReplicatedStorage)
		for _, name in { "crlf", "bom", "wide" } do new("ModuleScript", name, G, "a\nb\n") end`)
	r.serve(twoWay).expectChanges()

	r.run(`for _, module in G:GetChildren() do module.Source = "c\n" end`)
	r.expectChanges("changed src/bom.luau", "changed src/crlf.luau", "changed src/wide.luau")
	r.expectFiles(files{"crlf.luau": "c\r\n", "bom.luau": "\uFEFFc\n", "wide.luau": "\xff\xfec\x00\r\x00\n\x00"})
}

func TestALongScriptIsSyncedWhole(t *testing.T) {
	studiotest.OverBothTransports(t, func(t *testing.T, polling bool) {
		long := strings.Repeat("-- é 789\n", 25_000)
		r := serving(t, twoWay, files{"a.luau": long}, studiotest.Options{Polling: polling})
		equal(t, r.run(`return G.a.Source == string.rep("-- é 789\n", 25000), #G.a.Source`), "true 250000")

		r.write("a.luau", strings.Repeat(long, 5)) // over what Studio can post at once
		r.settle()
		r.run(`game:GetService("ScriptEditorService"):UpdateSourceAsync(G.a, function(old) return old .. "return 1" end)`)
		r.settle()
		equal(t, r.read("a.luau") == strings.Repeat(long, 5)+"return 1", true)
	})
}

// That polling takes over when watches run out is tested in sync/watch.
func TestPollingCanBeChosen(t *testing.T) {
	r := newRig(t, files{"a.luau": "one"})
	r.serveWith(live.Options{SharedOptions: oneWay, Poll: true}).settle()
	r.write("a.luau", "two")
	r.write("deep/b.luau", "new")
	r.studio.WaitFor(t, `game.ReplicatedStorage.Game.a.Source == "two" and game.ReplicatedStorage.Game.deep.b`)
}

func TestCreatingOnEitherSideHasNoEcho(t *testing.T) {
	for name, deferred := range map[string]bool{"immediate": false, "deferred": true} {
		t.Run(name, func(t *testing.T) {
			r := serving(t, twoWay, nil, studiotest.Options{Deferred: deferred})
			r.write("a.luau", "a")
			r.expectChanges("created a")
			r.run(`new("ModuleScript", "b", G, "b")`)
			r.expectChanges("created src/b.luau")
			r.expectChanges()
			r.expectStudio("a ModuleScript a", "b ModuleScript b")
			r.expectFiles(files{"a.luau": "a", "b.luau": "b"})
			equal(t, len(r.studio.UndoSteps(t)), 2)
		})
	}
}

func TestSiblingsWithOneNameKeepTheirOwnProperties(t *testing.T) {
	model := func(first, second int) string {
		const value = `{"name": "Counterpart", "className": "IntValue", "properties": {"Value": %d}}`
		return fmt.Sprintf(`{"className": "Folder", "children": [`+value+`, `+value+`]}`, first, second)
	}
	const values = `return _G.twins[1].Value, _G.twins[2].Value, #G.m:GetChildren()`
	r := serving(t, twoWay, files{"m.model.json": model(1, 2)})
	r.run(`_G.twins = G.m:GetChildren()`)
	equal(t, r.run(values), "1 2 2")

	r.write("m.model.json", model(1, 3))
	r.expectChanges("changed m.Counterpart")
	equal(t, r.run(values), "1 3 2")

	r.offline(twoWay, func() { r.write("m.model.json", model(4, 3)) })
	r.settle()
	equal(t, r.run(values), "4 3 2")

	r.reopen(r.studio.Tree(t))
	r.settle()
	r.run(`_G.twins = G.m:GetChildren()`)
	equal(t, r.run(values), "4 3 2")
}

func TestAForeignHostIsRefusedWhileSyncGoesOn(t *testing.T) {
	r := serving(t, oneWay, files{"a.luau": "one"})
	request, err := http.NewRequest(http.MethodGet, fmt.Sprint("http://127.0.0.1:", r.bridge.Port(), wire.ProbePath), nil)
	check(t, err)
	request.Host = fmt.Sprint("rebound.example:", r.bridge.Port())
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	response.Body.Close()
	equal(t, response.StatusCode, http.StatusForbidden)

	r.write("a.luau", "two")
	r.expectChanges("changed a")
}

func TestAnOlderPluginIsToldHowToUpdate(t *testing.T) {
	r := newRig(t, files{"a.luau": "a"}, studiotest.Options{EditPlugin: func(plugin *tree.Instance) {
		rewrite(t, plugin.Child("Bridge").Child("Handshake"), "VERSION, OLDEST_VERSION = ", "VERSION, OLDEST_VERSION = 0, 0 --")
	}})
	r.serve(oneWay).awaitWarning("too old")
	mentions(t, r.warnings(), "rbxls plugin install")
	r.studio.WaitForWidget(t, "rbxls plugin install")
	r.expectStudio()
}
