package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestWriteSyncTest(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		const file = "src/server/Faulty.server.luau"
		a.call("sync_to_studio", nil).is("changes", "[]")
		a.write(file, "print('up')\nwarn('careful')\ngame:GetService('RunService').Heartbeat:Connect(function()\n\terror('again')\nend)")
		a.call("sync_to_studio", nil).is("changes.#", "1", "changes.0.action", "created", "changes.0.file", file)
		played := a.call("run_test", args{"duration": 0.5, "mode": "Run"}).is("running", "false",
			"errors.#", "1", "errors.0.event", "log", "errors.0.file", file, "errors.0.line", "4", "errors.0.side", "server",
			"warnings.0.message", "careful", "prints.0.message", "up")
		if played.number("errors.0.count") < 2 {
			a.Errorf("the error came each frame: %s", played.text("errors"))
		}
		a.call("playtest", args{"op": "state"}).is("mode", "edit")

		first := a.call("console", args{"limit": 1, "pattern": "^(up|careful)$"}).is("lines.#", "1", "more", "true")
		a.call("console", args{"cursor": first.number("cursor"), "level": "warn"}).is("lines.#", "1", "lines.0.message", "careful", "more", "false")
		a.refused("console", args{"pattern": "("}, "regular expression")

		a.write(file, "print('fixed')")
		a.call("sync_to_studio", nil).is("changes.0.action", "changed")
		a.call("run_test", args{"duration": 0.1}).is("errors", "[]", "prints.0.message", "fixed")

		a.write("map/Bad.model.json", "{\n\"className\": }")
		a.refused("sync_to_studio", nil, "map/Bad.model.json:2")
	})
}

func TestSpecsAndScenarios(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		id := a.studioID()
		a.call("run_specs", args{"studioId": id}).is("status", "pass", "passed", "19", "skipped", "0", "failures", "[]").has("log", "Swords: Mina 0, Omar 1")
		a.write("src/shared/New.spec.luau", "return function()\nit('adds', function()\nprint('about to')\nexpect(1 + 1).to.equal(3)\nend)\nend")
		a.call("run_specs", args{"studioId": id, "name": "adds", "paths": []string{"src/shared/New.spec.luau"}}).
			is("status", "fail", "failed", "1", "failures.0.event", "case", "failures.0.error.line", "4", "log.0.message", "about to")
		a.refused("run_specs", args{"paths": []string{"src/Nothing.luau"}}, "does not exist")
	})
}

func TestALateJoinerAndEndTest(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		started := a.call("playtest", args{"op": "multiplayer", "args": args{"round": 3}}).is("mode", "multiplayer", "players", "2")
		a.call("playtest", args{"op": "addPlayers"}).is("changed", "true", "playerNames.2", "Player3")
		a.call("execute_luau", args{"context": "client", "player": "Player3", "code": "print('hi') return game.Players.LocalPlayer.Name, Vector3.one"}).
			is("result", "Player3", "results.1.x", "1", "output", `["hi"]`)
		a.refused("execute_luau", args{"code": "print('before')\nrequire(game.ReplicatedStorage.Shared.Cart).total({ Cake = 1 })"}, "src/shared/Cart.luau:", "code:2", "before")
		a.refused("playtest", args{"op": "play"}, "already running")
		a.call("execute_luau", args{"studioId": started.text("studioId"), "code": `local test = game:GetService("StudioTestService")
			task.delay(0.2, function() test:EndTest({ round = test:GetTestArgs().round, players = #game.Players:GetPlayers() }) end)`})
		a.await("the end", func() bool { return a.call("playtest", args{"op": "state"}).text("mode") == "edit" })
		a.call("playtest", args{"op": "state"}).is("lastResult", `{"players":3,"round":3}`)
	})
}

func TestTheLock(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("playtest", args{"op": "multiplayer", "players": 1})
		check(a.T, home.AllowPlaytests(a.machine.Home, false))
		a.refused("playtest", args{"op": "addPlayers"}, "turned agents' playtests off")
		a.call("playtest", args{"op": "stop"}).is("changed", "true")
		for _, op := range []string{"play", "run", "multiplayer"} {
			a.refused("playtest", args{"op": op}, "rbxls playtests on")
		}
		a.refused("run_test", args{"studioId": "sim"}, "rbxls playtests on")
		a.call("list_studios", nil).is("playtests", "off")
		a.call("run_code", args{"code": "workspace.Counter.ClassName"}).is("result", "Part")
		a.call("tree", nil)
		a.reply("run_specs", args{"paths": []string{"src/shared"}}).is("target", "sim", "status", "pass")
	})
}

func TestAFirstSyncThatWouldOverwriteWaitsForTheUser(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.studio, a.target = a.machine.Studio(t, studiotest.Options{}), "studio"
	a.studio.Run(t, `local folder = Instance.new("Folder", game.ReplicatedStorage) folder.Name = "Shared"
		local mine = Instance.new("ModuleScript", folder) mine.Name, mine.Source = "Cart", "return 'mine'"`)
	a.awaitStudio()
	a.refused("sync_to_studio", nil, "was not synced", "Cart", "Ask the user")
	a.call("script_read", args{"path": "ReplicatedStorage.Shared.Cart"}).is("source", "return 'mine'\n")
	a.studio.Click(t, "Sync")
	a.studio.WaitFor(t, "workspace.Counter")
	a.call("sync_to_studio", nil).has("changes", "ReplicatedStorage.Shared.Cart")
}

func TestProgressAndCancellation(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.openStudio()
	ctx, cancel := context.WithCancel(a.ctx)
	params := &sdk.CallToolParams{Name: "run_test", Arguments: args{"duration": 3000}}
	params.SetProgressToken("long")
	ended := make(chan error)
	go func() {
		_, err := a.session.CallTool(ctx, params)
		ended <- err
	}()
	a.await("progress", func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		return len(a.progress) > 1 && a.progress[len(a.progress)-1].Total == 3000 && a.progress[1].Progress > a.progress[0].Progress
	})
	cancel()
	if !errors.Is(<-ended, context.Canceled) {
		t.Error("the call was not cancelled")
	}
	a.await("the playtest to stop", func() bool { return a.call("playtest", args{"op": "state"}).text("mode") == "edit" })
}

func TestRepliesStayShort(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.write("src/server/Flood.server.luau", `task.spawn(function() error("first") end)
		for i = 1, 300 do print(i, string.rep("x", 5000)) end
		game:GetService("RunService").Heartbeat:Connect(function() error("again") end)`)
	short := func(r reply) reply {
		if size := len(r.text("")); size > 40<<10 {
			t.Errorf("%s: %d bytes", r.tool, size)
		}
		return r
	}
	short(a.call("run_test", args{"duration": 60})).is("errors.#", "2", "errors.0.message", "first").has("", `"omitted"`)
	short(a.call("run_code", args{"code": `table.create(9000, "abcdef")`})).is("truncated", "true")

	var numbers []string
	for request := (args{"level": "print"}); ; {
		page := short(a.call("console", request))
		for i := range int(page.number("lines.#")) {
			numbers = append(numbers, strings.Fields(page.text(fmt.Sprintf("lines.%d.message", i)))[0])
		}
		request["cursor"] = page.number("cursor")
		if page.text("more") == "false" {
			break
		}
	}
	if len(numbers) != 300 || numbers[299] != "300" {
		t.Errorf("the pages hold %v", numbers)
	}
}

func TestAProjectThatComesLater(t *testing.T) {
	t.Parallel()
	a := newAgent(t, t.TempDir())
	a.refused("run_test", nil, "project")
	check(t, os.WriteFile(filepath.Join(a.dir, "default.project.json"), []byte(`{"name": "New", "tree": {"$className": "DataModel"}}`), 0o644))
	a.call("run_test", nil).is("errors", "[]")
	a.refused("playtest", args{"op": "state", "studioId": "gone"}, `"gone"`, "sim")
}
