package sim_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/sim/engine"
)

// scriptedDecider delays Mina's messages by each of its delays in turn, and fails each write of one key.
type scriptedDecider struct {
	engine.Decider
	delays []float64
}

func (d *scriptedDecider) MessageDelay(from, to *engine.Side) engine.Ticks {
	if len(d.delays) == 0 || from.Player != "Mina" && to.Player != "Mina" {
		return d.Decider.MessageDelay(from, to)
	}
	delay := d.delays[0]
	d.delays = d.delays[1:]
	return engine.TicksOf(delay)
}

func (d *scriptedDecider) StoreOutcome(caller *engine.Side, call engine.StoreCall) engine.StoreOutcome {
	if call.Method == "SetAsync" && call.Store == "Saves" && call.Key == "unlucky" {
		return engine.StoreOutcome{Latency: engine.TicksOf(3), Fails: true}
	}
	return d.Decider.StoreOutcome(caller, call)
}

func TestADeciderDelaysOneClientAndKeepsItsOrder(t *testing.T) {
	g := newGame(t, engine.Immediate, container("ReplicatedStorage", node("RemoteEvent", "Ping")))
	for _, name := range []string{"Mina", "Theo"} {
		g.join(name)
		g.client(name, `shared.Ping.OnClientEvent:Connect(function(n) print(n, time() // 1) end)`)
	}
	g.server(`shared.Ping.OnServerEvent:Connect(function(player, n) print(player, n, time() // 1) end)`)
	g.frames(2)
	g.World.Decider = &scriptedDecider{g.World.Decider, []float64{2, 0, 4, 1}}

	g.client("Mina", `shared.Ping:FireServer(1) shared.Ping:FireServer(2)`)
	g.client("Theo", `shared.Ping:FireServer(3)`)
	g.server(`shared.Ping:FireAllClients(4) shared.Ping:FireAllClients(5)`)
	g.Step(5, 0)
	g.expect("server: Theo 3 0", "Theo: 4 0", "Theo: 5 0", "server: Mina 1 2", "server: Mina 2 2", "Mina: 4 4", "Mina: 5 4")
}

func TestADeciderChoosesHowAStoreCallGoes(t *testing.T) {
	g := newGame(t, engine.Immediate)
	g.World.Decider = &scriptedDecider{Decider: g.World.Decider}
	g.World.Conditions.StoreLatency = engine.TicksOf(1)
	g.server(`local store = game:GetService("DataStoreService"):GetDataStore("Saves")
		for _, key in {"unlucky", "other"} do
			print((pcall(store.SetAsync, store, key, 1)), time() // 1, (store:GetAsync(key)))
		end`)
	g.Step(10, 0)
	g.expect("server: false 3 nil", "server: true 5 1")
}

func TestRecordsLeadBackToTheirCauses(t *testing.T) {
	for _, mode := range []engine.SignalBehavior{engine.Immediate, engine.Deferred} {
		g := newGame(t, mode, container("ReplicatedStorage", node("RemoteEvent", "Buy"), node("RemoteFunction", "Ask")),
			with(container("Players"), "CharacterAutoLoads", false))
		g.join("Mina")
		var records []string
		g.World.AddRecorder(func(r engine.Record) {
			records = append(records, fmt.Sprintf("%d from %d: %T on the %s at %.0f s, %s",
				r.ID, r.Cause, r.Event, r.Side.Role, r.Time.Seconds(), engine.Frames(r.Frames())))
		})
		g.server(`shared.Ask.OnServerInvoke = function() end
			shared.Buy.OnServerEvent:Once(function(player)
				task.wait(1)
				game:GetService("DataStoreService"):GetDataStore("Saves"):GetAsync("k")
				shared.Buy:FireClient(player)
			end)
			task.delay(2, function() shared.Buy:FireAllClients() end)`)
		g.client("Mina", `shared.Ask:InvokeServer()
			shared.Buy:FireServer()`)
		g.Step(3, 0)
		want := []string{
			"1 from 0: engine.RemoteSent on the client at 0 s, test:1\n",
			"2 from 1: engine.RemoteReceived on the server at 0 s, ",
			"3 from 2: engine.RemoteAnswered on the client at 0 s, ",
			"4 from 2: engine.RemoteSent on the client at 0 s, test:2\n",
			"5 from 4: engine.RemoteReceived on the server at 0 s, ",
			"6 from 5: engine.StoreCall on the server at 1 s, test:4\n",
			"7 from 6: engine.StoreResult on the server at 1 s, ",
			"8 from 7: engine.RemoteSent on the server at 1 s, test:5\n",
			"9 from 8: engine.RemoteReceived on the client at 1 s, ",
			"10 from 0: engine.RemoteSent on the server at 2 s, test:7\n",
			"11 from 10: engine.RemoteReceived on the client at 2 s, ",
		}
		if diff := cmp.Diff(want, records); diff != "" {
			t.Errorf("%s (-want +got):\n%s", mode, diff)
		}
	}
}

func TestAWorldWithNoRecorderAllocatesNoRecord(t *testing.T) {
	server := newGame(t, engine.Immediate).Server
	call := engine.StoreCall{Key: t.Name()}
	if count := testing.AllocsPerRun(100, func() { engine.Emit(server, call) }); count != 0 {
		t.Errorf("a record costs %v allocations", count)
	}
}
