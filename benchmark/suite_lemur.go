package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"text/tabwriter"
)

// The user names a TestEZ suite that runs both in Roblox and on Lemur.
const (
	projectVariable = "BENCHMARK_PROJECT" // its project file
	lemurVariable   = "BENCHMARK_LEMUR"   // the script that runs it on Lemur, from the project file's folder
)

// passedCount reads the summaries of rbxls and of TestEZ, which come last.
var passedCount = regexp.MustCompile(`(?m)^(\d+) passed`)

func (r *timedCommand) passed() string {
	if all := passedCount.FindAllSubmatch(r.output, -1); all != nil {
		return string(all[len(all)-1][1])
	}
	return "no"
}

// compareLemur times a real project's whole suite, from process start to exit.
func compareLemur(out io.Writer, rbxls, _ string, runs int) error {
	project, script := os.Getenv(projectVariable), os.Getenv(lemurVariable)
	if project == "" || script == "" {
		fmt.Fprintf(out, "To time a suite beside Lemur, set %s to its project file, and %s to the script that runs it on %s.\n",
			projectVariable, lemurVariable, luaPeer)
		return nil
	}
	dir, file := filepath.Split(project)
	ours, theirs := newTimedCommand(dir, rbxls, "test", "--project", file), newTimedCommand(dir, luaPeer, script)
	const shortRuns = 4 // in each run, since one takes a fraction of a second
	if err := runInTurns(runs*shortRuns, ours, theirs); err != nil {
		return err
	}
	if ours.passed() != theirs.passed() {
		return fmt.Errorf("%s tests passed in rbxls, and %s on Lemur", ours.passed(), theirs.passed())
	}
	wall, cpu := ours.over(theirs)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "suite\trbxls\tLemur\tratio\tCPU ratio\t")
	fmt.Fprintf(table, "%s tests\t%d ms\t%d ms\t%.2f\t%.2f\t\n", ours.passed(), ours.wall.Milliseconds(), theirs.wall.Milliseconds(), wall, cpu)
	return table.Flush()
}
