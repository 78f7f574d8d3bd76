package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
)

var suiteSizes = [2]int{1000, 10_000}

const (
	testsPerSpec  = 10
	generatedTest = `	it("keeps item %[1]d", function()
		local folder = Instance.new("Folder")
		for index = 1, 5 do
			local item = Instance.new("IntValue")
			item.Name, item.Value, item.Parent = "Item" .. index, index * %[1]d, folder
		end
		expect(folder.Item3.Value).to.equal(3 * %[1]d)
		expect(next(Module)).to.be.a("string")
	end)
`
)

// growTests times a suite and one ten times its size. Each module has a spec.
func growTests(out io.Writer, rbxls, scratch string, runs int) error {
	var suites [2]*timedCommand
	for i, tests := range suiteSizes {
		g := game{filepath.Join(scratch, fmt.Sprint("tests", tests)), tests / testsPerSpec, moduleSize}
		if err := g.writeWithSpecs(); err != nil {
			return err
		}
		suites[i] = newTimedCommand(g.dir, rbxls, "test")
	}
	if err := runInTurns(runs, suites[:]...); err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "tests\ttime\tCPU\tpeak memory\t")
	for i, r := range suites {
		if r.passed() != strconv.Itoa(suiteSizes[i]) {
			return fmt.Errorf("%s tests passed, of %d", r.passed(), suiteSizes[i])
		}
		fmt.Fprintf(table, "%d\t%d ms\t%d ms\t%d MB\t\n", suiteSizes[i], r.wall.Milliseconds(), r.cpu.Milliseconds(), r.memory/1e6)
	}
	wall, cpu := suites[1].over(suites[0])
	fmt.Fprintf(table, "growth\t%.1f\t%.1f\t%.1f\t\n", wall, cpu, float64(suites[1].memory)/float64(suites[0].memory))
	return table.Flush()
}

func (g game) writeWithSpecs() error {
	if err := g.write(); err != nil {
		return err
	}
	for module := range g.modules {
		stem := strings.TrimSuffix(g.file(module), ".luau")
		spec := fmt.Appendf(nil, "return function()\n\tlocal Module = require(script.Parent.%s)\n", filepath.Base(stem))
		for test := range testsPerSpec {
			spec = fmt.Appendf(spec, generatedTest, module*testsPerSpec+test)
		}
		if err := os.WriteFile(stem+".spec.luau", append(spec, "end\n"...), 0o644); err != nil {
			return err
		}
	}
	return nil
}
