// Package coverage tells how often each line of the user's code ran in the simulator.
//
// A line counts when a statement begins on it. Where several do, its count is
// that of the one that ran most.
package coverage

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Report lists files by name.
type Report []File

// File is the lines of one file that hold a statement, in order.
type File struct {
	File  string `json:"file"`
	Lines []Line `json:"lines"`
}

// Line is how often one line ran.
type Line struct {
	Line  int   `json:"line"`
	Count int64 `json:"count"`
}

// Meter measures one run.
type Meter struct {
	Probe   engine.Probe
	sources map[string]string // of the files that count
}

// NewMeter counts all the Luau files of some places but packages, specs and the scripts that start them.
func NewMeter(places []*tree.Instance, dependencies []string) *Meter {
	m := &Meter{sources: map[string]string{}}
	for _, place := range places {
		place.Walk(func(at []*tree.Instance) bool {
			if script := at[len(at)-1]; script.IsScript() && isSubject(script, dependencies) {
				m.sources[script.Origin.File] = script.Source()
			}
			return true
		})
	}
	m.Probe.Counts = func(script *tree.Instance) bool {
		source, counts := m.sources[script.Origin.File]
		return counts && source == script.Source()
	}
	return m
}

// MeterFor counts each place of a run's game, and the scenarios' helpers.
func MeterFor(options run.Options) (*Meter, error) {
	lib := &tree.Instance{}
	places := []*tree.Instance{options.Place, lib}
	for _, place := range options.Engine.Places {
		root, err := place.Load()
		if err != nil {
			return nil, err
		}
		places = append(places, root)
	}
	helpers, err := options.Helpers()
	for _, helper := range helpers {
		if scenario.IsHelper(helper.File) && !strings.HasSuffix(helper.File, ".d.luau") {
			lib.Children = append(lib.Children, helper.Module())
		}
	}
	return NewMeter(places, options.Dependencies), err
}

func isSubject(script *tree.Instance, dependencies []string) bool {
	file := script.Origin.File
	source := script.Source()
	if !run.IsLuauFile(file) || locate.IsDependency(file, dependencies) || script.Name == "jest.config" ||
		run.IsSpecFile(file) || discover.UsesJest(source) {
		return false
	}
	if !strings.Contains(source, "TestBootstrap") && !strings.Contains(source, "runCLI") {
		return true
	}
	parsed := syntax.Parse(source)
	_, calls := discover.Runner(parsed)
	return calls+discover.JestCalls(parsed) == 0
}

// Report is for when the run has ended. A file that does not compile is left out.
func (m *Meter) Report() Report {
	totals := map[string][]int64{} // by file and statement
	for _, world := range m.Probe.Worlds() {
		for script, used := range world {
			file := script.Origin.File
			if totals[file] == nil && used.Counts != nil {
				totals[file] = make([]int64, len(used.Counts))
			}
			for i, count := range used.Counts {
				totals[file][i] += count
			}
		}
	}
	report := Report{}
	for _, file := range slices.Sorted(maps.Keys(m.sources)) {
		if chunk, err := luau.CompileCounting(m.sources[file]); err == nil && len(chunk.Counted) > 0 {
			report = append(report, File{file, byLine(chunk.Counted, totals[file])})
		}
	}
	return report
}

// byLine takes nil counts for a file that never ran.
func byLine(statements []int32, counts []int64) []Line {
	if counts == nil {
		counts = make([]int64, len(statements))
	}
	most := map[int32]int64{}
	for i, line := range statements {
		most[line] = max(most[line], counts[i])
	}
	var lines []Line
	for _, line := range slices.Sorted(maps.Keys(most)) {
		lines = append(lines, Line{int(line), most[line]})
	}
	return lines
}

// Covered returns how many of the file's lines ran.
func (f File) Covered() (covered int) {
	for _, line := range f.Lines {
		if line.Count > 0 {
			covered++
		}
	}
	return covered
}

// String sums the report up.
func (r Report) String() string {
	covered, all := 0, 0
	for _, file := range r {
		covered, all = covered+file.Covered(), all+len(file.Lines)
	}
	if all == 0 {
		return "no lines to cover"
	}
	// Rounded down, so that only full coverage reads 100%.
	return fmt.Sprintf("%.1f%% of lines covered (%d of %d)", float64(covered*1000/all)/10, covered, all)
}

// LCOV returns the report as an lcov tracefile.
func (r Report) LCOV() []byte {
	var out bytes.Buffer
	for _, file := range r {
		if strings.ContainsAny(file.File, "\r\n") {
			continue // the format has no way to write this name
		}
		fmt.Fprintf(&out, "TN:\nSF:%s\n", file.File)
		for _, line := range file.Lines {
			fmt.Fprintf(&out, "DA:%d,%d\n", line.Line, line.Count)
		}
		fmt.Fprintf(&out, "LF:%d\nLH:%d\nend_of_record\n", len(file.Lines), file.Covered())
	}
	return out.Bytes()
}
