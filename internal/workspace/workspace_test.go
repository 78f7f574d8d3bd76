package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

const library = `
-- default.project.json --
{"name": "Lib", "tree": {"$path": "src"}}
-- src/Answer.luau --
return 42
-- src/Answer.spec.luau --
return function()
	describe("Answer", function()
		it("is 42", function() expect(require(script.Parent.Answer)).to.equal(42) end)
		for n = 1, 2 do
			it("is not " .. n, function() end)
		end
	end)
	describe("Answer", function()
		it("odd: ::#%", function() end)
	end)
end
`

func write(t *testing.T, files string) string {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(files)), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t *testing.T, options Options) *Workspace {
	t.Helper()
	w, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func cases(t *testing.T, w *Workspace, request TestRequest) (results []string) {
	t.Helper()
	_, err := w.Test(t.Context(), request, func(e event.Event) {
		if c, ok := e.(event.Case); ok {
			results = append(results, fmt.Sprint(c.Status, " ", c.ID))
		}
	})
	if err != nil {
		t.Error(err)
	}
	return results
}

func TestChoosesTheProjectFile(t *testing.T) {
	plain := write(t, library+"-- test.project.json --\n")
	configured := write(t, "-- a.project.json --\n-- b.project.json --\n-- src/x --\n-- rbxls.toml --\nproject = \"b.project.json\"\n")
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Dir: filepath.Join(plain, "src")}, "default.project.json"},
		{Options{Dir: plain, PreferTests: true}, "test.project.json"},
		{Options{Dir: filepath.Join(plain, "src"), Project: "../default.project.json", PreferTests: true}, "default.project.json"},
		{Options{Dir: filepath.Join(configured, "src")}, "b.project.json"},
		{Options{Project: configured}, "b.project.json"},
		{Options{Dir: configured, Project: "a.project.json"}, "a.project.json"},
	} {
		if got := filepath.Base(open(t, c.options).ProjectFile()); got != c.want {
			t.Errorf("%+v opens %s, want %s", c.options, got, c.want)
		}
	}
	if _, err := Open(Options{Project: t.TempDir()}); !errors.As(err, new(*diag.Diagnostic)) {
		t.Errorf("a folder with no project gives %v", err)
	}
}

func TestEachOutlineIDSelectsItsCases(t *testing.T) {
	w := open(t, Options{Dir: write(t, library)})
	outline, err := w.Tests("src/Answer.spec.luau")
	if err != nil {
		t.Fatal(err)
	}
	first, second := outline.Children[0], outline.Children[1]
	all := []string{
		"pass " + first.Children[0].ID,
		"pass " + first.ID + "::is not 1",
		"pass " + first.ID + "::is not 2",
		"pass " + second.Children[0].ID,
	}
	for node, want := range map[*run.Outline][]string{
		outline: all, first: all[:3], first.Children[0]: all[:1], first.Children[1]: all[1:3], second: all[3:], second.Children[0]: all[3:],
	} {
		if got := cases(t, w, TestRequest{IDs: []string{node.ID}}); !slices.Equal(got, want) {
			t.Errorf("%s selects %q, want %q", node.ID, got, want)
		}
	}
	if outline, err := w.Tests("src/Answer.luau"); outline != nil || err != nil {
		t.Errorf("a module has the outline %v, %v", outline, err)
	}
}

func TestRunsSeeBuffersAndThenTheDisk(t *testing.T) {
	var overlays Overlays
	w := open(t, Options{Dir: write(t, library), Overlays: &overlays})
	module := w.Abs("src/Answer.luau")
	expect := func(status string) {
		t.Helper()
		if got := cases(t, w, TestRequest{Name: "is 42"}); len(got) != 1 || !strings.HasPrefix(got[0], status) {
			t.Errorf("got %q, want one %s", got, status)
		}
	}

	overlays.Set(module, "return 41")
	expect("fail")
	overlays.Remove(module)
	expect("pass")
	if err := os.WriteFile(module, []byte("return 40"), 0o644); err != nil {
		t.Fatal(err)
	}
	expect("fail")

	overlays.Set(w.Abs("src/New.spec.luau"), "\ufeffreturn function()\r\n\tit('is unsaved', function() end)\r\nend\r\n")
	if got := cases(t, w, TestRequest{Paths: []string{"src/New.spec.luau:2"}}); !slices.Equal(got, []string{"pass src/New.spec.luau::is unsaved"}) {
		t.Errorf("a spec that is only in a buffer gives %q", got)
	}
}

func TestRunsOverlapWithEdits(t *testing.T) {
	var overlays Overlays
	w := open(t, Options{Dir: write(t, library), Overlays: &overlays})
	var group sync.WaitGroup
	for n := range 4 {
		group.Go(func() {
			overlays.Set(w.Abs("src/Answer.luau"), fmt.Sprintf("return 42 -- edit %d", n))
			if got := cases(t, w, TestRequest{}); len(got) != 4 || !strings.HasPrefix(got[0], "pass") {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
}

func TestPathsStartFromTheCurrentFolderOrTheProjects(t *testing.T) {
	w := open(t, Options{Dir: filepath.Join(write(t, library), "src")})
	for _, path := range []string{".", "..", "../..", "Answer.spec.luau", "src/Answer.spec.luau", w.Abs("src")} {
		if got := cases(t, w, TestRequest{Paths: []string{path}}); len(got) != 4 {
			t.Errorf("%s selects %q", path, got)
		}
	}
}

func TestSettingsOverrideTheFile(t *testing.T) {
	w := open(t, Options{Dir: write(t, library+"-- rbxls.toml --\nseed = 7\nstrict = true\ntimeout = \"2s\"\n")})
	s, err := w.snapshot(Settings{})
	if err != nil {
		t.Fatal(err)
	}
	if o := s.options; o.Engine.Seed != 7 || !o.Engine.Strict || o.Timeout != 2*time.Second {
		t.Errorf("from the file: %+v, %s", o.Engine, o.Timeout)
	}
	s, err = w.snapshot(Settings{Seed: new(int64), Strict: new(bool), Timeout: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	if o := s.options; o.Engine.Seed != 0 || o.Engine.Strict || o.Timeout != time.Second {
		t.Errorf("overridden: %+v, %s", o.Engine, o.Timeout)
	}
}

func TestARunEndsOnceWhenCutShort(t *testing.T) {
	w := open(t, Options{Dir: write(t, library+`-- src/z.spec.luau --
return function()
	it("spins", function() print("spinning") while true do end end)
	it("is not reached", function() end)
end
`)})
	for name, interrupt := range map[string]func(context.CancelFunc){
		"cancelled": func(cancel context.CancelFunc) { cancel() },
		"panic":     func(context.CancelFunc) { panic("a fault of ours") },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var kinds []string
		end, err := w.Test(ctx, TestRequest{Settings: Settings{Timeout: time.Hour}}, func(e event.Event) {
			kinds = append(kinds, e.Kind())
			if e.Kind() == "log" {
				interrupt(cancel)
			}
		})
		cancel()
		want := []string{"suite_start", "case", "case", "case", "case", "log", "suite_end"}
		if err == nil || end.Status != event.Crash || end.Passed != 4 || !slices.Equal(kinds, want) {
			t.Errorf("%s: %v, %+v, %v", name, kinds, end, err)
		}
	}
}
