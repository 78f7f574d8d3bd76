package workspace_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

var watchSeeds = flag.Int("watch.seeds", 5, "how many projects of each kind TestRandomSavesGiveWhatAFreshRunGives makes")

// A test is a few of these expressions, and its message is what they gave. # is a random digit,
// and @ a random module. Most leave something behind, or see what another left.
var (
	pureSteps = []string{
		"require(@).value", "require(@).value", "require(@).next()", "coroutine.wrap(require)(@).value", "(pcall(require, @))", "#",
		"require(G.lib.Loader)()", "#G.plugins:GetChildren()", "require(G.lib.Data).n",
	}
	sharingSteps = [][]string{
		{"require(@).bump()", "require(@).count()"},
		{"rawset(require(@).box, 'x', #).x", "require(@).box.x", "table.clear(require(@).box)", "set(require(@).box, 'x', #)"},
		{"require(@).value", "#require(G.lib.Registry)"},
		{"set(_G, 'x', #)", "_G.x", "set(shared, 'x', #)", "shared.x"},
		{"set(Instance.new('Folder'), 'Parent', workspace)", "workspace:FindFirstChild('Folder')", "game:FindFirstChild('Folder', true)"},
		{"G.lib:SetAttribute('x', #)", "G.lib:GetAttribute('x')"},
		{"G.lib:AddTag('t')", "#game:GetService('CollectionService'):GetTagged('t')"},
		{"task.wait(#)", "math.round(time())", "math.random(1000)", "type(task.delay(#, function() error('late') end))"},
		{"require(@).random:NextInteger(1, 1000)", "set(require(@).instance, 'Value', #)", "require(@).instance.Value", "require(@).ticket()"},
		{"game:GetService('DataStoreService'):GetDataStore('s'):IncrementAsync('k', #)"},
	}
	moduleExtras = []string{
		"", "", "", "", "", "", "table.insert(require(G.lib.Registry), #)", "M.value += require(@).value", "error('cannot load')", ")", "_G.x = #",
		"M.random = Random.new(#)", "M.instance = Instance.new('IntValue')", "M.ticket = coroutine.wrap(function() for n = 1, 99 do coroutine.yield(n) end end)",
		"task.spawn(function() error('at load') end)", "do return end",
	}
)

// randomProject writes files whose results depend on each other in many ways.
type randomProject struct {
	*watched
	random *rand.Rand
	kind   string
	steps  []string
	specs  []string
	saves  int
}

func (p *randomProject) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }

var hole = regexp.MustCompile(`@|#\W|#$`)

func (p *randomProject) fill(text string) string {
	return hole.ReplaceAllStringFunc(text, func(found string) string {
		if found == "@" {
			return "G.lib.M" + p.pick("1", "2", "3", "4")
		}
		return p.pick("1", "2", "3", "4", "5") + found[1:]
	})
}

func (p *randomProject) write(name, text string) {
	p.saves++
	p.save(name, fmt.Sprintf("local G = game:GetService('ReplicatedStorage').G -- %d\n%s\n", p.saves, p.fill(text)))
}

func (p *randomProject) writeModule(name string) {
	p.write("src/lib/"+name+".luau", `local M, count = { value = #, box = {} }, 0
function M.bump() count += 1 return count end
function M.count() return count end
function M.next() return require(@).value end
`+p.pick(moduleExtras...)+"\nreturn M")
}

func (p *randomProject) testBody() string {
	var seen []string
	for range 1 + p.random.IntN(2) {
		seen = append(seen, "tostring(("+p.pick(p.steps...)+" or nil))")
	}
	body := "local function set(t, k, v) t[k] = v end\nlocal seen = " + strings.Join(seen, " .. ' ' .. ") + "\n"
	return body + p.pick("error(seen)", "error(seen)", "assert(string.byte(seen, -1) % 2 == 0, seen)", "")
}

func (p *randomProject) writeSpec(file string) {
	if strings.HasPrefix(file, "src/jest/") {
		p.write(file, "local J = require(G.Parent.DevPackages.JestGlobals)\nJ.it('t', function()\n"+p.testBody()+"\nend)")
		return
	}
	test := "it('t', function()\n" + p.testBody() + "\nend)"
	switch p.random.IntN(16) {
	case 0, 1:
		test = "for row = 1, require(G.lib.Data).n do it('row ' .. row, function() assert(row < 2) end) end"
	case 2:
		test = "local add = if require(G.lib.Data).n == 2 then itFOCUS else it\nadd('t', function() end)"
	case 3:
		test = "local n = 0\nbeforeEach(function() n += 1 assert(n < #, n) end)\n" + test
	case 4:
		test = "require(@)\n" + test
	}
	p.write(file, "return function()\n"+test+"\nend")
}

func (p *randomProject) writeScenario(name string) {
	p.write("Scenarios/"+name+".luau", "return function(world)\nworld:Boot()\n"+p.pick("error(G:GetAttribute('sum'))", "error(require(@).value)", "")+"\nend")
}

func (p *randomProject) writeData() {
	p.saves++
	p.save("src/lib/Data.json", fmt.Sprintf(`{"n": %d, "save": %d}`, p.random.IntN(3), p.saves))
}

func newRandomProject(t *testing.T, kind string, seed int) (*randomProject, *workspace.Workspace) {
	files := map[string]string{"rbxls.toml": "signals = 'immediate'\n", "tests/Outside.spec.luau": "return function() end"}
	p := &randomProject{random: rand.New(rand.NewPCG(uint64(seed), uint64(len(kind)))), kind: kind}
	p.specs = []string{"src/a/A.spec.luau", "src/a/init.spec.luau", "src/b/B.spec.luau", "src/c/C.spec.luau", "src/d/D.spec.luau", "src/plugins/P.spec.luau"}
	p.steps = slices.Clone(pureSteps)
	for n := range 2 {
		steps := sharingSteps[(2*seed+n+len(kind))%len(sharingSteps)]
		p.steps = slices.Concat(p.steps, steps, steps, steps)
	}
	packages := ""
	switch kind {
	case "jest":
		maps.Copy(files, testenv.Jest(t))
		files["src/jest/jest.config.luau"] = "return {}"
		packages = `"DevPackages": {"$path": "DevPackages"},`
		p.specs = []string{"src/a/A.spec.luau", "src/jest/B.test.luau", "src/jest/C.test.luau", "src/jest/D.test.luau"}
	case "selected":
		files["src/a/Kept.spec.luau"] = "return function() it('t', function() end) end"
	case "in parallel":
		files["rbxls.toml"] += "jobs = 2"
	}
	files["default.project.json"] = `{"name": "G", "tree": {"$className": "DataModel", "ServerScriptService": {"$path": "server"},
		"ReplicatedStorage": {` + packages + `"G": {"$path": "src"}}}}`
	for _, folder := range []string{"a", "b", "c"} {
		files["src/"+folder+"/Unused.luau"] = "return 0"
	}
	files["server/Game.server.luau"] = "local G = game.ReplicatedStorage.G\nG:SetAttribute('sum', require(G.lib.Loader)())"
	w, ws := openWatched(t, files)
	p.watched = w

	p.write("src/lib/Registry.luau", "return {}")
	p.write("src/lib/Loader.luau", `return function()
	local sum = 0
	for _, module in G.plugins:GetChildren() do
		local ok, result = pcall(require, module)
		sum += if ok and type(result) == "number" then result else 100
	end
	return sum
end`)
	p.write("src/plugins/One.luau", "return #")
	p.writeData()
	for _, name := range []string{"M1", "M2", "M3", "M4"} {
		p.writeModule(name)
	}
	for _, file := range p.specs {
		p.writeSpec(file)
	}
	switch kind {
	case "a runner":
		p.write("server/Run.server.luau", p.pick("", "pcall(require, @)", "_G.x = 0")+"\nlocal results = require(G.TestEZ).TestBootstrap:run({ G.a, G.b, G.c, G.plugins, G.z })\n"+
			p.pick("", "assert(results.failureCount == 0)", "assert(results.successCount % 2 == 0, 'odd')"))
	case "scenarios":
		p.writeScenario("First")
		p.writeScenario("Second")
	}
	return p, ws
}

// saveSomething reports whether the file is a scenario.
func (p *randomProject) saveSomething() bool {
	at := p.random.IntN(len(p.specs))
	switch choice := p.random.IntN(20); {
	case choice < 9:
		p.writeSpec(p.specs[at])
	case choice < 14:
		p.writeModule("M" + p.pick("1", "2", "3", "4"))
	case choice < 16:
		p.writeData()
	case choice == 16:
		p.write("src/plugins/One.luau", "return #")
	case choice == 17:
		_ = os.Remove(filepath.Join(p.dir, p.specs[at])) // it may be gone already
	case choice == 18:
		renamed := "src/" + p.pick("a", "plugins") + fmt.Sprintf("/N%d.spec.luau", p.saves)
		if p.kind != "jest" && os.Rename(filepath.Join(p.dir, p.specs[at]), filepath.Join(p.dir, renamed)) == nil {
			p.specs[at] = renamed
		}
	case p.kind == "scenarios":
		p.writeScenario(p.pick("First", "Second", "Third"))
		return true
	}
	return false
}

// mark saves a test that names the step, so that a run with it has seen all earlier saves.
func (p *randomProject) mark(step int, isScenario bool) (text string) {
	text = fmt.Sprintf("step %d.", step)
	if isScenario {
		p.save("Scenarios/AMark.luau", fmt.Sprintf("return function() print(%q) end", text))
	} else {
		p.save("src/z/Mark.spec.luau", fmt.Sprintf("return function() it(%q, function() end) end", text))
	}
	return text
}

// shown is what a user is told by one run.
type shown struct {
	Status             event.Status
	Reason             string
	Failures, Warnings []string
	Cases              map[string][]string // by file

	rerun []string
	text  string
}

func (s *shown) add(e event.Event) {
	switch e := e.(type) {
	case event.Log:
		s.text += e.Message
		if e.Side == event.Edit {
			s.Warnings = append(s.Warnings, e.File+" "+e.Message)
			slices.Sort(s.Warnings)
		}
	case event.Case:
		s.text += e.Name
		line := fmt.Sprint(e.ID, " ", e.Status)
		if e.Error != nil {
			line += fmt.Sprintf(" %s:%d: %s", e.Error.File, e.Error.Line, e.Error.Message)
			s.Failures = append(s.Failures, line)
			slices.Sort(s.Failures)
		}
		s.Cases[e.File] = append(s.Cases[e.File], line)
	case event.SuiteEnd:
		s.Status, s.Reason = e.Status, e.Reason
	}
}

// followRuns sends each run that ends, with the cases of earlier runs for the files that it left out.
func followRuns(t *testing.T, ws *workspace.Workspace, request workspace.TestRequest) <-chan shown {
	runs, watch, ended := make(chan shown, 100), ws.Watch(), make(chan struct{})
	t.Cleanup(func() { <-ended; watch.Close() })
	go func() {
		defer close(ended)
		var known map[string][]string
		watch.TestContinuously(t.Context(), request, func(ctx context.Context, rerun *workspace.Rerun) {
			run := shown{Cases: map[string][]string{}, rerun: rerun.Files}
			end, _ := rerun.Test(ctx, run.add) // the error is its reason
			if end.Status == event.Crash && ctx.Err() != nil {
				return
			}
			if rerun.Files != nil {
				latest := run.Cases
				run.Cases = maps.Clone(known)
				for _, file := range rerun.Files {
					run.Cases[file] = latest[file]
				}
				maps.DeleteFunc(run.Cases, func(_ string, cases []string) bool { return cases == nil })
			}
			known = run.Cases
			runs <- run
		})
	}()
	return runs
}

func awaitMark(t *testing.T, runs <-chan shown, mark string) shown {
	for {
		select {
		case run := <-runs:
			if strings.Contains(run.text, mark) {
				return run
			}
		case <-time.After(time.Minute):
			t.Fatalf("no run came with %q", mark)
		}
	}
}

func TestRandomSavesGiveWhatAFreshRunGives(t *testing.T) {
	for kind, saves := range map[string]int{"specs": 30, "a runner": 20, "scenarios": 15, "in parallel": 10, "selected": 10, "jest": 4} {
		seeds := *watchSeeds
		if kind == "jest" {
			seeds = 1 + seeds/8
		}
		for seed := range seeds {
			t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) {
				t.Parallel()
				p, ws := newRandomProject(t, kind, seed)
				request := workspace.TestRequest{Settings: workspace.Settings{Timeout: time.Hour}}
				if kind == "selected" {
					request.Paths = []string{"src/a", "src/z"}
				}
				mark := p.mark(0, false)
				runs, partial := followRuns(t, ws, request), 0
				for step := 1; step <= saves; step++ {
					got := awaitMark(t, runs, mark)
					want := shown{Cases: map[string][]string{}}
					_, _ = ws.Test(t.Context(), request, want.add) // the error is its reason
					isPrivate := func(path cmp.Path) bool { return path.String() == "rerun" || path.String() == "text" }
					if diff := cmp.Diff(want, got, cmp.FilterPath(isPrivate, cmp.Ignore())); diff != "" {
						t.Fatalf("after %s the rerun of %v differs from a fresh run (-fresh +rerun):\n%s", mark, got.rerun, diff)
					}
					if got.rerun != nil {
						partial++
					}
					mark = p.mark(step, p.saveSomething())
				}
				t.Logf("%d of %d runs left tests out", partial, saves)
			})
		}
	}
}
