package main

import (
	"context"
	"fmt"
	"os"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

// watchTests reruns tests until it is interrupted, which is how it is meant to end.
func watchTests(ctx context.Context, flags *streamFlags, request workspace.TestRequest) error {
	ws, err := workspace.Open(workspace.Options{Project: flags.project, PreferTests: true})
	if err != nil || flags.clearJUnit() != nil {
		return runTests(ctx, flags, request, &coverageFlag{}) // which says why, in the stream's form
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	watch, screen := ws.Watch(), screenFor(os.Stdout, ws)
	defer watch.Close()
	// Each run's error is the reason in its suite_end.
	watch.TestContinuously(ctx, request, func(ctx context.Context, rerun *workspace.Rerun) {
		if flags.asJSON {
			_, _ = rerun.Test(ctx, flags.withReports(ws, report.JSON(os.Stdout)))
			return
		}
		if len(rerun.Saved) > 0 {
			fmt.Printf("\n%s\n\n", describeSave(rerun, screen))
		}
		_, _ = rerun.Test(ctx, flags.withReports(ws, report.Terminal(screen, report.NewScreen(os.Stderr))))
		if ctx.Err() != nil {
			return
		}
		if rerun.Standing > 0 {
			fmt.Printf("%d of these failed before, in files that this save cannot affect.\n", rerun.Standing)
		}
		fmt.Println("\nWatching for changes. Ctrl-C stops.")
	})
	return nil
}

func describeSave(rerun *workspace.Rerun, screen report.Screen) string {
	text := fmt.Sprintf("Saved %q", screen.Path(rerun.Saved[0]))
	if more := len(rerun.Saved) - 1; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
