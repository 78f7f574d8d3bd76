package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"
)

// extraWorlds is how many more scenarios the longer run has.
const extraWorlds = 20

const (
	worldProject = `{"name": "Worlds", "tree": {"$className": "DataModel",
	"Workspace": {"Map": {"$path": "Map.model.json"}}, "ServerScriptService": {"Main": {"$path": "Main.server.luau"}}}}`
	worldScript   = `game:GetService("Players").PlayerAdded:Connect(function(player) player:SetAttribute("Coins", 0) end)`
	worldScenario = `return function(world)
	world:Boot()
	local mina = world:AddPlayer("Mina")
	world:AddPlayer("Theo")
	world:Step(1)
	assert(mina.Character.Humanoid.FloorMaterial ~= Enum.Material.Air, "Mina is not standing")
end`
)

// measureWorlds times a world after the first: a run of many scenarios, less a run of one.
func measureWorlds(out io.Writer, rbxls, scratch string, runs int) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "parts\tCPU time of a world\tthe older rbxls's\tratio\t")
	for _, parts := range []int{20, 2_000, 20_000} {
		dir := filepath.Join(scratch, fmt.Sprint("worlds", parts))
		if err := writeWorlds(dir, parts); err != nil {
			return err
		}
		var commands []*timedCommand
		for _, binary := range withOlder(rbxls) {
			commands = append(commands, newTimedCommand(dir, binary, "run", "World0"), newTimedCommand(dir, binary, "run", "all"))
		}
		if err := runInTurns(runs, commands...); err != nil {
			return err
		}
		each := func(first int) time.Duration { return (commands[first+1].cpu - commands[first].cpu) / extraWorlds }
		fmt.Fprintf(table, "%d\t%.1f ms\t", parts, each(0).Seconds()*1e3)
		if olderBinary != "" {
			fmt.Fprintf(table, "%.1f ms\t%.2f\t", each(2).Seconds()*1e3, each(0).Seconds()/each(2).Seconds())
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

// writeWorlds writes a place with a floor, a spawn, and anchored parts in models of 20.
func writeWorlds(dir string, parts int) error {
	const row, inModel = 200, 20
	part := func(class string, width, x, y, z int) string {
		return fmt.Sprintf(`{"name": "Part", "className": %q, "properties": {"Anchored": true, "Size": [%d, 2, %d], "Color": [0.5, 0.5, 0.5],
			"CFrame": [%d, %d, %d, 1, 0, 0, 0, 1, 0, 0, 0, 1]}}`, class, width, width, x, y, z)
	}
	children := []string{part("Part", 2048, 0, -1, 0), part("SpawnLocation", 12, 0, 1, 0)}
	for first := 0; first < parts; first += inModel {
		var model []string
		for n := first; n < first+inModel; n++ {
			model = append(model, part("Part", 2, n%row*5-500, 1, 50+n/row*5))
		}
		children = append(children, `{"name": "House", "className": "Model", "children": [`+strings.Join(model, ",")+`]}`)
	}
	files := map[string]string{
		"default.project.json": worldProject,
		"Main.server.luau":     worldScript,
		"Map.model.json":       `{"className": "Folder", "children": [` + strings.Join(children, ",") + `]}`,
	}
	for n := range extraWorlds + 1 {
		files[fmt.Sprintf("Scenarios/World%d.luau", n)] = worldScenario
	}
	err := os.MkdirAll(filepath.Join(dir, "Scenarios"), 0o755)
	for name, text := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return err
}
