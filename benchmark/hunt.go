package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
)

// measureHunt times `rbxls hunt` on the starter game. It then hunts for long in this process, and shows the memory that stays in use.
func measureHunt(out io.Writer, rbxls, scratch string, runs int) error {
	const timedRuns, longRuns, everyRuns = 300, 10_000, 1000
	if err := newTimedCommand(scratch, rbxls, "init").run(); err != nil {
		return err
	}
	timed := newTimedCommand(scratch, rbxls, "hunt", "--runs", fmt.Sprint(timedRuns))
	if err := runInTurns(runs, timed); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d runs on %d cores: %.0f a second, and %.0f for each second of CPU\n\n",
		timedRuns, runtime.GOMAXPROCS(0), timedRuns/timed.wall.Seconds(), timedRuns/timed.cpu.Seconds())

	ws, err := workspace.Open(workspace.Options{Dir: scratch})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "runs\ttime\tmemory in use\t")
	began, next := time.Now(), everyRuns
	request := workspace.HuntRequest{Limits: hunt.Limits{Runs: longRuns}, OnProgress: func(progress hunt.Progress) {
		if progress.Runs >= next {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			fmt.Fprintf(table, "%d\t%.0f s\t%.1f MB\t\n", next, time.Since(began).Seconds(), float64(stats.HeapAlloc)/(1<<20))
			next += everyRuns
		}
	}}
	end, err := ws.Hunt(context.Background(), request, func(event.Event) {})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "A run is %.0f s of the game's time, on average.\n", end.GameSeconds/longRuns)
	return table.Flush()
}
