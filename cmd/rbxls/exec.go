package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
	"github.com/rbxls/rbxls/testing/run"
)

func execCommand() *cobra.Command {
	var (
		flags   runFlags
		request workspace.ExecRequest
		bare    bool
	)
	command := &cobra.Command{
		Use:   "exec FILE|-",
		Short: "Run Luau against the project",
		Long:  "Run a file, or standard input, against the project. Prints its output, then each returned value on a line.",
		Example: `  rbxls exec tools/balance.luau --context server
  echo "return #workspace:GetDescendants()" | rbxls exec -`,
		Args: oneFileOrStdin,
		RunE: func(command *cobra.Command, args []string) error {
			collectLessOften()
			request.Settings = flags.settings
			if bare {
				return execBare(command, args[0], flags.settings)
			}
			return execInProject(command.Context(), flags.project, args[0], request)
		},
	}
	command.Flags().Var(choice[event.Side]{&request.Context, []string{"edit", "server", "client"}}, "context", "the side on which the code runs (default: edit)")
	command.Flags().BoolVar(&bare, "bare", false, "run plain Luau, with no project, no Roblox and no time limit unless one is given")
	addStudioFlags(command.Flags(), &flags.settings)
	flags.register(command.Flags(), "stop the code after this `DURATION` of real time (default: 5s)")
	return command
}

func execInProject(ctx context.Context, projectPath, file string, request workspace.ExecRequest) error {
	ws, err := workspace.Open(workspace.Options{Project: projectPath})
	if err != nil {
		return err
	}
	if file != stdinArgument {
		request.File = file
	} else {
		request.Source, err = readArgument(file)
	}
	if err != nil {
		return err
	}

	out := report.NewScreen(os.Stdout).Output()
	stderr := screenFor(os.Stderr, ws)
	if readFile := stderr.Source; file == stdinArgument {
		stderr.Source = func(file string) (string, error) {
			if file == workspace.StdinName {
				return request.Source, nil
			}
			return readFile(file)
		}
	}
	request.OnPlace = func(name string, placeID, _ int64) {
		if ws.Capabilities(request.On).OwnPlace {
			tell("In Studio: " + workspace.DescribePlace(name, placeID))
		}
	}
	return supervise(ctx, func(ctx context.Context) error {
		result, err := ws.Exec(ctx, request, report.Console(out, stderr))
		if err != nil {
			return err
		}
		return showResult(result, out, stderr)
	})
}

func showResult(result run.ExecResult, out io.Writer, stderr report.Screen) error {
	for _, value := range result.Values {
		fmt.Fprintln(out, value)
	}
	stderr.NotSimulated(result.NotSimulated)
	if result.Error != nil {
		stderr.Error(result.Error)
	}
	if result.Status != event.Pass {
		return exitFailed
	}
	return nil
}
