package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"text/tabwriter"
	"time"
)

// syncSizes are in modules.
var syncSizes = []int{1000, 10000}

// A syncTool is rbxls or Rojo.
type syncTool struct {
	binary string
	serve  func(g game) (server, error)
}

// A figure is one row of the table, with a value for each tool: ours, then Rojo's if it is installed.
type figure struct {
	name   string
	unit   string
	values []float64
}

// keepLeast records a run's result for one tool.
func (f *figure) keepLeast(tool int, value float64) {
	if tool == len(f.values) {
		f.values = append(f.values, value)
	}
	f.values[tool] = min(f.values[tool], value)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func compareSync(out io.Writer, rbxls, scratch string, runs int) error {
	tools := []syncTool{{rbxls, rbxlsServer}}
	if rojo, err := exec.LookPath("rojo"); err == nil {
		version, _ := exec.Command(rojo, "--version").Output()
		fmt.Fprintf(out, "The peer is %s.\n", bytes.TrimSpace(version))
		tools = append(tools, syncTool{rojo, rojoServer})
	} else {
		fmt.Fprintln(out, "There is no rojo on PATH, so rbxls runs alone.")
	}
	var games []game
	for _, modules := range syncSizes {
		g := game{filepath.Join(scratch, "game"+strconv.Itoa(modules)), modules, moduleSize}
		if err := g.write(); err != nil {
			return err
		}
		games = append(games, g)
	}

	// Saves come last: they swell this process, whose size Linux counts towards a child's peak.
	figures := map[game][]*figure{}
	for _, measure := range []func(game, []syncTool, int) ([]*figure, error){measureSourcemap, measureBuild, measureReady, measureSaves} {
		for _, g := range games {
			more, err := measure(g, tools, runs)
			if err != nil {
				return fmt.Errorf("%d modules: %w", g.modules, err)
			}
			figures[g] = append(figures[g], more...)
		}
	}

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "modules\twork\trbxls\trojo\tratio\tgrowth\t")
	for size, g := range games {
		for row, f := range figures[g] {
			peer := "\t"
			if len(f.values) > 1 {
				peer = fmt.Sprintf("%.1f %s\t%.2f", f.values[1], f.unit, f.values[0]/f.values[1])
			}
			growth := "" // of ours, from the size before
			if size > 0 {
				growth = fmt.Sprintf("%.1f", f.values[0]/figures[games[size-1]][row].values[0])
			}
			if f.values[0] > 0 {
				fmt.Fprintf(table, "%d\t%s\t%.1f %s\t%s\t%s\t\n", g.modules, f.name, f.values[0], f.unit, peer, growth)
			}
		}
	}
	return table.Flush()
}

// inTurns runs each tool after the other, again and again, so that other load on the machine affects both alike.
func inTurns(name string, tools []syncTool, runs int, run func(tool int) (time.Duration, *os.ProcessState, error)) ([]*figure, error) {
	duration, cpu := &figure{name: name, unit: "ms"}, &figure{name: name + ", CPU", unit: "ms"}
	memory := &figure{name: name + ", peak memory", unit: "MB"}
	for range runs {
		for tool := range tools {
			took, process, err := run(tool)
			if err != nil {
				return nil, fmt.Errorf("%s, by %s: %w", name, tools[tool].binary, err)
			}
			duration.keepLeast(tool, milliseconds(took))
			cpu.keepLeast(tool, milliseconds(cpuTime(process)))
			memory.keepLeast(tool, float64(peakMemory(process))/1e6)
		}
	}
	return []*figure{duration, cpu, memory}, nil
}

// output names the file that a tool writes.
func (g game) output(tool int, extension string) string {
	return fmt.Sprint(g.dir, "-", tool, extension)
}

func measureCommand(g game, tools []syncTool, runs int, name, extension string) ([]*figure, error) {
	return inTurns(name, tools, runs, func(tool int) (time.Duration, *os.ProcessState, error) {
		command := exec.Command(tools[tool].binary, name, g.dir, "-o", g.output(tool, extension))
		started := time.Now()
		if printed, err := command.CombinedOutput(); err != nil {
			return 0, nil, fmt.Errorf("%w\n%s", err, printed)
		}
		return time.Since(started), command.ProcessState, nil
	})
}

func measureBuild(g game, tools []syncTool, runs int) ([]*figure, error) {
	return measureCommand(g, tools, runs, "build", ".rbxl")
}

func measureSourcemap(g game, tools []syncTool, runs int) ([]*figure, error) {
	figures, err := measureCommand(g, tools, runs, "sourcemap", ".json")
	if err != nil || len(tools) == 1 {
		return figures, err
	}
	ours, ourErr := os.ReadFile(g.output(0, ".json"))
	theirs, theirErr := os.ReadFile(g.output(1, ".json"))
	err = errors.Join(ourErr, theirErr)
	if err == nil && !bytes.Equal(ours, theirs) {
		err = errors.New("the two sourcemaps differ")
	}
	return figures, err
}
