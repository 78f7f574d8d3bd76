package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

// A game that does nothing but run statements is the worst case for a debugger.
const (
	arithmeticProject  = `{"name": "Sums", "tree": {"$className": "DataModel"}}`
	arithmeticScenario = `return function(world)
	local sum = 0
	for n = 1, 5e6 do
		sum += n % 7
	end
	assert(sum > 0)
end
`
)

// measureDebugger runs scenarios in this process: plainly, under the debugger, and again for one step back from their last statement.
func measureDebugger(out io.Writer, _, scratch string, runs int) error {
	shop, err := exampleDir("shop")
	if err != nil {
		return err
	}
	err = errors.Join(
		os.Mkdir(filepath.Join(scratch, "Scenarios"), 0o777),
		os.WriteFile(filepath.Join(scratch, "default.project.json"), []byte(arithmeticProject), 0o666),
		os.WriteFile(filepath.Join(scratch, "Scenarios", "Arithmetic.luau"), []byte(arithmeticScenario), 0o666),
	)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "scenario\tplain\tdebugged, to plain\tstep back, to plain\t")
	for _, row := range [][2]string{{shop, "Shopping"}, {shop, "Swordplay"}, {shop, "Saving"}, {scratch, "Arithmetic"}} {
		var plain, debugged, back []time.Duration
		for range 3 * runs {
			took, err := timeDebugging(row[0], row[1])
			if err != nil {
				return fmt.Errorf("%s: %w", row[1], err)
			}
			plain = append(plain, took[0])
			debugged = append(debugged, took[1])
			back = append(back, took[2])
		}
		least := slices.Min(plain).Seconds()
		fmt.Fprintf(table, "%s\t%.1f ms\t%.2f\t%.2f\t\n", row[1], least*1000, slices.Min(debugged).Seconds()/least, slices.Min(back).Seconds()/least)
	}
	return table.Flush()
}

func timeDebugging(dir, name string) (took [3]time.Duration, _ error) {
	ws, err := workspace.Open(workspace.Options{Project: dir})
	if err != nil {
		return took, err
	}
	replay, err := ws.Replayable(workspace.ReplayRequest{Scenario: name})
	if err != nil {
		return took, err
	}
	began := time.Now()
	if err := replay(context.Background(), nil, func(event.Event) {}); err != nil {
		return took, err
	}
	took[0] = time.Since(began)

	whole := debugger.New(context.Background(), debugger.Program(replay), func(debugger.Output) {})
	defer whole.Close()
	began = time.Now()
	whole.Move(debugger.Continue)
	took[1] = time.Since(began)

	file := "Scenarios/" + name + ".luau"
	source, err := workspace.ReadScript(ws.Abs(file))
	if err != nil {
		return took, err
	}
	stepped := debugger.New(context.Background(), debugger.Program(replay), func(debugger.Output) {})
	defer stepped.Close()
	lastLine := strings.Count(source[:strings.LastIndex(source, "\n\tassert(")], "\n") + 2
	stepped.SetBreakpoints(file, debugger.Place(source, []debugger.Breakpoint{{Line: lastLine}}))
	if stop := stepped.Move(debugger.Continue); stop.Reason != debugger.AtBreakpoint {
		return took, errors.New("its last assert was not reached")
	}
	began = time.Now()
	stepped.Move(debugger.StepBack)
	took[2] = time.Since(began)
	return took, nil
}
