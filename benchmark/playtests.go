package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// measurePlaytests plays a large place many times in this process, as the MCP tool run_test does, and shows the memory that stays in use.
func measurePlaytests(out io.Writer, _, scratch string, _ int) error {
	const parts, playtests = 40_000, 40
	part := `{"name": "Part", "className": "Part", "properties": {"Anchored": true}}`
	for name, text := range map[string]string{
		"default.project.json": `{"name": "Large", "tree": {"$className": "DataModel",
			"Workspace": {"Map": {"$path": "Map.model.json"}}, "ServerScriptService": {"Main": {"$path": "Main.server.luau"}}}}`,
		"Map.model.json":   `{"className": "Folder", "children": [` + strings.Repeat(part+",", parts-1) + part + `]}`,
		"Main.server.luau": `print(#workspace.Map:GetChildren())`,
	} {
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	ws, err := workspace.Open(workspace.Options{Dir: scratch})
	if err != nil {
		return err
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	manager := ws.Playtests(workspace.Settings{Home: filepath.Join(scratch, "home"), Port: port})
	defer manager.Close()

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "playtests\tparts\tmemory in use\t")
	request := playtest.PlayRequest{Seconds: 1, Log: func(event.Log) {}, Progress: func(float64) {}}
	for played := 1; played <= playtests; played++ {
		outcome, err := manager.Play(context.Background(), playtest.SimID, request)
		if err != nil {
			return err
		}
		if outcome.Verdict.Status != event.Pass {
			return fmt.Errorf("playtest %d did not pass: %s", played, outcome.Verdict.Reason)
		}
		if played == 1 || played%10 == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			fmt.Fprintf(table, "%d\t%d\t%.1f MB\t\n", played, parts, float64(stats.HeapAlloc)/(1<<20))
		}
	}
	return table.Flush()
}
