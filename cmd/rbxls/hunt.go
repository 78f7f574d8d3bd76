package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/sim/explore"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
	"github.com/rbxls/rbxls/testing/report"
)

func huntCommand(args []string) *cobra.Command {
	var (
		flags    streamFlags
		request  workspace.HuntRequest
		coverage coverageFlag
	)
	command := &cobra.Command{
		Use:   "hunt [SCENARIO]",
		Short: "Find bugs by playing the game many times",
		Long: "Play the game in the simulator with honest and cheating players, and with faults such as a data store that fails. " +
			"Each bug is shown as a few steps, and written as a scenario. With a SCENARIO, that one sets the stage and calls world:Explore.",
		Example: `  rbxls hunt
  rbxls hunt --for 5m --players 3
  rbxls hunt Trading --runs 2000 --shard 1/4`,
		ValidArgsFunction: completeScenarios,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 1 {
				return flags.misuse(command, "hunt takes one scenario, or none")
			} else if len(arguments) == 1 {
				request.Scenario = arguments[0]
			}
			if request.Runs > 0 && request.Runs < request.Shard.Count {
				return flags.misuse(command, "--runs is shared by all the shards, so it must be at least their number")
			}
			request.Settings = flags.settings
			if coverage.file != "" {
				request.OnCoverage = coverage.write
			}
			defer coverage.tell()
			return flags.streamRun(command.Context(), false, func(ws *workspace.Workspace) (event.Sink, runner, error) {
				view := report.NewHunt(screenFor(os.Stdout, ws), report.NewScreen(os.Stderr))
				if !flags.asJSON {
					request.OnProgress = func(p hunt.Progress) { view.Progress(p.Runs, p.LinesRun, p.Findings, p.Shrinking) }
				}
				return view.Show, func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) { return ws.Hunt(ctx, request, sink) }, nil
			})
		},
	}
	command.Flags().Func("for", "search for this `DURATION` of real time (default: 30s)", func(text string) error {
		var ok bool
		request.For, ok = config.ParseTimeout(text)
		if !ok {
			return errors.New("it must be a positive duration, such as 90s or 10m")
		}
		return nil
	})
	command.Flags().Func("runs", "play `N` runs instead, which gives the same findings every time", func(text string) (err error) {
		request.Runs, err = strconv.Atoi(text)
		if err != nil || request.Runs < 1 {
			return errors.New("it must be a whole number, at least 1")
		}
		return nil
	})
	command.Flags().Func("players", "let up to `N` players join (default: 2)", func(text string) (err error) {
		request.Players, err = strconv.Atoi(text)
		if err != nil || request.Players < 1 || request.Players > explore.MaxPlayers {
			return fmt.Errorf("it must be a whole number from 1 to %d", explore.MaxPlayers)
		}
		return nil
	})
	command.Flags().Func("shard", "split the hunt into N parts and play part I, as `I/N`, such as 2/4", func(text string) (err error) {
		request.Shard, err = parseShard(text)
		return err
	})
	addJobsFlag(command.Flags(), &flags.settings.Jobs)
	command.Flags().Lookup("jobs").Usage = "play up to `N` runs at once (default: one on each core)"
	command.Flags().StringVar(&coverage.file, "coverage", "", "write the coverage of all the runs to `FILE`, as lcov")
	flags.register(command, args, "report a script that runs for this `DURATION` of real time without yielding (default: 5s)")
	return command
}
