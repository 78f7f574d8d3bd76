package mcp_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestTheBotWalksToAnObjectThatHasNotStreamedIn(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	streams := map[string]any{"StreamingEnabled": true, "StreamingTargetRadius": int32(64)}
	place := &tree.Instance{Class: "DataModel", Children: []*tree.Instance{{Name: "Workspace", Class: "Workspace", Properties: streams}}}
	a.studio, a.target = a.machine.Studio(t, studiotest.Options{Place: place}), "studio"
	a.awaitStudio()
	a.call("playtest", args{"op": "play"})
	a.call("bot_query_server", args{"code": `local function part(name, size, at)
			local made = Instance.new("Part")
			made.Name, made.Anchored, made.Size, made.Position, made.Parent = name, true, size, at, workspace
		end
		for step = 0, 12 do part("Road", Vector3.new(20, 1, 20), Vector3.new(step * 20, 100, 0)) end
		part("Flag", Vector3.new(2, 6, 2), Vector3.new(230, 103, 0))
		repeat task.wait() until player.Character
		player.Character.Humanoid.WalkSpeed = 50
		player.Character:PivotTo(CFrame.new(0, 110, 0))`})
	a.call("bot_wait_for", args{"context": "client", "condition": "player.Character.Humanoid.FloorMaterial ~= Enum.Material.Air and player.Character:GetPivot().Y > 100"}).is("met", "true")

	a.refused("inspect", args{"context": "client", "path": "Workspace.Flag"}, "Streaming is on")
	a.refused("bot_move", args{"objectName": "Banner"}, `no part or model named "Banner"`)
	a.call("bot_move", args{"objectName": "Flag"}).is("reached", "true")
	a.call("inspect", args{"context": "client", "path": "Workspace.Flag"})
}
