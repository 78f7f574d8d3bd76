package hunt

import (
	"maps"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/run"
)

// code is the scripts whose statements are counted: those that --coverage reports, and those in models and saved places.
type code struct {
	meter  *coverage.Meter
	chunks map[*tree.Instance]func() (*bytecode.Chunk, error)
}

func newCode(places []*tree.Instance, dependencies []string) *code {
	c := &code{meter: coverage.NewMeter(places, dependencies), chunks: map[*tree.Instance]func() (*bytecode.Chunk, error){}}
	for _, place := range places {
		place.Walk(func(path []*tree.Instance) bool {
			if script := path[len(path)-1]; script.IsScript() && (c.meter.Probe.Counts(script) || !run.IsLuauFile(script.Origin.File)) {
				c.chunks[script] = sync.OnceValues(func() (*bytecode.Chunk, error) { return luau.CompileCovering(script.Source()) })
			}
			return true
		})
	}
	return c
}

func (c *code) newProbe() *engine.Probe {
	return &engine.Probe{
		Counts:  func(script *tree.Instance) bool { return c.chunks[script] != nil },
		Compile: func(script *tree.Instance) (*bytecode.Chunk, error) { return c.chunks[script]() },
	}
}

// covered says which statements and branches of each script have run. It never changes, so runs may share one.
type covered map[*tree.Instance][]bool

// countNew counts those that a run has added.
func (c covered) countNew(usage engine.Usage) (count int) {
	for script, used := range usage {
		count += countNew(c[script], used.Counts)
	}
	return count
}

func countNew(known []bool, counts []int64) (count int) {
	for i, times := range counts {
		if times > 0 && (known == nil || !known[i]) {
			count++
		}
	}
	return count
}

func (c covered) with(usage engine.Usage) covered {
	next := covered{}
	maps.Copy(next, c)
	for script, used := range usage {
		if countNew(c[script], used.Counts) == 0 {
			continue
		}
		next[script] = make([]bool, len(used.Counts))
		copy(next[script], c[script])
		for i, times := range used.Counts {
			next[script][i] = next[script][i] || times > 0
		}
	}
	return next
}

// totals is how often each statement of the user's files ran in a whole hunt.
type totals struct {
	counts   engine.Usage
	linesRun map[sourceLine]bool
}

type sourceLine struct {
	file string
	line int32
}

func (t *totals) add(c *code, usage engine.Usage) {
	for script, used := range usage {
		if used.Counts == nil || !c.meter.Probe.Counts(script) {
			continue
		}
		if t.counts[script] == nil {
			t.counts[script] = &engine.ScriptUsage{Counts: slices.Repeat([]int64{0}, len(used.Counts))}
		}
		chunk, _ := c.chunks[script]() // it has run, so it compiles
		total := t.counts[script].Counts
		for i, times := range used.Counts {
			if times > 0 && total[i] == 0 && chunk.Counters[i].Kind == bytecode.Statement {
				t.linesRun[sourceLine{script.Origin.File, chunk.Counted[i]}] = true
			}
			total[i] += times
		}
	}
}
