package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
	"github.com/rbxls/rbxls/testing/run"
)

func testCommand(args []string) *cobra.Command {
	var (
		flags    streamFlags
		request  workspace.TestRequest
		watch    bool
		coverage coverageFlag
	)
	command := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the project's specs and scenarios",
		Long:  "Run the project's TestEZ and Jest-Lua specs and its scenarios: all of them, or those under the paths. FILE:LINE picks one test or block.",
		Example: `  rbxls test
  rbxls test src/shared/Cart.spec.luau:27
  rbxls test --name "sums the prices" --json`,
		RunE: func(command *cobra.Command, paths []string) error {
			request.Paths = paths
			request.Settings = flags.settings
			switch {
			case watch && (request.List || coverage.isOn() || request.Shard != run.Shard{}):
				return flags.misuse(command, "--watch does not go with --list, --coverage, --min-coverage or --shard")
			case request.List && coverage.isOn():
				return flags.misuse(command, "--list runs no test, so it does not go with --coverage or --min-coverage")
			case request.Update && (watch || request.List):
				return misuse(command, "--update accepts one run, so it does not go with --watch or --list")
			case watch:
				return watchTests(command.Context(), &flags, request)
			}
			defer coverage.tell()
			return runTests(command.Context(), &flags, request, &coverage)
		},
	}
	command.Flags().StringVar(&request.Name, "name", "", "run only the tests whose full name contains `TEXT`")
	command.Flags().BoolVar(&request.List, "list", false, "list the tests and run none")
	command.Flags().StringVar(&request.Runner, "runner", "", "the script `FILE` that starts the tests (default: the one that calls TestBootstrap:run or runCLI)")
	command.Flags().Var(choice[event.Side]{&request.Context, config.Contexts}, "context", "the side on which specs run (default: by where each spec is)")
	command.Flags().Func("shard", "split the test files into N parts and run part I, as `I/N`, such as 2/4", func(text string) (err error) {
		request.Shard, err = parseShard(text)
		return err
	})
	addUpdateFlag(command.Flags(), &flags.settings.Update)
	addJobsFlag(command.Flags(), &flags.settings.Jobs)
	command.Flags().BoolVar(&watch, "watch", false, "after each save, rerun the tests that it could affect")
	coverage.register(command.Flags())
	addStudioFlags(command.Flags(), &flags.settings)
	flags.register(command, args, "stop a test after this `DURATION` of real time (default: 5s)")
	return command
}

func runTests(ctx context.Context, flags *streamFlags, request workspace.TestRequest, coverage *coverageFlag) error {
	return flags.streamRun(ctx, true, func(ws *workspace.Workspace) (event.Sink, runner, error) {
		return report.Terminal(screenFor(os.Stdout, ws), report.NewScreen(os.Stderr)),
			func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
				return coverage.test(ctx, ws, request, sink)
			}, nil
	})
}
