package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/workspace"
)

func snapshotCommand() *cobra.Command {
	var project string
	var request workspace.SnapshotRequest
	command := &cobra.Command{
		Use:   "snapshot",
		Short: "Save the open place, so that simulated runs have its map",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ws, err := workspace.Open(workspace.Options{Project: project})
			if err != nil {
				return err
			}
			request.Ask = askInTerminal()
			saved, err := ws.Snapshot(command.Context(), request)
			if err != nil {
				return err
			}
			screen := screenFor(os.Stdout, ws)
			fmt.Fprintf(screen.Output(), "Saved %d instances to %s\n", saved.Instances, screen.Path(saved.File))
			if saved.Replaced != 0 {
				fmt.Printf("`rbxls restore %d` brings back the file that was there.\n", saved.Replaced)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&request.Output, "output", "o", "", "the .rbxl or .rbxlx `FILE` (default: the place of rbxls.toml, else .rbxls/place.rbxl)")
	flags.BoolVarP(&request.Yes, "yes", "y", false, "replace a place that has terrain, which a snapshot cannot save, without asking")
	flags.StringVar(&project, "project", "", "the Rojo project's `FILE|DIR` (default: the nearest at or above this folder)")
	addPortFlag(flags, &request.Bridge.Port)
	return command
}
