package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// roundServer saves each player every few seconds, and has work in every frame for as long as it has players.
const roundServer = `
local store = game:GetService("DataStoreService"):GetDataStore("Saves")
game:GetService("MessagingService"):SubscribeAsync("News", print)
local function serve(player)
	local frames = 0
	game:GetService("RunService").Heartbeat:Connect(function()
		frames += 1
		player:SetAttribute("Seconds", frames // 60)
	end)
	while task.wait(5) do
		store:UpdateAsync(tostring(player.UserId), function() return frames end)
		print("saved")
	end
end
game.Players.PlayerAdded:Connect(serve)
for _, player in game.Players:GetPlayers() do
	task.spawn(serve, player)
end`

// A fleet is some servers with players, and some with none.
type fleet struct {
	busy, idle int
	seconds    float64
}

const playersPerServer = 4

type fleetCost struct {
	// whole includes starting and closing the servers, and frames does not.
	whole, frames time.Duration
	bytes         uint64
}

// growServers shows how cost follows the number of servers, and what idle ones add to a frame.
func growServers(out io.Writer, _, _ string, runs int) error {
	fleets := []fleet{{5, 0, 30}, {50, 0, 30}, {1, 0, 600}, {1, 500, 600}}
	best := make([]fleetCost, len(fleets))
	for run := range runs {
		for n, each := range fleets {
			cost, err := each.measure()
			if err != nil {
				return err
			}
			if run == 0 {
				best[n] = cost
			}
			best[n] = fleetCost{min(best[n].whole, cost.whole), min(best[n].frames, cost.frames), min(best[n].bytes, cost.bytes)}
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "work\tfewer\tmore\tratio\t")
	row := func(name, unit string, fewer, more float64) {
		fmt.Fprintf(table, "%s\t%.1f %s\t%.1f %s\t%.2f\t\n", name, fewer, unit, more, unit, more/fewer)
	}
	row("time of 5 and 50 servers", "ms", best[0].whole.Seconds()*1000, best[1].whole.Seconds()*1000)
	row("memory of 5 and 50 servers", "MB", float64(best[0].bytes)/(1<<20), float64(best[1].bytes)/(1<<20))
	row("frames beside 0 and 500 idle servers", "ms", best[2].frames.Seconds()*1000, best[3].frames.Seconds()*1000)
	return table.Flush()
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (f fleet) measure() (cost fleetCost, problem error) {
	place := baseplate()
	script := &tree.Instance{Class: "Script", Name: "Round", Properties: map[string]any{"Source": roundServer}}
	place.Children = append(place.Children, &tree.Instance{Class: "ServerScriptService", Name: "ServerScriptService", Children: []*tree.Instance{script}})
	saves, before, started := 0, liveHeap(), time.Now()
	w := sim.NewWorld(engine.Options{Cache: &luau.Cache{}, Log: func(line engine.Log) {
		if line.Level == engine.LevelPrint {
			saves++
		} else {
			problem = errors.Join(problem, errors.New(line.Message))
		}
	}})
	experience := sim.NewExperience(w, place)
	experience.First.Boot()
	for range f.busy + f.idle - 1 {
		if _, err := experience.StartServer(""); err != nil {
			return cost, err
		}
	}
	for n := range f.busy * playersPerServer {
		if _, err := experience.Servers()[n%f.busy].AddPlayer(sim.Identity{Name: fmt.Sprint("Player", n+1)}); err != nil {
			return cost, err
		}
	}
	experience.First.Step(1, 0)
	cost.whole = time.Since(started)
	cost.bytes = liveHeap() - before

	started = time.Now()
	experience.First.Step(f.seconds, 0)
	cost.frames = time.Since(started)
	for _, server := range experience.Servers() {
		server.Shutdown()
	}
	cost.whole += time.Since(started)
	if saves < f.busy*playersPerServer {
		problem = errors.Join(problem, errors.New("the work was not done"))
	}
	return cost, problem
}
