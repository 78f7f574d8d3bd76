package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

var programFolders []string

// harness goes on a program's first line. Luau's own benchmarks require a module that runs them many times, and this runs them three times.
const harness = "local function require() return { runCode = function(run) run() run() run() end } end "

// compareReference times others' programs beside the reference interpreter, by CPU time.
func compareReference(out io.Writer, rbxls, scratch string, runs int) error {
	reference, _ := exec.LookPath("luau")
	if reference == "" || len(programFolders) == 0 {
		fmt.Fprintln(out, "To compare with the reference interpreter, put luau on PATH, and give folders of programs with -programs.")
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "program\trbxls\tluau\tCPU ratio\t")
	var logSum, count, worst float64
	var leftOut []string
	for _, folder := range programFolders {
		files, err := filepath.Glob(filepath.Join(folder, "*.lua"))
		if err != nil {
			return err
		}
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			name, program := strings.TrimSuffix(filepath.Base(file), ".lua"), filepath.Join(scratch, "program.luau")
			if err := os.WriteFile(program, append([]byte(harness), source...), 0o666); err != nil {
				return err
			}
			ours, theirs := newTimedCommand("", rbxls, "exec", "--bare", program), newTimedCommand("", reference, program)
			if runInTurns(runs, ours, theirs) != nil {
				leftOut = append(leftOut, name)
				continue
			}
			_, ratio := ours.over(theirs)
			logSum += math.Log(ratio)
			count++
			worst = max(worst, ratio)
			fmt.Fprintf(table, "%s\t%d ms\t%d ms\t%.2f\t\n", name, ours.cpu.Milliseconds(), theirs.cpu.Milliseconds(), ratio)
		}
	}
	fmt.Fprintf(table, "geometric mean of %.0f\t\t\t%.2f\t\nworst\t\t\t%.2f\t\n", count, math.Exp(logSum/count), worst)
	if err := table.Flush(); err != nil {
		return err
	}
	if leftOut != nil {
		fmt.Fprintln(out, "Left out, since they fail on one of the two:", strings.Join(leftOut, ", "))
	}
	return nil
}
