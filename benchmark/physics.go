package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/cputime"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// tumbler fills a pit three deep with boxes, and throws each of them up once a second.
const tumbler = `
local count = %d
local side = math.ceil(math.sqrt(count / 3))
local function add(size, position, anchored)
	local part = Instance.new("Part")
	part.Size, part.Position, part.Anchored, part.Parent = size, position, anchored, workspace
	return part
end
local width = side * 3
for _, way in { Vector3.xAxis, -Vector3.xAxis, Vector3.zAxis, -Vector3.zAxis } do
	add(Vector3.new(width + 4, 200, width + 4) - way:Abs() * (width + 2), way * (width / 2 + 1), true)
end
local boxes = {}
for n = 0, count - 1 do
	local cell = Vector3.new(n %% side - (side - 1) / 2, 1 + n // side ^ 2, n // side %% side - (side - 1) / 2)
	table.insert(boxes, add(Vector3.one * 2, cell * 3, false))
end
local random, frame = Random.new(1), 0
game:GetService("RunService").Heartbeat:Connect(function()
	frame += 1
	for n = frame %% 60 + 1, count, 60 do
		assert(boxes[n].Position.Y > 0, "a box fell through the floor")
		boxes[n].AssemblyLinearVelocity = random:NextUnitVector() * 20 + Vector3.yAxis * 40
		boxes[n].AssemblyAngularVelocity = random:NextUnitVector() * 10
	end
end)`

const (
	tumblingSeconds = 10
	idleParts       = 50000
)

// tumbling is boxes that are kept moving, and others elsewhere that are not.
type tumbling struct {
	name     string
	boxes    int
	idle     int
	anchored bool
}

// measurePhysics times bodies that are awake, at several counts and beside many that are not.
func measurePhysics(out io.Writer, _, _ string, runs int) error {
	cases := []tumbling{
		{"100 boxes", 100, 0, false},
		{"300 boxes", 300, 0, false},
		{"1000 boxes", 1000, 0, false},
		{"100 boxes, 50000 anchored", 100, idleParts, true},
		{"100 boxes, 50000 asleep", 100, idleParts, false},
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "work\tstart\tframe\tframe for each box\ttimes real time\t")
	for _, each := range cases {
		start, play := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
		for range runs {
			started, played, err := each.time()
			if err != nil {
				return fmt.Errorf("%s: %w", each.name, err)
			}
			start, play = min(start, started), min(play, played)
		}
		frame := play.Seconds() / (tumblingSeconds * 60)
		fmt.Fprintf(table, "%s\t%d ms\t%.2f ms\t%.1f µs\t%.1f\t\n",
			each.name, start.Milliseconds(), frame*1e3, frame*1e6/float64(each.boxes), tumblingSeconds/play.Seconds())
	}
	return table.Flush()
}

// time returns the processor time of the start, with the first frame, and that of the play after two seconds more.
func (t tumbling) time() (start, play time.Duration, problem error) {
	place := t.place()
	runtime.GC()
	meter := cputime.Start(t)
	defer meter.Stop()
	game := sim.NewGame(sim.NewWorld(engine.Options{Log: func(line engine.Log) {
		problem = errors.Join(problem, errors.New(line.Message))
	}}), place)
	game.Boot()
	game.Step(1.0/60, 0)
	start = meter.Read()
	game.Step(2, 0)
	runtime.GC()
	meter.Reset()
	game.Step(tumblingSeconds, 0)
	return start, meter.Read(), problem
}

func (t tumbling) place() *tree.Instance {
	place := baseplate()
	workspace := place.Children[0]
	workspace.Children[1] = &tree.Instance{Class: "Script", Name: "Tumbler", Properties: map[string]any{"Source": fmt.Sprintf(tumbler, t.boxes)}}
	const row = 250
	for n := range t.idle {
		at := value.Vector3{X: float32(100 + n%row*3), Y: 1, Z: float32(n / row * 3)}
		workspace.Children = append(workspace.Children, &tree.Instance{Class: "Part", Name: "Idle", Properties: map[string]any{
			"Anchored": t.anchored, "CFrame": value.CFrameAt(at), "Size": value.Vector3{X: 2, Y: 2, Z: 2},
		}})
	}
	return place
}
