package workspace_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
)

const watchedProject = `{"name": "G", "tree": {"$className": "DataModel", "ServerScriptService": {"G": {"$path": "src"}}}}`

func specWith(body string) string {
	return "return function()\nlocal G = game.ServerScriptService.G\nit('t', function()\n" + body + "\nend)\nend"
}

// watched is a project under continuous testing. Each run that ends by itself arrives as one text.
type watched struct {
	t       *testing.T
	dir     string
	runs    chan string
	printed chan string
}

func openWatched(t *testing.T, files map[string]string) (*watched, *workspace.Workspace) {
	w := &watched{t, t.TempDir(), make(chan string, 100), make(chan string, 100)}
	w.save("default.project.json", watchedProject)
	for name, text := range files {
		w.save(name, text)
	}
	ws, err := workspace.Open(workspace.Options{Dir: w.dir})
	if err != nil {
		t.Fatal(err)
	}
	return w, ws
}

func watchTests(t *testing.T, request workspace.TestRequest, files map[string]string) *watched {
	w, ws := openWatched(t, files)
	watch, ended := ws.Watch(), make(chan struct{})
	t.Cleanup(func() { <-ended; watch.Close() })
	request.Timeout = time.Hour
	go func() {
		defer close(ended)
		watch.TestContinuously(t.Context(), request, w.carryOut)
	}()
	return w
}

func (w *watched) carryOut(ctx context.Context, rerun *workspace.Rerun) {
	var cases []string
	_, err := rerun.Test(ctx, func(e event.Event) {
		switch e := e.(type) {
		case event.Log:
			w.printed <- e.Message
		case event.Case:
			text := strings.TrimSuffix(filepath.Base(e.File), ".spec.luau")
			if e.Error != nil {
				text += fmt.Sprintf("!%s:%d", e.Error.File, e.Error.Line)
			} else if e.Status == event.Skip {
				text += "~"
			}
			cases = append(cases, text)
		}
	})
	slices.Sort(cases)
	if err != nil {
		cases = []string{"error"}
	}
	if ctx.Err() == nil {
		w.runs <- strings.Join(cases, " ")
	}
}

func (w *watched) save(name, text string) {
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.t.Fatal(err)
	}
	if err := atomicfile.Write(path, []byte(text), 0o666); err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) expect(want string) {
	w.t.Helper()
	select {
	case got := <-w.runs:
		if got != want {
			w.t.Fatalf("the run was %q, want %q", got, want)
		}
	case <-time.After(time.Minute):
		w.t.Fatalf("no run of %q came", want)
	}
}

func TestASaveRerunsWhatRequiredIt(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{}, map[string]string{
		"src/lib/Deep.luau": "return 1", "src/lib/Middle.luau": "return require('./Deep')",
		"src/far/away/Lazy.luau": "return 1", "src/Unused.luau": "return 1", "src/Data.json": "1",
		"src/a/A.spec.luau": specWith("require(G.lib.Middle)"),
		"src/b/B.spec.luau": specWith("require(G.lib.Middle) pcall(require, G.Data)"),
		"src/c/C.spec.luau": specWith("require(G:FindFirstChild('La' .. 'zy', true))"),
	})
	w.expect("A B C")
	w.save("src/lib/Deep.luau", "return 2")
	w.expect("A B") // B found it already loaded
	w.save("src/Unused.luau", "return 2")
	w.save("src/far/away/Lazy.luau", "return 2")
	w.expect("C")
	w.save("src/Data.json", "2")
	w.expect("B")

	// What a spec requires now replaces what it did, and may lie where the run had not looked.
	w.save("src/far/away/Lazy.luau", "return function()\nerror('x') end")
	w.expect("C")
	w.save("src/a/A.spec.luau", specWith("require(G.far.away.Lazy)()"))
	w.expect("A!src/far/away/Lazy.luau:2")
	w.save("src/lib/Deep.luau", "return (")
	w.expect("A!src/far/away/Lazy.luau:2 B!src/lib/Deep.luau:1") // A still fails
	w.save("src/lib/Deep.luau", "return 3")
	w.expect("A!src/far/away/Lazy.luau:2 B")
	w.save("src/far/away/Lazy.luau", "return function() end")
	w.expect("A C")

	w.save("src/b/D.spec.luau", specWith("expect(#G.far:Clone():GetDescendants()).to.equal(2)"))
	w.expect("A B C D")
	w.save("src/New.luau", "return 1")
	w.expect("A B C D")
	w.save("rbxls.toml", "seed = 2")
	w.expect("A B C D")
	w.save("default.project.json", "{")
	w.expect("error")
	w.save("default.project.json", watchedProject)
	w.expect("A B C D")
}

func TestRerunsOfHooksFocusAndRunners(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{}, map[string]string{
		"src/Hook.luau":        "return 1",
		"src/a/init.spec.luau": "return function() beforeEach(function() require(game.ServerScriptService.G.Hook) end) it('own', function() end) end",
		"src/a/A.spec.luau":    specWith(""), "src/B.spec.luau": specWith(""),
	})
	w.expect("A B init")
	w.save("src/Hook.luau", "return 2")
	w.expect("A init")
	w.save("src/B.spec.luau", "return function() itFOCUS('t', function() end) end")
	w.expect("A~ B init~")
	w.save("src/B.spec.luau", specWith(""))
	w.expect("A B init")

	w = watchTests(t, workspace.TestRequest{}, map[string]string{
		"src/Run.server.luau": "require(script.Parent.SetUp)\nrequire(script.Parent.TestEZ).TestBootstrap:run({script.Parent})",
		"src/SetUp.luau":      "return 1", "src/M.luau": "return 1",
		"src/a/A.spec.luau": specWith("require(G.M) require(G.SetUp)"), "src/b/B.spec.luau": specWith(""),
	})
	w.expect("A B")
	w.save("src/M.luau", "return 2")
	w.expect("A")
	w.save("src/SetUp.luau", "return 2")
	w.expect("A B")
}

func TestSavesThatReachATestIndirectly(t *testing.T) {
	type save struct{ file, text, want string }
	for name, test := range map[string]struct {
		files map[string]string
		first string
		saves []save
	}{
		"a game's loader also requires a spec": {
			map[string]string{
				"src/Load.server.luau": "for _, module in script.Parent.all:GetChildren() do require(module) end",
				"src/all/M.luau":       "return 1", "src/all/A.spec.luau": specWith(""),
				"Scenarios/S.luau": "return function(world) world:Boot() end",
			},
			"A Other S.luau",
			[]save{{"src/all/M.luau", "error('x')", "S.luau!src/all/M.luau:1"}},
		},
		"a table-driven spec has no rows": {
			map[string]string{
				"src/Rows.json":   "[]",
				"src/A.spec.luau": "return function() for _, row in require(script.Parent.Rows) do\nit(row, function() error(row) end) end end",
			},
			"Other",
			[]save{{"src/Rows.json", `["x"]`, "A!src/A.spec.luau:2 Other"}},
		},
		"a module registers itself in another": {
			map[string]string{
				"src/Registry.luau": "return {}", "src/Sword.luau": "require('./Registry').damage = 1 return 1",
				"src/A.spec.luau": specWith("require(G.Sword)"), "src/B.spec.luau": specWith("assert(require(G.Registry).damage == 1)"),
			},
			"A B Other",
			[]save{
				{"src/B.spec.luau", specWith("assert(require(G.Registry).damage < 2)"), "A B"},
				{"src/Sword.luau", "require('./Registry').damage = 2 return 1", "A B!src/B.spec.luau:4"},
			},
		},
		"require has a thread to itself": {
			map[string]string{
				"src/M.luau":      "return 1",
				"src/A.spec.luau": specWith("assert(coroutine.wrap(require)(G.M) == 1)"), "src/B.spec.luau": specWith("require(G.M)"),
			},
			"A B Other",
			[]save{{"src/M.luau", "return 2", "A!src/A.spec.luau:4 B Other"}},
		},
		"a spec begins to change what another reads": {
			map[string]string{
				"src/Config.luau": "return { debug = false }",
				"src/A.spec.luau": specWith("require(G.Config)"), "src/B.spec.luau": specWith("assert(not require(G.Config).debug)"),
			},
			"A B Other",
			[]save{
				{"src/A.spec.luau", specWith("print(require(G.Config).debug)"), "A"},
				{"src/A.spec.luau", specWith("require(G.Config).debug = true"), "A B!src/B.spec.luau:4"},
				{"src/Other.spec.luau", specWith("print(1)"), "B!src/B.spec.luau:4 Other"},
				{"src/A.spec.luau", specWith(""), "A B"},
			},
		},
		"an init.spec gets a hook": {
			map[string]string{"src/a/init.spec.luau": specWith(""), "src/a/A.spec.luau": specWith("")},
			"A Other init",
			[]save{
				{"src/a/A.spec.luau", specWith("print(1)"), "A"},
				{"src/a/init.spec.luau", specWith("end) beforeEach(function() n = (n or 0) + 1 assert(n == 1)"), "A init!src/a/init.spec.luau:4"},
			},
		},
		"the last test that runs is skipped": {
			map[string]string{"src/A.spec.luau": "return function() itSKIP('t') end"},
			"A~ Other",
			[]save{{"src/Other.spec.luau", "return function() itSKIP('t') end", "error"}},
		},
		"a scenario's helper or baseline changes": {
			map[string]string{"Scenarios/S.luau": "return function() end"},
			"Other S.luau",
			[]save{{"Scenarios/lib/Setup.luau", "return 1", "Other S.luau"}, {"Scenarios/Baselines/S/tree.txt", "", "Other S.luau"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.files["src/Other.spec.luau"] = specWith("")
			w := watchTests(t, workspace.TestRequest{}, test.files)
			w.expect(test.first)
			for _, s := range test.saves {
				w.save(s.file, s.text)
				w.expect(s.want)
			}
		})
	}
}

func TestRerunsKeepToTheSelection(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{Paths: []string{"src/a"}}, map[string]string{
		"src/M.luau": "return 1", "src/a/A.spec.luau": specWith("require(G.M)"), "src/B.spec.luau": specWith("require(G.M)"),
	})
	w.expect("A")
	w.save("src/M.luau", "return 2")
	w.expect("A")
	w.save("src/B.spec.luau", specWith(""))
	w.expect("A")
}

func TestASaveCancelsAStaleRun(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{}, map[string]string{
		"src/M.luau": "return 1", "src/A.spec.luau": specWith("require(G.M)"),
		"src/B.spec.luau": specWith("require(G.M)"), "src/C.spec.luau": specWith(""),
		"Scenarios/S.luau": "return function() end",
	})
	w.expect("A B C S.luau")
	w.save("src/A.spec.luau", specWith("require(G.M) print('spinning') while true do end"))
	w.save("src/New.luau", "return 1")
	<-w.printed
	w.save("src/A.spec.luau", specWith("require(G.M)"))
	w.expect("A B C S.luau")
}

func TestCoverage(t *testing.T) {
	_, ws := openWatched(t, map[string]string{
		"src/M.luau": `type T = number
local LIMIT = 2
return function(n)
	for i = 1, n do
		if i > LIMIT then return end
	end
	if n < 0 then
		error("negative")
	elseif n == 1 then
		return 1
	else
		return 2
	end
end`,
		"src/Never.server.luau": "-- comment\nprint(1)", "src/Broken.luau": "(", "src/Data.json": "1", "src/Packages/P.luau": "return 1",
		"src/M.spec.luau": specWith("require(G.M)(1) require(G.M:Clone())(5) require(G.Data) require(G.Packages.P)"),
	})
	var report coverage.Report
	end, err := ws.Cover(t.Context(), workspace.TestRequest{}, func(event.Event) {}, func(r coverage.Report) error {
		report = r
		return nil
	})
	if err != nil || end.Passed != 1 {
		t.Fatal(end, err)
	}
	const want = "TN: SF:src/M.luau FN:3,function@3 FNDA:2,function@3 FNF:1 FNH:1 " +
		"BRDA:5,0,0,1 BRDA:5,0,1,3 BRDA:7,0,0,0 BRDA:9,0,0,1 BRDA:9,0,1,0 BRF:5 BRH:3 " +
		"DA:2,2 DA:3,2 DA:4,2 DA:5,4 DA:7,1 DA:8,0 DA:9,1 DA:10,1 DA:12,0 LF:9 LH:7 end_of_record " +
		"TN: SF:src/Never.server.luau FNF:0 FNH:0 BRF:0 BRH:0 DA:2,0 LF:1 LH:0 end_of_record "
	if got := strings.ReplaceAll(string(report.LCOV()), "\n", " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := report.String(); got != "70.0% of lines covered (7 of 10), 100.0% of functions (1 of 1), 60.0% of branches (3 of 5)" {
		t.Error(got)
	}
}

func TestAFailedRerunKeepsOnlyWhatChanged(t *testing.T) {
	w := watchTests(t, workspace.TestRequest{}, map[string]string{
		"src/a/A.spec.luau": specWith(""), "src/seen/Kept.luau": "", "src/seen/Gone.luau": "", "src/unseen/Idle.luau": "",
	})
	w.expect("A")
	w.save("src/a/A.spec.luau", specWith("G.seen.Gone:Destroy() error('x')"))
	w.expect("A!src/a/A.spec.luau:4")

	var state []byte
	err := filepath.WalkDir(filepath.Join(w.dir, ".rbxls"), func(path string, _ os.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, "state.txt") {
			state, err = os.ReadFile(path)
		}
		return err
	})
	if text := string(state); err != nil || !strings.Contains(text, "Gone") || strings.Contains(text, "Kept") || strings.Contains(text, "unseen") {
		t.Errorf("the state is %q, with the error %v", text, err)
	}
}
