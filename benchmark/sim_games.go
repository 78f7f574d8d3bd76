package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"text/tabwriter"
)

// gamesFolder holds one project in each of its folders. olderBinary is an rbxls to compare with. Either may be empty.
var gamesFolder, olderBinary string

func withOlder(rbxls string) []string {
	if olderBinary == "" {
		return []string{rbxls}
	}
	return []string{rbxls, olderBinary}
}

// compareGames plays a minute of others' games with two players standing, and counts CPU time.
func compareGames(out io.Writer, rbxls, scratch string, runs int) error {
	if gamesFolder == "" {
		fmt.Fprintln(out, "To time others' games, give a folder of projects with -games.")
		return nil
	}
	projects, err := filepath.Glob(filepath.Join(gamesFolder, "*", "default.project.json"))
	if err != nil || len(projects) == 0 {
		return fmt.Errorf("no folder in %s has a default.project.json", gamesFolder)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "game\tCPU time\ttimes real time\tthe older rbxls's\tratio\t")
	var logSum float64
	for _, project := range projects {
		name := filepath.Base(filepath.Dir(project))
		dir := filepath.Join(scratch, "games", name)
		if err := os.CopyFS(dir, os.DirFS(filepath.Dir(project))); err != nil {
			return err
		}
		var commands []*timedCommand
		for _, binary := range withOlder(rbxls) {
			command := newTimedCommand(dir, binary, "play", "--players", "2", "--duration", fmt.Sprint(playedSeconds))
			if command.run() != nil {
				command.exitCode = 1 // the game raises errors of its own
			}
			commands = append(commands, command)
		}
		if err := runInTurns(runs, commands...); err != nil {
			return err
		}
		cpu := commands[0].cpu
		fmt.Fprintf(table, "%s\t%d ms\t%.0f\t", name, cpu.Milliseconds(), playedSeconds/cpu.Seconds())
		if olderBinary != "" {
			_, ratio := commands[0].over(commands[1])
			logSum += math.Log(ratio)
			fmt.Fprintf(table, "%d ms\t%.2f\t", commands[1].cpu.Milliseconds(), ratio)
		}
		fmt.Fprintln(table)
	}
	if olderBinary != "" {
		fmt.Fprintf(table, "geometric mean\t\t\t\t%.2f\t\n", math.Exp(logSum/float64(len(projects))))
	}
	return table.Flush()
}
