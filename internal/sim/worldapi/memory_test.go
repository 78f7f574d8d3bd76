package worldapi_test

import (
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
)

const floor = `local floor = Instance.new("Part")
	floor.Anchored, floor.Size, floor.Parent = true, Vector3.new(100, 1, 100), workspace
	`

// playAndInspect plays a scenario, and calls inspect in the middle of it at each world.Log.
func playAndInspect(t *testing.T, memoryLimit int, body string, inspect func(w *engine.World, message string)) (failure string) {
	t.Helper()
	var world *engine.World
	outcome, err := worldapi.Play(t.Context(), worldapi.Script{
		Place: place, Source: "return function(world) " + body + "\nend", Chunk: "S", Timeout: time.Minute,
		Say:     func(line engine.Log) { inspect(world, line.Message) },
		Options: engine.Options{MemoryLimit: memoryLimit, Log: func(engine.Log) {}, Opened: func(w *engine.World) { world = w }},
	})
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Failure != nil {
		return outcome.Failure.Message
	}
	return ""
}

// expectFreed watches what find returns at each Log("watch"), and expects it to be gone at Log("check").
func expectFreed[T any](t *testing.T, body string, find func(*engine.World) []*T) {
	t.Helper()
	var watched []weak.Pointer[T]
	checked := false
	failure := playAndInspect(t, 0, body, func(w *engine.World, message string) {
		if message == "watch" {
			for _, each := range find(w) {
				watched = append(watched, weak.Make(each))
			}
			return
		}
		w.VM.Collect()
		runtime.GC()
		for n, each := range watched {
			checked = true
			if each.Value() != nil {
				t.Errorf("number %d of %d is still in memory", n+1, len(watched))
			}
		}
	})
	if failure != "" || !checked {
		t.Errorf("the scenario checked nothing: %s", failure)
	}
}

func TestAClientIsFreedOnceItsPlayerLeaves(t *testing.T) {
	expectFreed(t, floor+`world:Boot()
		local leaked = {}
		for n = 1, 3 do
			task.spawn(function() -- so that no register of this thread holds the client
				local pooled = Instance.new("Part", workspace)
				Instance.new("ObjectValue", pooled).Value = Instance.new("Folder", game.ServerStorage)
				local player, client = world:AddPlayer("Player" .. n)
				client.Eval([[
					task.delay(3600, print)
					game.Debris:AddItem(Instance.new("Part"), 3600)
					task.spawn(function() workspace:WaitForChild("Never") end)
					task.spawn(function() game.ReplicatedStorage.Ask:InvokeServer(1) end)
					Instance.new("InputAction", game.ReplicatedStorage)
					game:GetService("RunService").Heartbeat:Connect(function() end)]])
				game.ReplicatedStorage.Ping:FireClient(player, floor)
				world:Step(1)
				table.insert(leaked, {player, player.Character, pooled})
				pooled.Parent = nil
				world.Log("watch")
				world:RemovePlayer(player)
			end)
			world:Step(2)
		end
		world.Log("check")
		assert(#leaked == 3)`, func(w *engine.World) []*engine.Side { return w.Sides()[1:] })
}

func TestACharacterIsFreedOnEverySideOnceItRespawns(t *testing.T) {
	expectFreed(t, floor+`world:Boot()
		local mina = world:AddPlayer("Mina")
		world:AddPlayer("Theo")
		for n = 1, 4 do
			world:Step(0.1)
			world.Log("watch")
			if n % 2 == 0 then
				mina.Character.Humanoid.Health = 0
				world:Step(6)
			else
				mina:LoadCharacter()
			end
		end
		world:Step(10)
		world.Log("check")`, func(w *engine.World) (characters []*engine.Instance) {
		for _, side := range w.Sides() {
			characters = append(characters, side.Service("Workspace").Child("Mina"))
		}
		return characters
	})
}

// chatter sends 100 KB to a client in each of 600 frames.
const chatter = `local mina, client = world:AddPlayer("Mina")
	client.Eval("game.ReplicatedStorage.Ping.OnClientEvent:Connect(function(t) t.changed = true end)")
	for _ = 1, 600 do
		game.ReplicatedStorage.Ping:FireClient(mina, {buffer.create(100_000)})
		world:Step()
	end
	`

func TestTrafficThatAScenarioNeverAsksForIsNotKept(t *testing.T) {
	if failure := playAndInspect(t, 16<<20, chatter, nil); failure != "" {
		t.Error(failure)
	}
	if failure := playAndInspect(t, 0, chatter+`world["Received" .. "By"](mina)`, nil); !strings.Contains(failure, "has the word ReceivedBy") {
		t.Errorf("a list with gaps gave %q", failure)
	}
}

func TestReceivedByHasEverythingAsItArrivedEvenAfterALeave(t *testing.T) {
	if failure := playAndInspect(t, 0, chatter+`world:RemovePlayer(mina)
		local all = world:ReceivedBy(client)
		assert(#all == 600 and all[600].Args[1].changed == nil)`, nil); failure != "" {
		t.Error(failure)
	}
}

func TestInstancesThatAScriptMakesStayWellWithinTheMemoryLimit(t *testing.T) {
	const limit = 32 << 20
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for name, setUp := range map[string]string{"alone": "", "with a player": `world:AddPlayer("Mina") world:Step(1)`} {
		before := heap()
		var world *engine.World
		failure := playAndInspect(t, limit, floor+setUp+` world.Log() while true do Instance.new("Part", workspace) end`,
			func(w *engine.World, _ string) { world = w })
		used := heap() - before
		if !strings.Contains(failure, "not enough memory") || used > limit*3/4 {
			t.Errorf("%s: %d MB were in use at %q", name, used>>20, failure)
		}
		if world.Sides()[0].CanCapture() {
			t.Errorf("%s: a report would copy all the parts", name)
		}
	}
}
