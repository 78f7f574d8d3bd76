package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

// A memoryJob is a scenario whose peak memory should not depend on its count.
type memoryJob struct {
	name  string
	count int // the larger of the two
	body  string
}

var memoryJobs = []memoryJob{
	{"joins and leaves on 20,000 parts", 120, `
for index = 1, 20_000 do
	addPart(Vector3.new(index % 200 * 5, 1, 50 + index // 200 * 5))
end
for index = 1, count do
	local player = world:AddPlayer("Player" .. index)
	remote:FireClient(player, floor)
	world:Step(1)
	world:RemovePlayer(player)
end`},
	{"respawns", 4000, `
local player = world:AddPlayer("Mina")
world:AddPlayer("Theo")
for _ = 1, count do
	player:LoadCharacter()
	world:Step(0.1)
end`},
	{"seconds with a remote in each frame", 900, `
for index = 1, 4 do
	local _, client = world:AddPlayer("Player" .. index)
	client.Eval("game.ReplicatedStorage.RemoteEvent.OnClientEvent:Connect(function() end)")
end
game:GetService("RunService").Heartbeat:Connect(function()
	local enemies = {}
	for id = 1, 10 do
		enemies[id] = { id = id, position = Vector3.new(id, 0, 0), health = 100 }
	end
	remote:FireAllClients(enemies)
end)
world:Step(count)`},
}

const endlessParts = `while true do Instance.new("Part", workspace) end`

const memoryScenario = `return function(world)
local count = %d
local function addPart(position)
	local part = Instance.new("Part")
	part.Anchored = true
	part.Position = position
	part.Parent = workspace
	return part
end
local floor = addPart(Vector3.zero)
floor.Size = Vector3.new(100, 1, 100)
local remote = Instance.new("RemoteEvent", game.ReplicatedStorage)
%s
end`

// measureSimMemory plays each job at two lengths, and a script that makes parts until it fails. The least peak counts.
func measureSimMemory(out io.Writer, rbxls, scratch string, runs int) error {
	g := game{dir: filepath.Join(scratch, "sim-memory")}
	scenarios := filepath.Join(g.dir, "Scenarios")
	if err := cmp.Or(g.write(), os.MkdirAll(scenarios, 0o755)); err != nil {
		return err
	}
	play := func(body string, count, exitCode int) (*timedCommand, error) {
		r := newTimedCommand(g.dir, rbxls, "run", "Job", "--timeout", "10m")
		r.exitCode = exitCode
		return r, cmp.Or(os.WriteFile(filepath.Join(scenarios, "Job.luau"), fmt.Appendf(nil, memoryScenario, count, body), 0o644), runInTurns(runs, r))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "scenario\tpeak memory\tat 1/%d of the count\tgrowth\t\n", growthFactor)
	for _, job := range memoryJobs {
		short, shortErr := play(job.body, job.count/growthFactor, 0)
		long, longErr := play(job.body, job.count, 0)
		if err := cmp.Or(shortErr, longErr); err != nil {
			return err
		}
		fmt.Fprintf(table, "%d %s\t%d MB\t%d MB\t%.2f\t\n", job.count, job.name, long.memory>>20, short.memory>>20, float64(long.memory)/float64(short.memory))
	}
	endless, err := play(endlessParts, 0, 1)
	if err != nil {
		return err
	}
	if !strings.Contains(string(endless.output), "not enough memory") {
		return fmt.Errorf("the endless loop failed for another reason:\n%s", endless.output)
	}
	fmt.Fprintf(table, "parts until the test fails\t%d MB\t\t\t\n", endless.memory>>20)
	return table.Flush()
}
