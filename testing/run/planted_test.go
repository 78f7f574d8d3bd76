package run_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// generated is a project whose tests all pass, until a fault is planted in it.
type generated struct {
	random *rand.Rand
	kind   string // "testez", "runner", "jest" or "scenario"
	// bodies has the code of each test, by file.
	bodies map[string][]string
	// declare has the function that declares a file's first test, where that is not `it`.
	declare map[string]string
	extra   map[string]string
}

var (
	projectKinds = []string{"testez", "runner", "jest", "scenario"}
	harmless     = []string{
		"", "task.wait(0.2)", "task.delay(0.1, function() end)", "pcall(error, 'caught')", "task.defer(print, 'later')",
		"task.spawn(function() task.wait(0.05) end)", "Instance.new('BindableEvent'):Fire()",
	}
	// Each is the code of a test.
	faultyCode = map[string][]string{
		"failing case": {"error('planted')", "local _ = (nil).planted", "task.wait(2) assert(false)", "task.spawn(function() error('planted') end)"},
		"late error": {
			"task.delay(0.1, function() error('planted') end)", "task.defer(function() task.wait(0.5) error('planted') end)",
			"task.spawn(function() game:GetService('DataStoreService'):GetDataStore('s'):GetAsync('k') error('planted') end)",
		},
		"stuck wait": {"workspace:WaitForChild('Planted')", "Instance.new('BindableEvent').Event:Wait()", "coroutine.yield()"},
	}
	faults = []string{"failing case", "late error", "stuck wait", "out of reach", "focus"}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func generate(random *rand.Rand, kind string) *generated {
	g := &generated{random: random, kind: kind, bodies: map[string][]string{}, declare: map[string]string{}, extra: map[string]string{}}
	for i := range 2 + random.IntN(3) {
		file, count := fmt.Sprintf("src/tests/%s%d.spec.luau", pick(random, []string{"", "shop/", "z/deep/"}), i), 1+random.IntN(3)
		if kind == "scenario" {
			file, count = fmt.Sprintf("Scenarios/%s%d.%s", pick(random, []string{"", "Buy", "Shop/"}), i, pick(random, []string{"lua", "luau"})), 1
		}
		for range count {
			g.bodies[file] = append(g.bodies[file], pick(random, harmless))
		}
	}
	return g
}

func (g *generated) files() []string { return slices.Sorted(maps.Keys(g.bodies)) }

const runTests = "require(game.ReplicatedStorage.TestEZ).TestBootstrap:run({ game.ReplicatedStorage.Lib.%s })\n"

// plant returns the file that has the fault.
func (g *generated) plant(fault string) string {
	file := pick(g.random, g.files())
	switch {
	case fault == "out of reach":
		file = map[string]string{
			"testez": "tests/Planted.spec.luau", "runner": "src/Planted.spec.luau", "jest": "src/Planted.spec.luau", "scenario": "Scenarios/_Planted.luau",
		}[g.kind]
		g.bodies[file] = []string{"error('planted')"}
	case fault == "focus" && g.kind == "jest":
		g.declare[file] = "it.only"
	case fault == "focus":
		g.declare[file] = pick(g.random, []string{"itFOCUS", "fit", "describeFOCUS"})
	case fault == "stuck wait" && g.kind == "runner" && g.random.IntN(2) == 0:
		g.extra["runner"] = pick(g.random, faultyCode[fault]) + "\n" + fmt.Sprintf(runTests, "tests")
	default:
		g.bodies[file][g.random.IntN(len(g.bodies[file]))] = pick(g.random, faultyCode[fault])
	}
	return file
}

func (g *generated) open(t *testing.T) *workspace.Workspace {
	archive := &txtar.Archive{}
	add := func(name, text string) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
	}
	tree := `"ReplicatedStorage": {"Lib": {"$path": "src"}}, "ServerScriptService": {"$path": "server"}`
	add("server/Main.server.luau", "local _ = 1")
	add("src/Module.luau", "return {}")
	switch g.kind {
	case "runner":
		add("server/Tests.server.luau", fmt.Sprintf(runTests, "tests")+g.extra["runner"])
	case "jest":
		tree = strings.Replace(tree, `"Lib"`, `"DevPackages": {"$path": "DevPackages"}, "Lib"`, 1)
		add("wally.toml", "")
		add("src/tests/jest.config.luau", "return {}")
	}
	add("default.project.json", `{"name": "Game", "tree": {"$className": "DataModel", `+tree+`}}`)

	for file, bodies := range g.bodies {
		var tests strings.Builder
		for i, body := range bodies {
			declare := "it"
			if i == 0 && g.declare[file] != "" {
				declare = g.declare[file]
			}
			if declare == "describeFOCUS" {
				body = ""
			}
			fmt.Fprintf(&tests, "%s('test %d', function()\n%s\nend)\n", declare, i, body)
		}
		switch g.kind {
		case "scenario":
			add(file, "return function(world)\nworld:Boot()\n"+bodies[0]+"\nend")
		case "jest":
			add(file, "local it = require(game.ReplicatedStorage.DevPackages.JestGlobals).it\n"+tests.String())
		default:
			add(file, "return function()\n"+tests.String()+"end")
		}
	}
	return extract(t, archive)
}

// waysToRun returns the requests of each way to run all tests. A way passes when all of its requests do.
func waysToRun(random *rand.Rand, files []string) map[string][]workspace.TestRequest {
	ways := map[string][]workspace.TestRequest{
		"plain":        {{}},
		"by name":      {{Paths: files}},
		"with jobs":    {{Settings: workspace.Settings{Jobs: 2 + random.IntN(3)}}},
		"deferred":     {{Settings: workspace.Settings{Signals: "deferred", Seed: new(random.Int64())}}},
		"named shards": nil,
	}
	count := 2 + random.IntN(2)
	for i := range count {
		shard := run.Shard{Index: i + 1, Count: count}
		ways["in shards"] = append(ways["in shards"], workspace.TestRequest{Shard: shard})
		ways["named shards"] = append(ways["named shards"], workspace.TestRequest{Shard: shard, Paths: files})
	}
	return ways
}

// try reports whether every request passed, and whether any named the file in a warning.
func try(t *testing.T, w *workspace.Workspace, requests []workspace.TestRequest, file string) (passed, warned bool) {
	passed = true
	for _, request := range requests {
		request.InCI, request.Timeout = new(true), time.Minute
		end, err := w.Test(t.Context(), request, func(e event.Event) {
			if log, isLog := e.(event.Log); isLog && log.From == event.FromRbxls && log.File == file {
				warned = true
			}
		})
		if end.Status != event.Pass && end.Status != event.Fail {
			t.Fatalf("the run did not finish: %v", err)
		}
		passed = passed && end.Status == event.Pass
	}
	return passed, warned
}

func TestNoWayOfRunningPassesAPlantedFault(t *testing.T) {
	for k, kind := range projectKinds {
		for f, fault := range faults {
			if kind == "scenario" && fault == "focus" {
				continue // a scenario has none
			}
			seeds := 6
			if kind == "jest" {
				seeds = 1 // each of its worlds takes a good part of a second
			}
			for seed := range seeds {
				t.Run(fmt.Sprint(kind, " ", fault, " ", seed), func(t *testing.T) {
					t.Parallel()
					checkPlantedFault(t, rand.New(rand.NewPCG(uint64(seed), uint64(k*len(faults)+f))), kind, fault)
				})
			}
		}
	}
}

func checkPlantedFault(t *testing.T, random *rand.Rand, kind, fault string) {
	g := generate(random, kind)
	sound, soundWays := g.open(t), waysToRun(random, g.files())
	control := pick(random, slices.Sorted(maps.Keys(soundWays)))
	if passed, _ := try(t, sound, soundWays[control], ""); !passed {
		t.Fatalf("%s: it fails with no fault planted: %v", control, g.bodies)
	}

	file := g.plant(fault)
	w := g.open(t)
	for way, requests := range waysToRun(random, g.files()) {
		passed, warned := try(t, w, requests, file)
		// A file that nobody asked for by name is not among the selected tests, and is only warned of.
		isOnlyWarnedOf := fault == "out of reach" && requests[0].Paths == nil
		if isOnlyWarnedOf && !warned {
			t.Errorf("%s: nothing names %s", way, file)
		} else if !isOnlyWarnedOf && passed {
			t.Errorf("%s: it passes: %v %v %v", way, g.bodies, g.declare, g.extra)
		}
	}
}

func TestMoreJobsThanCoresCauseNoTimeout(t *testing.T) {
	archive := &txtar.Archive{}
	for i := range 24 {
		spec := `return function() it("counts", function() local n = 0 for i = 1, 5e6 do n += i % 7 end end) end`
		archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprintf("src/%d.spec.luau", i), Data: []byte(spec)})
	}
	w := extract(t, archive)
	// The limit follows from this machine's speed: it is far more than one test takes, and less than all do.
	var longest float64
	if _, err := w.Test(t.Context(), workspace.TestRequest{Paths: []string{"src/0.spec.luau"}, Settings: workspace.Settings{Timeout: time.Hour}}, func(e event.Event) {
		if result, isCase := e.(event.Case); isCase {
			longest = result.DurationMS
		}
	}); err != nil {
		t.Fatal(err)
	}
	settings := workspace.Settings{Jobs: 24, Timeout: time.Duration(8 * longest * float64(time.Millisecond))}
	if end, err := w.Test(t.Context(), workspace.TestRequest{Settings: settings}, func(event.Event) {}); err != nil || end.Passed != 24 {
		t.Errorf("%+v, %v", end, err)
	}
}
