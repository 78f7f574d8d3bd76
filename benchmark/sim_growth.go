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

// walker goes back and forth over the spawn, so that the players keep passing through each other.
const walker = `
local player = game.Players.LocalPlayer
local humanoid = player.Character.Humanoid
local angle = player.UserId
local goal = Vector3.new(math.cos(angle), 0, math.sin(angle)) * 30
while true do
	humanoid:MoveTo(goal)
	assert(humanoid.MoveToFinished:Wait(), "the way is blocked")
	goal = -goal
	print("done")
end`

// rowAdder reads the size of each row as soon as it is in a scrolling list.
const rowAdder = `
local screen = Instance.new("ScreenGui", game.Players.LocalPlayer.PlayerGui)
local list = Instance.new("ScrollingFrame", screen)
list.Size = UDim2.fromOffset(300, 400)
local layout = Instance.new("UIListLayout", list)
layout.SortOrder = Enum.SortOrder.LayoutOrder
for index = 1, %d do
	local row = Instance.new("TextLabel")
	row.Size = UDim2.new(1, 0, 0, 20)
	row.LayoutOrder = index
	row.Parent = list
	assert(row.AbsoluteSize == Vector2.new(300, 20), "a row has the wrong size")
	assert(layout.AbsoluteContentSize.Y == index * 20, "the list has the wrong size")
end
print("done")`

// A workload is a client script that each player runs. It prints a line when it has done its work once.
type workload struct {
	name    string
	players int
	script  string
	seconds float64
}

// growSimulation times the same work at several sizes.
func growSimulation(out io.Writer, _, _ string, runs int) error {
	var walking, rows []workload
	for _, players := range []int{25, 50, 100} {
		walking = append(walking, workload{fmt.Sprint(players, " walking players"), players, walker, 10})
	}
	for _, count := range []int{1000, 4000} {
		rows = append(rows, workload{fmt.Sprint(count, " GUI rows, each measured"), 1, fmt.Sprintf(rowAdder, count), 0.1})
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "work\ttime\tratio to the row above\t")
	for _, group := range [][]workload{walking, rows} {
		fastest := make([]time.Duration, len(group))
		for run := range runs {
			for n, work := range group {
				took, err := work.time()
				if err != nil {
					return fmt.Errorf("%s: %w", work.name, err)
				}
				if run == 0 || took < fastest[n] {
					fastest[n] = took
				}
			}
		}
		for n, work := range group {
			ratio := ""
			if n > 0 {
				ratio = fmt.Sprintf("%.1f", fastest[n].Seconds()/fastest[n-1].Seconds())
			}
			fmt.Fprintf(table, "%s\t%.1f ms\t%s\t\n", work.name, fastest[n].Seconds()*1000, ratio)
		}
	}
	return table.Flush()
}

// time leaves out the time that the players take to join.
func (work workload) time() (time.Duration, error) {
	var problem error
	done := 0
	w := sim.NewWorld(engine.Options{Log: func(line engine.Log) {
		if line.Level == engine.LevelPrint {
			done++
		} else {
			problem = errors.Join(problem, errors.New(line.Message))
		}
	}})
	game := sim.NewGame(w, baseplate())
	game.Boot()
	var clients []*engine.Side
	for n := range work.players {
		client, err := game.AddPlayer(sim.Identity{Name: fmt.Sprint("Player", n+1)})
		if err != nil {
			return 0, err
		}
		clients = append(clients, client.Side)
	}
	game.Step(1, 0)
	runtime.GC()

	started := time.Now()
	for _, client := range clients {
		context := client.NewContext(nil)
		body, err := context.Load(work.script, "workload")
		if err != nil {
			return 0, err
		}
		context.Spawn(body)
	}
	game.Step(work.seconds, 0)
	if done < work.players {
		problem = errors.Join(problem, errors.New("the work was not done"))
	}
	return time.Since(started), problem
}

// baseplate is the place that Studio starts with: a floor and a spawn.
func baseplate() *tree.Instance {
	part := func(class string, height float32, size value.Vector3) *tree.Instance {
		return &tree.Instance{Class: class, Name: class, Properties: map[string]any{
			"Anchored": true, "CFrame": value.CFrameAt(value.Vector3{Y: height}), "Size": size,
		}}
	}
	workspace := &tree.Instance{Class: "Workspace", Name: "Workspace", Children: []*tree.Instance{
		part("Part", -8, value.Vector3{X: 2048, Y: 16, Z: 2048}),
		part("SpawnLocation", 0.5, value.Vector3{X: 12, Y: 1, Z: 12}),
	}}
	return &tree.Instance{Class: "DataModel", Name: "Game", Children: []*tree.Instance{workspace}}
}
