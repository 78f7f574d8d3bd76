package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/doctor"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

func doctorCommand() *cobra.Command {
	var (
		project          workspace.Options
		fidelity, asJSON bool
		comparison       = doctor.FidelityOptions{OnProgress: tell}
	)
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the setup, and say how to fix each problem",
		Long: `Check the project, the plugin, the port and the connection to Studio, and list the
members that the project's code mentions and the simulator does not support.

With --fidelity, run rbxls's own specs of Roblox on the simulator and in Studio, and
print each difference as Markdown for a bug report. That takes a few minutes.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := interruptible(command.Context())
			defer stop()
			switch {
			case fidelity:
				return compareWithStudio(ctx, project, comparison, asJSON)
			case comparison.Name != "" || comparison.Stores:
				return misuse(command, "--name and --stores go with --fidelity")
			}
			return examine(ctx, project, comparison.Settings.Port, asJSON)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&fidelity, "fidelity", false, "compare the simulator with Studio")
	flags.StringVar(&comparison.Name, "name", "", "compare only the specs and questions whose name contains `TEXT`")
	flags.BoolVar(&comparison.Stores, "stores", false, "also compare data stores and memory stores, which writes to the open game's real ones")
	flags.BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	flags.StringVar(&project.Project, "project", "", "the Rojo project's `FILE|DIR` (default: the nearest at or above this folder)")
	addStudioFlags(flags, &comparison.Settings)
	return command
}

func examine(ctx context.Context, project workspace.Options, port int, asJSON bool) error {
	found, err := doctor.Examine(ctx, project, port)
	if err != nil {
		return err
	}
	path := func(file string) string { return file }
	if ws, err := workspace.Open(project); err == nil {
		path = filesFrom(".", ws).Path
	}
	switch err := printReport(found, found.Text(path), asJSON); {
	case err != nil:
		return err
	case found.HasFault(doctor.Project):
		return exitUsage
	case found.HasFault():
		return exitFailed
	}
	return nil
}

func compareWithStudio(ctx context.Context, project workspace.Options, options doctor.FidelityOptions, asJSON bool) (err error) {
	// A project only helps to choose a window, so none is needed unless one was named.
	options.Project, err = workspace.Open(project)
	if err != nil && project.Project != "" {
		return err
	}
	found, err := doctor.CompareWithStudio(ctx, options)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if found == nil {
		return err
	}
	err = errors.Join(err, printReport(found, found.Markdown(), asJSON))
	if err == nil && found.Differs() {
		return exitFailed
	}
	return err
}

func printReport(value any, text string, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(value)
	}
	_, err := fmt.Print(report.Printable(text))
	return err
}
