package profiler

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// rig is a server whose clock moves only when a script calls work(ms), or the test calls work.
type rig struct {
	*Profiler
	world   *engine.World
	pending time.Duration
}

func (r *rig) work(ms float64) { r.pending += time.Duration(ms * float64(time.Millisecond)) }

func start(t *testing.T, source string) *rig {
	t.Helper()
	r := &rig{}
	r.Profiler = &Profiler{newClock: func() clock {
		return clock{lap: func() (took time.Duration) {
			took, r.pending = r.pending, 0
			return took
		}}
	}}
	r.world = sim.NewWorld(engine.Options{Opened: func(w *engine.World) { r.Attach(w) }, Log: func(engine.Log) { r.work(1000) }})
	context := sim.OpenSide(r.world, engine.Server, &tree.Instance{Class: "DataModel"}).NewContext(nil)
	context.SetGlobal("work", r.world.VM.NewFunction("work", func(t *vm.Thread) vm.Result {
		r.work(t.CheckNumber(1))
		return t.Return(t.Arg(2))
	}))
	context.SetGlobal("collect", r.world.VM.NewFunction("collect", func(t *vm.Thread) vm.Result {
		r.world.VM.Collect()
		return t.Return()
	}))
	r.world.VM.AddRoot(slowRoot{r})
	body, err := context.LoadFile(source, "a.luau")
	if err != nil {
		t.Fatal(err)
	}
	context.Spawn(body)
	return r
}

// slowRoot makes each collection take a second.
type slowRoot struct{ *rig }

func (r slowRoot) Trace(*vm.Marker) { r.work(1000) }

// play runs frames, each after a second of the simulator's own work.
func (r *rig) play(frames int) {
	for range frames {
		r.work(1000)
		r.world.Step(engine.Frame)
	}
}

func parse(t *testing.T, report Report) *profile.Profile {
	t.Helper()
	file, err := report.Pprof()
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := profile.ParseData(file)
	if err != nil || !Wrote(bytes.NewReader(file)) {
		t.Fatal(err)
	}
	return parsed
}

// stacks returns the whole milliseconds of each stack of lines, innermost first.
func stacks(p *profile.Profile) string {
	times := map[string]int64{}
	for _, sample := range p.Sample {
		var lines []string
		for _, location := range sample.Location {
			lines = append(lines, fmt.Sprint(location.Line[0].Line))
		}
		if ms := time.Duration(sample.Value[2]).Milliseconds(); ms > 0 {
			times[strings.Join(lines, "<")] += ms
		}
	}
	var rows []string
	for _, stack := range slices.Sorted(maps.Keys(times)) {
		rows = append(rows, fmt.Sprint(stack, "=", times[stack]))
	}
	return strings.Join(rows, " ")
}

func TestTimeLandsOnTheLineThatTookIt(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"after a call returns":     {"local function f()\nreturn work(1)\nend\nwork(2, f())", "2<4=1 4=2"},
		"in the test of a loop":    {"local n = 0\nwhile work(1, n < 2) do\nn += 1\nend\nrepeat\nn -= 1\nuntil work(5, n == 0)", "2=3 7=10"},
		"across a wait":            {"work(1)\nwork(2, task.wait())\nlocal idle = task.wait()", "1=1 2=2"},
		"around another thread":    {"work(4, task.spawn(function()\nwork(1)\ntask.wait()\nwork(2)\nend))", "1=4 2=1 4=2"},
		"around a coroutine":       {"local f = coroutine.wrap(function()\ncoroutine.yield()\nwork(1)\nend)\nwork(2, f())\nf()", "3=1 5=2"},
		"in a native's callback":   {"table.sort({2, 1}, function(a, b)\nreturn work(1, a < b)\nend)", "2<1=1"},
		"after a caught error":     {"local function bad() error('x') end\nlocal function good() work(1) end\npcall(bad)\ngood()", "2<4=1"},
		"not the console's":        {"print('x')\nwork(1)", "2=1"},
		"not the collector's":      {"collect()\nwork(1)", "2=1"},
		"not after a thread's end": {"task.delay(0, function()\nwork(1)\nerror('x')\nend)", "2=1"},
	} {
		r := start(t, c.source)
		r.play(3)
		if got := stacks(parse(t, r.Report(nil))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestEveryFunctionThatRanAppears(t *testing.T) {
	r := start(t, "local M = {}\nfunction M:empty() end\nfunction M.never() end\nM:empty() M:empty()\npcall(function() end)")
	calls := map[string]int64{}
	for _, sample := range parse(t, r.Report(nil)).Sample {
		if sample.Value[2] > 0 && sample.Label["side"][0] == "server" {
			calls[sample.Location[0].Line[0].Function.Name] += sample.Value[0]
		}
	}
	if got := fmt.Sprint(calls); got != "map[M:empty a.luau:2:2 function a.luau:5:1 top level a.luau:1:1]" {
		t.Error(got)
	}
}

func TestTheSummaryHasFunctionsAndFrames(t *testing.T) {
	r := start(t, `local function hitch(n) work(10) if n > 1 then hitch(n - 1) end end
work(50)
for frame = 1, 60 do task.wait() work(0.1) if frame == 30 then hitch(3) end end`)
	r.play(60)
	summary := r.Report(compiled.NewMap([]compiled.File{{Source: "a.ts", Output: "a.luau", Lines: []int{11, 12, 13}}})).Summary()
	hitch := event.Function{Name: "hitch", File: "a.ts", Line: 11}
	if got := summary.Functions[1]; got != (event.FunctionCost{Function: hitch, Side: event.Server, Calls: 3, SelfMS: 30, TotalMS: 30}) {
		t.Errorf("got %+v", got)
	}
	if got := summary.Functions[0]; got.SelfMS != 56 || got.TotalMS != 86 || summary.LuauMS != 86 || summary.GameSeconds != 1 {
		t.Errorf("got %+v", summary)
	}
	if got := summary.WorstFrame; got.LuauMS != 50 || got.Time != 0 || !got.ScriptsStarted {
		t.Errorf("got %+v", got)
	}
	if got := summary.WorstLaterFrame; got.LuauMS != 30.1 || got.Time != 0.5 || got.Costliest != hitch {
		t.Errorf("got %+v", got)
	}
}

func TestDeepRecursionKeepsItsTimeInAFewStacks(t *testing.T) {
	r := start(t, "local function down(n)\nwork(1)\nif n > 1 then down(n - 1) end\nend\ndown(5000)")
	report := r.Report(nil)
	if got := report.Summary().Functions[0]; got.Calls != 5000 || got.SelfMS != 5000 || len(parse(t, report).Sample) > 4*maxDepth {
		t.Errorf("got %+v in %d stacks", got, len(parse(t, report).Sample))
	}
}

func TestCodeThatIsQuickerThanTheClockStillCounts(t *testing.T) {
	r := start(t, "task.wait()\nfor i = 1, 1000 do\nlocal square = i * i\nend")
	r.worlds[0].clock.costs = costs{overhead: time.Second, least: time.Millisecond}
	r.play(1)
	if got := stacks(parse(t, r.Report(nil))); !strings.Contains(got, "3=1000") {
		t.Error(got)
	}
}
