package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

const (
	// The town has townSide by townSide houses of ten parts, houseSpacing studs apart.
	townSide, houseSpacing = 70, 120
	townPlayers            = 10
	restFrames             = 60_000
	walkSeconds            = 10
)

// streamingCost is what a town costs with or without streaming.
type streamingCost struct {
	firstJoin, laterJoin, restFrame, walk time.Duration
	// bytes is the memory that each later player adds.
	bytes uint64
}

// measureStreaming plays one large place with StreamingEnabled off, and then on with Roblox's default radii.
func measureStreaming(out io.Writer, _, _ string, runs int) error {
	var best [2]streamingCost
	for run := range runs {
		for n, streams := range []bool{false, true} {
			cost, err := playTown(streams)
			if err != nil {
				return err
			}
			if b := best[n]; run > 0 {
				cost = streamingCost{min(cost.firstJoin, b.firstJoin), min(cost.laterJoin, b.laterJoin), min(cost.restFrame, b.restFrame), min(cost.walk, b.walk), min(cost.bytes, b.bytes)}
			}
			best[n] = cost
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "%d parts\toff\tstreaming\tratio\t\n", townSide*townSide*10)
	row := func(name, unit string, read func(streamingCost) float64) {
		off, on := read(best[0]), read(best[1])
		fmt.Fprintf(table, "%s\t%.1f %s\t%.1f %s\t%.2f\t\n", name, off, unit, on, unit, on/off)
	}
	row("the first join", "ms", func(c streamingCost) float64 { return c.firstJoin.Seconds() * 1e3 })
	row("each later join", "ms", func(c streamingCost) float64 { return c.laterJoin.Seconds() * 1e3 })
	row("memory for each player", "MB", func(c streamingCost) float64 { return float64(c.bytes) / 1e6 })
	row("a frame with nobody moving", "µs", func(c streamingCost) float64 { return c.restFrame.Seconds() * 1e6 })
	row(fmt.Sprintf("%d players walking for %d s", townPlayers, walkSeconds), "ms", func(c streamingCost) float64 { return c.walk.Seconds() * 1e3 })
	return table.Flush()
}

func playTown(streams bool) (cost streamingCost, problem error) {
	w := sim.NewWorld(engine.Options{Log: func(line engine.Log) { problem = errors.Join(problem, errors.New(line.Message)) }})
	game := sim.NewGame(w, town(streams))
	game.Boot()
	timed := func(work func()) time.Duration {
		runtime.GC()
		started := time.Now()
		work()
		return time.Since(started)
	}
	join := func(number int) {
		_, err := game.AddPlayer(sim.Identity{Name: fmt.Sprint("Player", number)})
		problem = errors.Join(problem, err)
		game.Step(1, 0)
	}

	cost.firstJoin = timed(func() { join(1) })
	before := liveBytes()
	cost.laterJoin = timed(func() {
		for number := 2; number <= townPlayers; number++ {
			join(number)
		}
	}) / (townPlayers - 1)
	cost.bytes = (liveBytes() - before) / (townPlayers - 1)
	cost.restFrame = timed(func() {
		for range restFrames {
			w.Step(engine.Frame)
		}
	}) / restFrames
	for n, client := range game.Clients() {
		context := client.Side.NewContext(nil)
		body, err := context.Load(fmt.Sprintf("game.Players.LocalPlayer.Character.Humanoid:MoveTo(Vector3.new(500, 0, %d))", n*2), "walk")
		if err != nil {
			return cost, err
		}
		context.Spawn(body)
	}
	cost.walk = timed(func() { game.Step(walkSeconds, 0) })
	return cost, problem
}

func liveBytes() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func town(streams bool) *tree.Instance {
	place := baseplate()
	workspace := place.Children[0]
	workspace.Properties = map[string]any{"StreamingEnabled": streams}
	for n := range townSide * townSide {
		house := &tree.Instance{Class: "Model", Name: "House"}
		along := func(index int) float32 { return float32((index-townSide/2)*houseSpacing + houseSpacing/2) }
		for storey := range 10 {
			at := value.Vector3{X: along(n % townSide), Y: float32(storey * 4), Z: along(n / townSide)}
			house.Children = append(house.Children, &tree.Instance{Class: "Part", Name: "Storey", Properties: map[string]any{
				"Anchored": true, "CFrame": value.CFrameAt(at), "Size": value.Vector3{X: 20, Y: 4, Z: 20},
			}})
		}
		workspace.Children = append(workspace.Children, house)
	}
	return place
}
