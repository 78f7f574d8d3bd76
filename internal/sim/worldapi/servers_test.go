package worldapi_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
)

func readServersFile(t *testing.T, name string) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "servers", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// serversScript has four places: main (11), Match (22), Duel (33), which takes two players, and Broken (44).
func serversScript(t *testing.T, body string, log func(engine.Log)) worldapi.Script {
	build := func(more ...*tree.Instance) *tree.Instance {
		spawn := func(name string, x float32) *tree.Instance {
			at := value.CFrameAt(value.Vector3{X: x})
			return &tree.Instance{Class: "SpawnLocation", Name: name, Properties: map[string]any{"Anchored": true, "CFrame": at, "Enabled": x == 0}}
		}
		return node("DataModel", "Game", append(more,
			node("Workspace", "Workspace", spawn("Start", 0), spawn("Tower", 200)),
			node("ServerScriptService", "ServerScriptService", code("ModuleScript", "Profiles", readServersFile(t, "Profiles.luau"))),
			node("ReplicatedFirst", "ReplicatedFirst", code("LocalScript", "Arrival", `
				game:GetService("TeleportService").LocalPlayerArrivedFromTeleport:Connect(function(gui, data) _G.arrived = {gui = gui, data = data} end)`)),
		)...)
	}
	other := func(name string, id int64, game *tree.Instance, err error) engine.Place {
		return engine.Place{Name: name, ID: id, Load: func() (*tree.Instance, error) { return game, err }}
	}
	forTwo := &tree.Instance{Class: "Players", Name: "Players", Properties: map[string]any{"MaxPlayers": int32(2)}}
	return worldapi.Script{
		Place: build(), Source: body, Chunk: "S", Timeout: time.Minute, Say: log, Note: log,
		Options: engine.Options{Log: log, GameID: 7, PlaceID: 11, Places: []engine.Place{
			other("Match", 22, build(), nil), other("Duel", 33, build(forTwo), nil), other("Broken", 44, nil, errors.New("no such file")),
		}},
	}
}

// playServers returns the scenario's log.
func playServers(t *testing.T, body string, opened func(*engine.World)) string {
	t.Helper()
	var log strings.Builder
	script := serversScript(t, body, func(line engine.Log) {
		fmt.Fprintf(&log, "%.3f %s [%d %s %s] %s\n", line.Time, line.Level, line.Server, line.Place, line.Player, line.Message)
	})
	script.Opened = opened
	outcome, err := worldapi.Play(t.Context(), script)
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Failure != nil {
		t.Fatalf("%s\n%s%s", outcome.Failure.Message, outcome.Failure.Frames, &log)
	}
	return log.String()
}

// Each file has cases that begin with a line `function cases.Name(world)`, and each case gets a world of its own.
func TestServers(t *testing.T) {
	for _, file := range []string{"servers", "stores", "sessions", "teleports", "bans"} {
		source := readServersFile(t, file+".luau")
		for line := range strings.Lines(source) {
			rest, isCase := strings.CutPrefix(line, "function cases.")
			if !isCase {
				continue
			}
			name, _, _ := strings.Cut(rest, "(")
			t.Run(file+"/"+name, func(t *testing.T) {
				log := playServers(t, "return (function() "+source+"\nend)()."+name, nil)
				if strings.Contains(log, " error [") {
					t.Errorf("the game raised an error:\n%s", log)
				}
			})
		}
	}
}

func TestLinesNameTheirServerOnceThereAreTwo(t *testing.T) {
	log := playServers(t, `return function(world)
		print("alone")
		local match = world:StartServer({Place = "Match"})
		print("first")
		match.Eval('print("second")')
		select(2, world:AddPlayer("Mina", {Server = match})).Eval('print("client")')
	end`, nil)
	want := "0.000 print [0  ] alone\n0.000 print [1 main ] first\n0.000 print [2 Match ] second\n0.000 print [2 Match Mina] client\n"
	if log != want {
		t.Errorf("got\n%swant\n%s", log, want)
	}
}

func TestATeleportToAPlaceThatIsMissingSaysWhatToDo(t *testing.T) {
	log := playServers(t, `return function(world)
		local mina, service = world:AddPlayer("Mina"), game:GetService("TeleportService")
		pcall(service.TeleportAsync, service, 55, {mina})
		service:TeleportAsync(44, {mina})
		world:Step(1)
		assert(world:ServerOf(mina) == world.Server)
	end`, nil)
	for _, want := range []string{
		"TeleportService.TeleportAsync is not simulated for this place: the game has no place with the PlaceId 55, only main (11), Match (22)",
		`add a table [places.Name] there, with project = "name.project.json" and PlaceId = 55`,
		"error [0  ] A teleport could not start a server of Broken: no such file",
	} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
}

func TestFiveServersAndTwentyPlayersRepeatExactly(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first string
	for _, processors := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(processors)
		log := playServers(t, readServersFile(t, "crowd.luau"), nil)
		if first == "" {
			first = log
		}
		if log != first {
			t.Fatalf("with GOMAXPROCS=%d the log is\n%s\nand with 1\n%s", processors, log, first)
		}
	}
	if strings.Count(first, "loaded") < 40 || strings.Contains(first, " error [") {
		t.Errorf("the players did not travel as planned:\n%s", first)
	}
}

func TestAServerIsFreedOnceItCloses(t *testing.T) {
	expectFreed(t, `world:Boot()
		world:SetDataStoreLatency(1)
		local kept = {}
		for _, close in {"Shutdown", "Crash"} do
			task.spawn(function() -- so that no register of this thread holds a side
				local server = world:StartServer()
				table.insert(kept, server)
				world:AddPlayer("Stays" .. close, {Server = server})
				world:AddPlayer("Hops" .. close, {Server = server})
				server.Eval([[
					local store = game:GetService("DataStoreService"):GetDataStore("S")
					local options = Instance.new("TeleportOptions")
					options:SetTeleportData({coins = 1})
					game:GetService("TeleportService"):TeleportAsync(0, {game.Players:GetPlayers()[2]}, options)
					game:GetService("MessagingService"):SubscribeAsync("T", print)
					game:GetService("RunService").Heartbeat:Connect(function() end)
					task.spawn(function() game:GetService("MemoryStoreService"):GetQueue("Q"):ReadAsync(1) end)
					task.spawn(function() while true do store:UpdateAsync("a", function() return 1 end) end end)
					task.spawn(function() while true do store:SetAsync("b", 1) end end)
					task.delay(3600, print)]])
				world:Step(2)
				world.Log("watch")
				server[close](server)
			end)
			world:Step(10)
		end
		assert(world:ServerOf("HopsCrash") == world.Server)
		world.Log("check")
		assert(#kept == 2)`, func(w *engine.World) (sides []*engine.Side) {
		for _, side := range w.Sides() {
			if side.ServerNumber > 1 {
				sides = append(sides, side)
			}
		}
		return sides
	})
}

func TestRecordsFollowAPlayerAndTheirDataAcrossServers(t *testing.T) {
	var story []string
	numbers := map[engine.RecordID]int{}
	record := func(r engine.Record) {
		text := fmt.Sprintf("%T%v", r.Event, r.Event)
		switch event := r.Event.(type) {
		case engine.StoreResult:
			written, _ := event.Written.Value.AsNumber()
			text = fmt.Sprintf("result failed=%t abandoned=%t applied=%t %v", event.Failed, event.Abandoned, event.Applied, written)
		case engine.StoreCall:
			text = event.Method + " " + event.Key
		case engine.Teleport, engine.PlayerJoined, engine.PlayerLeft, engine.ServerStarted, engine.ServerClosing, engine.ServerClosed:
		default:
			return
		}
		numbers[r.ID] = len(story) + 1
		story = append(story, fmt.Sprintf("%d<%d on %d: %s", numbers[r.ID], numbers[r.Cause], r.Side.ServerNumber, strings.TrimPrefix(text, "engine.")))
	}
	playServers(t, `return function(world)
		world:SetDataStoreLatency(1)
		world:FailDataStore({applied = true})
		world.Server.Eval([[game.Players.PlayerRemoving:Connect(function()
			game:GetService("DataStoreService"):GetDataStore("S"):SetAsync("k", 5)
		end)]])
		game:GetService("TeleportService"):Teleport(22, (world:AddPlayer("Mina")))
		world:Step(1)
		world.Server:Crash()
		world:Step(1)
		world:Shutdown()
	end`, func(w *engine.World) { w.AddRecorder(record) })
	want := `1<0 on 1: ServerStarted{false}
2<0 on 1: PlayerJoined{{Mina 1001} false}
3<0 on 1: Teleport{{Mina 1001} 22 false}
4<3 on 2: ServerStarted{false}
5<3 on 1: PlayerLeft{{Mina 1001} teleported}
6<5 on 1: SetAsync k
7<3 on 2: PlayerJoined{{Mina 1001} true}
8<0 on 1: ServerClosed{true}
9<6 on 1: result failed=true abandoned=true applied=true 5
10<0 on 2: ServerClosing{}
11<10 on 2: PlayerLeft{{Mina 1001} shutdown}
12<0 on 2: ServerClosed{false}`
	if got := strings.Join(story, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestACallIntoASideThatClosesFailsAtOnce(t *testing.T) {
	for body, want := range map[string]string{
		`select(2, world:AddPlayer("Mina")).Eval('player:Kick() task.wait(5)')`:       "since Mina left the server",
		`local s = world:StartServer() task.delay(1, s.Crash) s.Eval("task.wait(5)")`: "since server 2 closed",
	} {
		if got, _, err := play(t.Context(), body, time.Minute); err != nil || !strings.Contains(got, "FAILED This call will never return, "+want) {
			t.Errorf("%s: got %v and %s", body, err, got)
		}
	}
}

// contrary lands only an UpdateAsync, loses the first server's messages and delays the rest.
type contrary struct{ engine.Decider }

func (contrary) WriteLands(_ *engine.Side, call engine.StoreCall) bool {
	return call.Method == "UpdateAsync"
}

func (contrary) TopicDelivery(to *engine.Side, _ string) engine.TopicDelivery {
	return engine.TopicDelivery{Lost: to.ServerNumber == 1, Delay: engine.TicksOf(2)}
}

func TestADeciderChoosesWhichWritesLandAndWhichMessagesArrive(t *testing.T) {
	log := playServers(t, `return function(world)
		local second = world:StartServer()
		for _, server in world:Servers() do
			server.Eval('game:GetService("MessagingService"):SubscribeAsync("T", function(m) print(m.Data) end)')
		end
		game:GetService("MessagingService"):PublishAsync("T", "news")
		world:Step(3)
		world:SetDataStoreLatency(1)
		second.Eval([[local store = game:GetService("DataStoreService"):GetDataStore("S")
			task.spawn(function() store:SetAsync("set", 1) end)
			task.spawn(function() store:UpdateAsync("updated", function() return 2 end) print("went on") end)]])
		second:Crash()
		world:Step(2)
		print(world:ReadDataStore("S", "set"), world:ReadDataStore("S", "updated"))
	end`, func(w *engine.World) { w.Decider = contrary{w.Decider} })
	if want := "2.150 print [2 main ] news\n5.050 print [1 main ] nil 2\n"; log != want {
		t.Errorf("got\n%swant\n%s", log, want)
	}
}
