package profiler

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"

	"github.com/google/pprof/profile"

	"github.com/rbxls/rbxls/testing/event"
)

// mappingName stands where another profile has the name of its program.
const mappingName = "rbxls Luau"

// Wrote reports whether a file is a profile that Pprof made.
func Wrote(file io.Reader) bool {
	const largest = 256 << 20
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	p, err := profile.Parse(io.LimitReader(unzipped, largest))
	return err == nil && len(p.Mapping) == 1 && p.Mapping[0].File == mappingName
}

// Pprof returns the report in pprof's format.
func (r Report) Pprof() ([]byte, error) {
	w := &pprofWriter{Report: r, locations: map[*line]*profile.Location{}, functions: map[event.Function]*profile.Function{}}
	w.SampleType = []*profile.ValueType{{Type: "calls", Unit: "count"}, {Type: "statements", Unit: "count"}, {Type: "time", Unit: "nanoseconds"}}
	w.DefaultSampleType = "time"
	w.PeriodType = &profile.ValueType{Type: "time", Unit: "nanoseconds"}
	w.Period = 1
	// It says that the names are known, so that pprof looks for no program to read them from.
	w.Mapping = []*profile.Mapping{{ID: 1, File: mappingName, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}}

	for _, world := range r.worlds {
		for _, n := range world.all {
			if n.line != callersLeftOut {
				w.addSample(n)
			}
		}
	}
	var out bytes.Buffer
	err := w.Compact().Write(&out)
	return out.Bytes(), err
}

type pprofWriter struct {
	Report
	profile.Profile
	locations map[*line]*profile.Location
	functions map[event.Function]*profile.Function
}

func (w *pprofWriter) addSample(n *node) {
	sample := &profile.Sample{
		Value:    []int64{n.calls, n.statements, int64(n.selfTime())},
		Label:    map[string][]string{"side": {string(n.side.Role)}},
		Location: make([]*profile.Location, 0, n.depth),
	}
	if n.side.Player != "" {
		sample.Label["player"] = []string{n.side.Player}
	}
	for ; n.line != nil; n = n.parent {
		sample.Location = append(sample.Location, w.location(n.line))
	}
	w.Sample = append(w.Sample, sample)
}

func (w *pprofWriter) location(at *line) *profile.Location {
	if w.locations[at] == nil {
		function := w.inSource(*at.function)
		file, number := w.sources.Source(at.function.File, at.number)
		if file != function.File { // one of the two is code that a compiler added
			number = function.Line
		}
		w.locations[at] = &profile.Location{
			ID: uint64(len(w.Location) + 1), Mapping: w.Mapping[0],
			Line: []profile.Line{{Function: w.function(function), Line: int64(number)}},
		}
		w.Location = append(w.Location, w.locations[at])
	}
	return w.locations[at]
}

func (w *pprofWriter) function(f event.Function) *profile.Function {
	if w.functions[f] == nil {
		name, file := f.Name, cmp.Or(f.File, f.Script)
		if file != "" {
			name = fmt.Sprintf("%s %s:%d", name, file, f.Line) // pprof adds up the functions that share a name
		}
		w.functions[f] = &profile.Function{ID: uint64(len(w.Function) + 1), Name: name, Filename: file, StartLine: int64(f.Line)}
		w.Function = append(w.Function, w.functions[f])
	}
	return w.functions[f]
}
