package playtest_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

func TestAPlaytestFollowsAPlayerWhoTeleports(t *testing.T) {
	r := newRig(t, map[string]string{
		"rbxls.toml": "PlaceId = 11\n[places.Match]\nproject = 'match.project.json'\nPlaceId = 22",
		"match.project.json": `{"name": "M", "tree": {"$className": "DataModel",
			"ReplicatedStorage": {"$path": "match/shared"}, "ServerScriptService": {"$path": "match/server"}}}`,
		"match/shared/Count.luau":       "\n\nreturn { fail = function() error('no round') end }",
		"match/server/Main.server.luau": "print('match up')",
	})
	r.start(playtest.Start{Players: 2})
	record := func(eval playtest.Eval) { must(r.RunCode(r.ctx, r.id, eval))(t) }
	record(playtest.Eval{Side: event.Server, Code: "game:GetService('TeleportService'):TeleportAsync(22, { player })"})
	state := r.state()
	r.expect(state.Players, "[Player1 Player2]")
	r.expect(state.Servers, "[{{1 main} 11 false [Player2]} {{2 Match} 22 false [Player1]}]")
	r.expect(r.awaitLine("match up").Line.ServerName(), "server 2 Match")
	r.expect(len(must(r.Console(r.ctx, r.id, playtest.Query{Server: 2}))(t).Lines), "1")

	const where = "return game.PlaceId, player.Name"
	r.expect(r.on(event.Client, where), `22 "Player1"`)
	r.expect(r.on(event.Server, where), `22 "Player1"`)
	r.expect(r.run(playtest.Eval{Side: event.Server, Player: "Player2", Code: where}), `11 "Player2"`)
	r.expect(r.run(playtest.Eval{Side: event.Client, Server: 1, Code: where}), `11 "Player2"`)
	r.expectIn(r.run(playtest.Eval{Side: event.Server, Server: 1, Player: "Player1", Code: where}), "Player1 is on server 2 Match, not on server 1")
	r.expect(r.run(playtest.Eval{Side: event.Server, Server: 3, Code: where}), "no server 3 is running\n  Use 1 (main) or 2 (Match).")

	const fail = "require(game.ReplicatedStorage.Count).fail()"
	r.expect(r.run(playtest.Eval{Side: event.Server, Server: 2, Code: fail}), "match/shared/Count.luau:3: no round")
	r.expect(r.run(playtest.Eval{Side: event.Server, Server: 1, Code: fail}), "shared/Count.luau:2: no coins")
	r.expect(must(r.Picture(r.ctx, r.id, target.Shot{}))(t).ServerName(), "server 2 Match")
	r.expect(must(r.Picture(r.ctx, r.id, target.Shot{Look: target.Look{Server: 1}}))(t).ServerName(), "server 1 main")

	record(playtest.Eval{Side: event.Client, Code: "assert(game.PlaceId == 22)"})
	record(playtest.Eval{Side: event.Server, Code: "assert(game.PlaceId == 22 and player.Name == 'Player1')"})
	must(r.WaitFor(r.ctx, r.id, playtest.Eval{Side: event.Server, Code: "game.PlaceId == 22"}, 1, 0.1))(t)
	saved := scenario.Scenario{Name: "S", File: "Scenarios/S.luau", Source: must(r.Recording(r.ctx, r.id, "s"))(t).Text}
	r.expectIn(saved.Source, "world:Servers()[2].Eval(")
	r.expectIn(r.on(event.Client, "game:GetService('TeleportService'):Teleport(11) task.wait(5)"), "Player1 was teleported to server 1 main")
	end := must(r.ws.PlayScenarios(r.ctx, []scenario.Scenario{saved}, workspace.Settings{}, func(event.Event) {}))(t)
	if end.Passed != 1 {
		t.Errorf("this does not pass:\n%s", saved.Source)
	}
}
