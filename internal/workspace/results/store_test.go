package results_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
)

const failingSpec = `return function()
	describe("cart", function()
		it("adds", function() error("one") end)
		it("case " .. 2, function() error("two") end)
	end)
end
`

// game has a store and one spec, and no editor.
type game struct {
	*testing.T
	project *workspace.Workspace
	store   *results.Store
	spec    string
}

func newGame(t *testing.T) *game {
	t.Setenv("RBXLS_HOME", t.TempDir())
	dir := t.TempDir()
	g := &game{T: t, store: results.NewStore(&workspace.Overlays{}, func([]string) {})}
	g.spec = results.LocationIn(filepath.Join(dir, "src", "Cart.spec.luau"), 1).File
	g.must(os.Mkdir(filepath.Dir(g.spec), 0o755))
	g.write(filepath.Join(dir, "default.project.json"), `{"name": "Game", "tree": {"$className": "DataModel", "ReplicatedStorage": {"Game": {"$path": "src"}}}}`)
	g.write(g.spec, failingSpec)
	var err error
	g.project, err = workspace.Open(workspace.Options{Dir: dir})
	g.must(err)
	return g
}

func (g *game) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *game) write(path, text string) { g.must(os.WriteFile(path, []byte(text), 0o644)) }

func (g *game) run(ids ...string) {
	selected := results.Select(g.project, ids)
	run := results.NewRun(g.project, selected)
	run.Finish(g.project.Test(g.Context(), workspace.TestRequest{IDs: selected.IDs, Paths: selected.Files}, run.Add))
	g.store.Add(run)
}

func (g *game) expect(want ...string) {
	g.Helper()
	var got []string
	tracker := results.NewTracker(results.ReadText)
	for _, p := range g.store.Problems(g.spec)[g.spec] {
		line, _ := tracker.Find(p.At)
		got = append(got, fmt.Sprint(line, ": ", p.Message))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		g.Errorf("got %q, want %q", got, want)
	}
}

func TestARunReplacesOnlyWhatItSelected(t *testing.T) {
	g := newGame(t)
	g.run()
	g.expect("3: one", "4: two")
	g.write(g.spec, "-- Cart\n"+failingSpec)
	g.expect("4: one", "5: two")

	g.write(g.spec, "-- Cart\nlocal function error() end\n"+failingSpec)
	g.run("src/Cart.spec.luau::#L6")
	g.expect("5: one")
	g.run("src/Cart.spec.luau::cart")
	g.expect()
}

func TestASaveDropsTheResultsOfWhatIsGone(t *testing.T) {
	g := newGame(t)
	g.run()
	var save workspace.Save
	save.Edited = []string{"src/Cart.spec.luau"}
	g.write(g.spec, "return function()\n\tdescribe(\"cart\", function()\n\t\tit(\"adds\", function() error(\"one\") end)\n\tend)\nend\n")
	g.store.Saved(g.project, save)
	g.expect("3: one")
	g.must(os.Remove(g.spec))
	g.store.Saved(g.project, save)
	g.expect()
}
