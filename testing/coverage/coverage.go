// Package coverage tells how often each line, function and branch of the user's code ran in the simulator.
package coverage

import (
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/jestsnap"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// Meter measures one run.
type Meter struct {
	Probe engine.Probe
	// Compiled, unless nil, puts the report on the lines that the Luau was compiled from.
	Compiled *compiled.Map
	sources  map[string]string // of the files that count
}

// NewMeter counts all the Luau files of some places but packages, specs, their snapshots and the scripts that start them.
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
	m.Probe.Compile = func(script *tree.Instance) (*bytecode.Chunk, error) { return luau.CompileCovering(script.Source()) }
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
	meter := NewMeter(places, options.Dependencies)
	meter.Compiled = options.Compiled
	return meter, err
}

func isSubject(script *tree.Instance, dependencies []string) bool {
	file := script.Origin.File
	source := script.Source()
	if !run.IsLuauFile(file) || locate.IsDependency(file, dependencies) || script.Name == "jest.config" ||
		run.IsSpecFile(file) || strings.HasSuffix(script.Name, jestsnap.Suffix) || discover.UsesJest(source) {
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
	totals := map[string][]int64{} // by file and counter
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
		chunk, err := luau.CompileCovering(m.sources[file])
		if err != nil {
			continue
		}
		if measured := newFile(file, m.sources[file], chunk, totals[file], m.Compiled); len(measured.Lines) > 0 {
			report = append(report, measured)
		}
	}
	return report
}
