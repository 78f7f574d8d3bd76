package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
	"github.com/rbxls/rbxls/testing/scenario"
)

func runCommand(args []string) *cobra.Command {
	var (
		flags streamFlags
		types bool
	)
	command := &cobra.Command{
		Use:   "run [NAME,NAME...|all]",
		Short: "List the scenarios, or play some and print their logs",
		Long:  "Play the named scenarios, which are the files in Scenarios/ beside the project file. With no name, list them.",
		Example: `  rbxls run
  rbxls run Shopping,Saving
  rbxls run "Shopping::buys a sword"
  rbxls run --types > world.d.luau`,
		ValidArgsFunction: completeScenarios,
		RunE: func(command *cobra.Command, arguments []string) error {
			names := scenarioNames(arguments)
			switch {
			case types:
				_, err := fmt.Print(worldapi.Definitions)
				return err
			case len(names) == 0 && flags.settings.Update:
				return misuse(command, "--update needs the names of scenarios, or all")
			case len(names) == 0 && !flags.asJSON:
				return listScenarios(flags.project)
			}
			return playScenarios(command.Context(), &flags, names)
		},
	}
	command.Flags().BoolVar(&types, "types", false, "print the Luau definitions of World, for luau-lsp")
	addUpdateFlag(command.Flags(), &flags.settings.Update)
	addJobsFlag(command.Flags(), &flags.settings.Jobs)
	flags.register(command, args, "stop a scenario after this `DURATION` of real time (default: 30s)")
	return command
}

// scenarioNames splits at commas, but not at those in a test's name.
func scenarioNames(arguments []string) (names []string) {
	for _, argument := range arguments {
		if strings.Contains(argument, scenario.TestSeparator) {
			names = append(names, argument)
		} else {
			names = append(names, strings.FieldsFunc(argument, func(r rune) bool { return r == ',' })...)
		}
	}
	return names
}

func addUpdateFlag(flags *pflag.FlagSet, update *bool) {
	flags.BoolVar(update, "update", false, "accept the pictures and snapshots of this run as the right ones")
}

func listScenarios(project string) error {
	ws, err := workspace.Open(workspace.Options{Project: project})
	if err != nil {
		return err
	}
	scenarios, err := ws.Scenarios(workspace.AllScenarios)
	report.NewScreen(os.Stdout).ScenarioList(scenarios)
	return err
}

func playScenarios(ctx context.Context, flags *streamFlags, names []string) error {
	return flags.streamRun(ctx, false, func(ws *workspace.Workspace) (event.Sink, runner, error) {
		if len(names) == 0 {
			// A list in events is what `test --list` gives.
			request := workspace.TestRequest{List: true, Paths: []string{ws.ScenarioFolder()}, Settings: flags.settings}
			return nil, func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) { return ws.Test(ctx, request, sink) }, nil
		}
		scenarios, err := ws.Scenarios(names...)
		return report.Scenarios(screenFor(os.Stdout, ws), report.NewScreen(os.Stderr)),
			func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
				return ws.PlayScenarios(ctx, scenarios, flags.settings, sink)
			}, err
	})
}
