package mcp_test

import (
	"slices"
	"strings"
	"testing"
)

func TestViews(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.write("src/shared/v1.2 notes.luau", "-- one\r\n-- two\r\nreturn 3\r\n")
		a.call("sync_to_studio", nil)
		a.call("list_studios", nil).is("studios.0.target", a.target, "studios.0.mode", "edit", "playtests", "on")

		whole := a.call("tree", args{"path": "game.ReplicatedStorage"}).is("context", "edit", "more", "false")
		first := a.call("tree", args{"path": "ReplicatedStorage", "limit": 2}).is("instances.#", "2", "more", "true")
		a.call("tree", args{"path": "ReplicatedStorage", "cursor": first.number("cursor")}).is("instances.0", whole.text("instances.2"))
		a.call("tree", args{"depth": 1}).has("instances", `"ServerScriptService"`)
		a.refused("tree", args{"path": "Workspace.Checkpoints.Castle"}, `Workspace.Checkpoints has no "Castle"`, "Camp")

		a.call("inspect", args{"path": "workspace.Checkpoints.Camp"}).is("className", "Part", "properties.Position.x", "-40", "tags", `["Checkpoint"]`, "attributes", "{}")
		a.call("inspect", args{"path": "Workspace.Counter"}).is("file", "map/Counter.model.json", "children", "1")
		a.call("script_read", args{"path": "ReplicatedStorage.Shared.v1.2 notes", "cursor": 1, "limit": 1}).
			is("source", "-- two\n", "firstLine", "2", "lines", "3", "cursor", "2", "file", "src/shared/v1.2 notes.luau")
		a.call("script_read", args{"path": a.dir + "/src/shared/Cart.luau"}).is("path", "ReplicatedStorage.Shared.Cart", "more", "false")
		a.refused("script_read", args{"path": "Workspace.Counter"}, "not a script")

		a.call("playtest", args{"op": "play"})
		a.waitFor("player.Character")
		a.call("tree", args{"path": "Players.Player1.PlayerGui", "context": "client"}).has("instances", "ShopUI.Menu")
		for _, path := range []string{"game", "Workspace", "Players.Player1", "Workspace.Player1.Humanoid", "Workspace.Terrain", "Lighting"} {
			a.call("inspect", args{"path": path}).is("context", "server").has("properties", `"Archivable"`)
		}
		a.call("console", args{"level": "warn"}).is("lines", "[]")
		measured := a.call("performance", nil)
		if measured.number("stats.InstanceCount") < 20 {
			a.Errorf("got %s", measured.text(""))
		}
		if a.target == "sim" {
			measured.has("scripts", "src/server/Main.server.luau")
		}
	})
}

func TestToolsAreDescribed(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	readOnly := strings.Fields("bot_observe console inspect list_studios performance screenshot script_read trace tree watch_line")
	harmless := append([]string{"hunt", "save_scenario"}, readOnly...)
	for tool, err := range a.session.Tools(a.ctx, nil) {
		check(t, err)
		reply{t, tool.Name, tool.InputSchema}.is("properties.studioId.type", "string")
		reply{t, tool.Name, tool.OutputSchema}.is("type", "object")
		if hints := tool.Annotations; hints.ReadOnlyHint != slices.Contains(readOnly, tool.Name) || *hints.DestructiveHint == slices.Contains(harmless, tool.Name) {
			t.Errorf("%s has the hints %+v", tool.Name, hints)
		}
		if starts := tool.Name == "playtest" || tool.Name == "run_test"; starts && !strings.Contains(tool.Description, "permission, not an order") {
			t.Errorf("%s says nothing of the lock", tool.Name)
		}
		for _, word := range []string{"lastResult", "studioId", "bypass"} {
			if tool.Name == "playtest" && !strings.Contains(tool.Description, word) {
				t.Errorf("playtest's description lacks %q", word)
			}
		}
	}
}
