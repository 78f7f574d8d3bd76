package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/timeline"
)

const (
	cart     = "src/shared/cart.ts"
	cartSpec = "src/shared/cart.spec.ts"
)

func TestAProject(t *testing.T) {
	shop := open(t, "shop")
	step := func(name string, body func(p tsProject)) {
		if !t.Run(name, func(t *testing.T) { body(shop.in(t)) }) {
			t.FailNow()
		}
	}
	openWorkspace := func(p tsProject, overlays *workspace.Overlays) *workspace.Workspace {
		ws, err := workspace.Open(workspace.Options{Project: p.dir, Overlays: overlays})
		p.must(err)
		return ws
	}

	step("has tests before any compile", func(p tsProject) {
		ws := openWorkspace(p, nil)
		files, err := ws.TestFiles()
		if want := []string{cartSpec, "src/shared/empty.spec.ts"}; err != nil || !slices.Equal(files, want) {
			p.t.Errorf("the test files are %q, %v", files, err)
		}
		if outline, _ := ws.Tests(ws.Abs("src/shared/build.node.spec.ts")); outline != nil {
			p.t.Error("a file that tsconfig.json excludes has tests")
		}
	})

	step("is not compiled without consent", func(p tsProject) {
		p.run("test", 2, "has not been compiled", "--compile", "rbxls trust compile")
		p.write("rbxls.toml", "compile = true\n")
		p.run("play", 2)
		p.must(os.Remove(filepath.Join(p.dir, "rbxls.toml")))
		p.expect(p.runSpecsAsAgent("RBXLS_TRUST=compile"), "consent to run its roblox-ts compiler")
		if _, err := os.Stat(filepath.Join(p.dir, "out")); err == nil {
			p.t.Error("the compiler ran")
		}
	})

	var usersOutput string
	step("runs what the user compiled while that is up to date", func(p tsProject) {
		output, err := p.command("node", "node_modules/roblox-ts/out/CLI/cli.js").CombinedOutput()
		if err != nil {
			p.t.Fatalf("%v\n%s", err, output)
		}
		usersOutput = p.read("out/shared/cart.luau")
		p.run("test "+cartSpec, 1, "out/shared/cart.luau:", "since rbxls did not compile it", "3 passed, 1 failed")
		defer p.edit(cart, "price < 0", "price < -5")()
		p.run("test", 2, "cannot tell whether out was compiled")
	})

	step("fails on its TypeScript line, with two Jest specs", func(p tsProject) {
		p.run("test --compile", 1, "(src/shared/cart.spec.ts:11)", "src/shared/cart.ts:10: bad price -1", "> 10 |", "at src/shared/cart.spec.ts:14",
			"PASS  src/shared/empty.spec.ts", "4 passed, 1 failed", "!out/", "!warning")
		if p.read("out/shared/cart.luau") != usersOutput {
			p.t.Error("the output differs from that of rbxtsc")
		}
	})

	// Nothing has consent from here on, so no step can compile unless it says so.
	step("selects by TypeScript", func(p tsProject) {
		p.run("test "+cartSpec+":7", 0, "1 passed")
		p.run("test "+cartSpec+":16", 1, "takes a refund", "!1 passed")
		p.run("test src/shared --list --json", 0, `"id":"src/shared/cart.spec.ts::cart::adds up"`, `"file":"src/shared/empty.spec.ts","line":4`)
		p.run("test src/shared/build.node.spec.ts", 2, "does not compile this file")

		ws := openWorkspace(p, nil)
		outline, err := ws.Tests(ws.Abs(cartSpec))
		p.must(err)
		tests := outline.Children[0].Children
		end, err := ws.Test(p.t.Context(), workspace.TestRequest{IDs: []string{tests[0].ID, tests[2].ID}}, func(event.Event) {})
		if err != nil || end.Passed != 3 || end.Failed != 0 {
			p.t.Errorf("a named test and a computed one give %+v, %v", end, err)
		}
	})

	step("is stale by content", func(p tsProject) {
		later := time.Now().Add(time.Hour)
		p.must(os.Chtimes(filepath.Join(p.dir, cart), later, later))
		p.run("test --list", 0)

		undo := p.edit(cart, "price < 0", "price > 0")
		p.must(os.Chtimes(filepath.Join(p.dir, cart), time.Unix(1, 0), time.Unix(1, 0)))
		p.run("test", 2, "src/shared/cart.ts has changed")
		undo()
		undo = p.edit("out/shared/cart.luau", "price < 0", "price < -5")
		p.run("test", 2, "out/shared/cart.luau has changed")
		undo()
		p.write("src/shared/new.spec.ts", "export {};")
		p.run("test", 2, "src/shared/new.spec.ts has changed")
		p.must(os.Remove(filepath.Join(p.dir, "src/shared/new.spec.ts")))

		var unsaved workspace.Overlays
		unsaved.Set(filepath.Join(p.dir, cart), "export {};")
		end, _ := openWorkspace(p, &unsaved).Test(p.t.Context(), workspace.TestRequest{}, func(event.Event) {})
		p.expect(end.Reason, "src/shared/cart.ts has unsaved changes")
	})

	const tillFails = "src/shared/cart.ts:10: bad price -5"
	step("plays and hunts", func(p tsProject) {
		p.run("play --duration 1", 1, tillFails, "src/server/till.server.ts:7", "src/server/door.server.luau:2: the door is open", "!out/")
		p.run("play --duration 1 --trace --artifacts kept", 1)
		timelines, _ := filepath.Glob(filepath.Join(p.dir, "kept", "*", "*timeline.html"))
		if len(timelines) != 1 {
			p.t.Fatalf("the timelines are %q", timelines)
		}
		page, err := os.ReadFile(timelines[0])
		p.must(err)
		recorded, err := timeline.Read(page)
		p.must(err)
		records, err := json.Marshal(recorded)
		p.must(err)
		p.expect(string(records), "src/server/till.server.ts", "!out/server")
		p.run("hunt --runs 1 --json", 1, `"file":"src/shared/cart.ts","line":10`, "!out/")
	})

	step("plays in Studio", func(p tsProject) {
		loaded, err := project.Load(filepath.Join(p.dir, "default.project.json"), project.Options{})
		p.must(err)
		p.Bridge(p.t)
		window := p.Studio(p.t, studiotest.Options{Place: loaded.Root})
		p.run("play --on studio --duration 1", 1, tillFails, "!out/")

		// The user can press Play while another file is stale.
		defer p.edit(cartSpec, "adds up", "sums")()
		playtests := openWorkspace(p, nil).Playtests(workspace.Settings{Home: p.Home})
		defer playtests.Close()
		events := playtests.Subscribe(studiotest.Context(p.t))
		studiotest.Session(p.t, playtests.Bridge())
		p.must(window.PressPlay(1))
		for e := range events {
			if e.Line.Level == event.LevelError {
				p.expect(fmt.Sprintf("%s:%d: %s", e.Line.File, e.Line.Line, e.Line.Message), tillFails)
				return
			}
		}
		p.t.Error("the playtest had no error")
	})

	step("measures coverage", func(p tsProject) {
		p.run("test --coverage lcov.info "+cartSpec+":7", 0)
		p.expect(p.read("lcov.info"), "SF:src/shared/cart.ts\n", "DA:10,0\n", "DA:12,1\n", "DA:21,0\n", "!SF:out/", "!SF:include/")
	})

	step("is debugged", func(p tsProject) {
		script := filepath.Join(testenv.Root(p.t), "dap", "testdata", "typescript.mjs")
		if output, err := p.command("node", script, testenv.Binary(p.t), p.dir).CombinedOutput(); err != nil {
			p.t.Errorf("%v\n%s", err, output)
		}
	})

	step("is watched, with consent", func(p tsProject) {
		p.run("trust compile", 0)
		nextRun := p.watch()
		p.expect(nextRun(), "4 passed, 1 failed")
		p.edit(cart, "interface", "// The Luau stays the same.\ninterface")
		p.expect(nextRun(), `Saved "src/shared/cart.ts"`+"\n", "src/shared/cart.ts:11: bad price -1")
		undo := p.edit(cart, "this.items = [];", "this.items = 1;\n\t\tthis.absent();")
		p.expect(nextRun(), "src/shared/cart.ts:22: Type 'number' is not assignable", "src/shared/cart.ts:23: Property 'absent'", "2 errors", "!passed")
		undo()
		p.expect(nextRun(), "4 passed, 1 failed")
		p.edit(cartSpec, "add(-1)", "add(1)")
		p.expect(nextRun(), "PASS  src/shared/cart.spec.ts", "!failed")
	})
}

func TestFlamework(t *testing.T) {
	p := open(t, "flamework")
	p.run("play --compile --duration 1", 1, "[server] 36", "src/server/services/bank.ts:22: not an account", "!out/server", "!warning:")
	p.run("play --duration 1", 1, "src/server/services/bank.ts:22")

	// Only roblox-ts refuses `any`, and it sees the text that the transformer has printed.
	p.edit("src/server/services/bank.ts", `error("not an account");`, "\n\n(this as any).coins.count += 1;")
	p.run("play --compile", 2, "src/server/services/bank.ts:24: Using values of type `any`")
}
