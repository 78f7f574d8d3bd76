package main

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

// Each program is valid in both Lua 5.1 and Luau, and prints a checksum.
//
//go:embed programs/*.lua
var programs embed.FS

const luaPeer = "lua5.1"

func compareLuau(out io.Writer, rbxls, scratch string, runs int) error {
	if err := os.CopyFS(scratch, programs); err != nil {
		return err
	}
	names, err := fs.Glob(programs, "programs/*")
	if err != nil {
		return err
	}
	lua, _ := exec.LookPath(luaPeer)
	if lua == "" {
		fmt.Fprintf(out, "There is no %s on PATH, so rbxls runs alone.\n", luaPeer)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "program\trbxls\t%s\tratio\tCPU ratio\t\n", luaPeer)
	wallProduct, cpuProduct := 1.0, 1.0
	for _, name := range names {
		file := filepath.Join(scratch, filepath.FromSlash(name))
		ours, theirs := newTimedCommand("", rbxls, "exec", "--bare", file), newTimedCommand("", lua, file)
		commands := []*timedCommand{ours}
		if lua != "" {
			commands = append(commands, theirs)
		}
		if err := runInTurns(runs, commands...); err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d ms\t", strings.TrimSuffix(path.Base(name), ".lua"), ours.wall.Milliseconds())
		if lua == "" {
			fmt.Fprintln(table)
			continue
		}
		if !bytes.Equal(ours.output, theirs.output) {
			return fmt.Errorf("%s: rbxls printed %q, and its peer %q", name, ours.output, theirs.output)
		}
		wall, cpu := ours.over(theirs)
		wallProduct, cpuProduct = wallProduct*wall, cpuProduct*cpu
		fmt.Fprintf(table, "%d ms\t%.2f\t%.2f\t\n", theirs.wall.Milliseconds(), wall, cpu)
	}
	if root := 1 / float64(len(names)); lua != "" {
		fmt.Fprintf(table, "geometric mean\t\t\t%.2f\t%.2f\t\n", math.Pow(wallProduct, root), math.Pow(cpuProduct, root))
	}
	return table.Flush()
}
