package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/report"
	"github.com/rbxls/rbxls/testing/run"
)

// runner is a run that reports in events, and ends them in suite_end however it goes.
type runner func(context.Context, event.Sink) (event.SuiteEnd, error)

// streamFlags are the flags of every command whose run reports in events.
type streamFlags struct {
	runFlags
	asJSON  bool
	junit   string
	profile profileFlag
}

// register takes the program's arguments, to serve a reader of the stream even
// when a wrong flag stops their parsing short of --json.
func (f *streamFlags) register(command *cobra.Command, args []string, timeoutUsage string) {
	command.Flags().BoolVar(&f.asJSON, "json", false, "print one JSON event a line")
	command.Flags().StringVar(&f.junit, "junit", "", "write the results to `FILE` as JUnit XML")
	command.Flags().StringVar(&f.settings.Artifacts, "artifacts", "", "keep the run's folder in `DIR`, even if it passes (default: .rbxls/runs, if it does not)")
	if command.Name() != "hunt" {
		command.Flags().BoolVar(&f.settings.Trace, "trace", false, "keep a timeline of what happened, even if the run passes")
		command.Flags().StringVar(&f.profile.file, "profile", "", "write where the game's Luau spent its time to `FILE`, as pprof")
	}
	f.runFlags.register(command.Flags(), timeoutUsage)
	command.PreRunE = func(*cobra.Command, []string) error { return f.refuse(f.checkOutputs(command)) }
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		f.asJSON = f.asJSON || slices.Contains(args, "--json")
		_ = f.misuse(command, err.Error())
		return err
	})
}

// misuse is the function of that name, and also ends the stream if one was asked for.
func (f *streamFlags) misuse(command *cobra.Command, message string) error {
	return f.refuse(misuse(command, message))
}

// refuse returns its error, and ends the stream with it if one was asked for.
func (f *streamFlags) refuse(err error) error {
	if err != nil && f.asJSON {
		_, _ = f.refusal(err)(context.Background(), report.JSON(os.Stdout))
	}
	return err
}

// refusal is a run that could not start.
func (f *streamFlags) refusal(err error) runner {
	return func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		return run.Report(ctx, sink, func(stream *run.Stream) error {
			f.settings.Describe(stream)
			return err
		})
	}
}

// streamRun opens the project and shows a run's events: as JSON, or through the
// sink that prepare gives for people.
func (f *streamFlags) streamRun(ctx context.Context, preferTests bool, prepare func(*workspace.Workspace) (event.Sink, runner, error)) error {
	collectLessOften()
	var (
		sink  event.Sink
		start runner
	)
	ws, err := workspace.Open(workspace.Options{Project: f.project, PreferTests: preferTests})
	if err == nil {
		sink, start, err = prepare(f.profile.apply(ws))
	}
	if unwritable := f.clearJUnit(); err == nil {
		err = unwritable
	}
	if err != nil {
		sink, start = report.Terminal(report.NewScreen(os.Stdout), report.NewScreen(os.Stderr)), f.refusal(err)
	}
	if f.asJSON {
		sink = report.JSON(os.Stdout)
	}

	ctx, stop := interruptible(ctx)
	defer stop()
	end, err := start(ctx, f.withReports(ws, sink))
	switch {
	case err == nil:
		return exitCodes[end.Status]
	case f.asJSON:
		return err
	}
	return exitCodeFor(err) // the report has given the reason
}

var exitCodes = map[event.Status]exitCode{
	event.Pass: exitPassed, event.Fail: exitFailed, event.Crash: exitCrashed, event.Timeout: exitCrashed,
}
