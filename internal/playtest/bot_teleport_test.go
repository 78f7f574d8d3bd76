package playtest_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

func TestAWalkThroughAPortalIsRecorded(t *testing.T) {
	r := newRig(t, map[string]string{
		"rbxls.toml": "PlaceId = 11",
		"server/Portal.server.luau": `
			local portal = Instance.new("Part")
			portal.Anchored, portal.CanCollide, portal.Position, portal.Parent = true, false, Vector3.new(0, 3, -10), workspace
			portal.Touched:Once(function() game:GetService("TeleportService"):TeleportAsync(11, game.Players:GetPlayers()) end)`,
	})
	r.start(playtest.Start{Players: 1})
	walk := playtest.BotCommand{Type: "move", Command: "moveTo", Args: map[string]any{"position": []any{0.0, 3.0, -60.0}}}
	r.expect(must(r.Bot(r.ctx, r.id, "", walk))(t).Left, "true")
	must(r.WaitFor(r.ctx, r.id, playtest.Eval{Side: event.Client, Code: "player.Character"}, 1, 0.1))(t)

	saved := scenario.Scenario{Name: "S", File: "Scenarios/S.luau", Source: must(r.Recording(r.ctx, r.id, "s"))(t).Text}
	r.expectIn(saved.Source, "server.Number == 2")
	end := must(r.ws.PlayScenarios(r.ctx, []scenario.Scenario{saved}, workspace.Settings{}, func(event.Event) {}))(t)
	if end.Passed != 1 {
		t.Errorf("this does not pass:\n%s", saved.Source)
	}
}
