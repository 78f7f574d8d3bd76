package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// A game that does nothing but send remotes is the worst case for a timeline. This one makes 100,000 records.
const floodScenario = `return function(world)
	local remote = Instance.new("RemoteEvent", game.ReplicatedStorage)
	remote.OnServerEvent:Connect(function() end)
	local _, client = world:AddPlayer("Mina")
	world:Step(1)
	local hers = client.Find("ReplicatedStorage.RemoteEvent")
	for n = 1, 10000 do
		for _ = 1, 5 do
			hers:FireServer(Vector3.one, { n = n })
		end
		world:Step()
	end
end
`

// measureTimeline runs scenarios in this process, plainly and with --trace, which also writes the run's folder.
func measureTimeline(out io.Writer, _, scratch string, runs int) error {
	shop, err := exampleDir("shop")
	if err != nil {
		return err
	}
	err = errors.Join(os.CopyFS(scratch, os.DirFS(shop)), os.WriteFile(filepath.Join(scratch, "Scenarios", "Flood.luau"), []byte(floodScenario), 0o666))
	if err != nil {
		return err
	}
	ws, err := workspace.Open(workspace.Options{Project: scratch})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "scenario\tplain\ttraced, to plain\t")
	for _, name := range []string{"Shopping", "ServerHop", "Flood"} {
		least := map[bool]time.Duration{false: time.Hour, true: time.Hour}
		for range runs {
			for _, trace := range []bool{false, true} {
				request := workspace.TestRequest{Paths: []string{"Scenarios/" + name + ".luau"}, Settings: workspace.Settings{Trace: trace}}
				began := time.Now()
				end, err := ws.Test(context.Background(), request, func(event.Event) {})
				if err != nil || end.Status != event.Pass {
					return errors.Join(fmt.Errorf("%s did not pass", name), err)
				}
				least[trace] = min(least[trace], time.Since(began))
			}
		}
		fmt.Fprintf(table, "%s\t%.1f ms\t%.2f\t\n", name, least[false].Seconds()*1000, least[true].Seconds()/least[false].Seconds())
	}
	return table.Flush()
}
