package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
)

// maxDuration is a week, in seconds.
const maxDuration = 7 * 24 * 60 * 60

func playCommand(args []string) *cobra.Command {
	var (
		flags   streamFlags
		request workspace.PlayRequest
	)
	command := &cobra.Command{
		Use:   "play",
		Short: "Playtest the game and print its console",
		Long:  "Start the game's scripts, join players, let time pass and shut the server down. Prints the console of every side.",
		Example: `  rbxls play
  rbxls play --players 2 --duration 60
  rbxls play --device phone
  rbxls play --collect --duration 120 --json`,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 0 {
				return flags.misuse(command, fmt.Sprintf("play takes only flags, and was given %q", arguments[0]))
			}
			request.Settings = flags.settings
			return flags.streamRun(command.Context(), false, func(ws *workspace.Workspace) (event.Sink, runner, error) {
				show := report.Playtest
				if request.Collect {
					show = report.Terminal
				}
				return show(screenFor(os.Stdout, ws), report.NewScreen(os.Stderr)), func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
					return ws.Play(ctx, request, sink)
				}, nil
			})
		},
	}
	command.Flags().Var(choice[target.Mode]{&request.Mode, []string{"play", "run"}}, "mode", "play with players, or run the server alone (default: play)")
	command.Flags().Func("players", "join `N` players (default: 1)", func(text string) (err error) {
		request.Players, err = strconv.Atoi(text)
		if err != nil || request.Players < 1 {
			return errors.New("it must be a whole number, at least 1; for no players, use --mode run")
		}
		return nil
	})
	command.Flags().Var(choice[string]{&request.Device, []string{"desktop", "phone", "tablet", "console"}}, "device", "what the players play on: desktop, phone, tablet or console (default: desktop)")
	command.Flags().Func("duration", "play for this many `SECONDS` of the game's time (default: 5)", func(text string) (err error) {
		request.Duration, err = strconv.ParseFloat(strings.TrimSuffix(text, "s"), 64)
		if err != nil || !(request.Duration > 0 && request.Duration <= maxDuration) {
			return errors.New("it must be a positive number of seconds, such as 30 or 0.5, and at most a week")
		}
		return nil
	})
	command.Flags().BoolVar(&request.Collect, "collect", false, "report the TEST lines that the game's own runner prints, and end at its suite_end")
	addStudioFlags(command.Flags(), &flags.settings)
	flags.register(command, args, "stop a script that runs for this `DURATION` of real time without yielding (default: 5s)")
	return command
}
