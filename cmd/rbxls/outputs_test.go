package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
)

const passingSpec = "return function() it('passes', function() end) end"

// filesUnder returns the text of each regular file, by its path.
func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// refuses runs command lines that must end in exit 2, and change no file under dir.
func (g *game) refuses(dir, want string, lines ...string) {
	g.t.Helper()
	before := filesUnder(g.t, dir)
	for _, line := range lines {
		stdout, stderr := g.rbxls(2, strings.Fields(line)...)
		contains(g.t, stdout+stderr, want)
		if diff := cmp.Diff(before, filesUnder(g.t, dir)); diff != "" {
			g.t.Fatalf("%s changed files:\n%.2000s", line, diff)
		}
	}
}

func TestOutputsNeverReplaceInputs(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{
		"src/A.spec.luau": passingSpec, "src/Empty.txt": "", "src/sourcemap-data.json": "[1]", "README.md": "mine", "package.json": "{}",
		"Scenarios/Play.luau": "return function() end", "Scenarios/Baselines/Play/a.txt": "", "model.project.json": `{"tree": {"$path": "src"}}`,
	})
	g.rbxls(0, "build", "-o", "map.rbxlx")
	g.rbxls(0, "build", "-o", "other.rbxlx")
	g.rbxls(0, "build", "model.project.json", "-o", "src/Model.rbxmx")
	g.write("rbxls.toml", `place = "map.rbxlx"`)

	sources := []string{
		"test --coverage src/A.spec.luau", "test --junit src/A.spec.luau --json", "test --junit src/A.spec.luau --watch",
		"test --junit SRC/a.SPEC.LUAU", "test --coverage src/New.spec.luau", "test --artifacts src/A.spec.luau",
		"run all --junit Scenarios/Play.luau", "play --junit rbxls.toml", "snapshot -o src/A.spec.luau",
	}
	g.refuses(g.dir, "source file", append(sources, "sourcemap -o default.project.json", "sourcemap --watch -o model.project.json")...)
	g.refuses(g.dir, "was given the flag", "test --coverage --watch=false", "test --junit --json", "test --artifacts --strict", "sourcemap -o --watch")
	g.refuses(g.dir, "--coverage", "test --coverage --watch")
	g.refuses(g.dir, "which the project reads",
		"build -o map.rbxlx", "build -o src/Model.rbxmx", "sourcemap -o src/sourcemap-data.json",
		"test --junit src/Empty.txt", "test --junit Scenarios/Baselines/Play/a.txt")
	g.refuses(g.dir, "not an earlier output", "test --junit README.md", "test --coverage README.md", "sourcemap -o package.json")
	g.refuses(g.dir, "would replace", "test --junit out --coverage out", "test --place other.rbxlx --junit other.rbxlx")

	g.write("rbxls.toml", "place = 'map.rbxlx'\nsede = 3")
	g.refuses(g.dir, "which the project reads", "build default.project.json -o map.rbxlx")
	g.write("rbxls.toml", "")
	g.write("default.project.json", "{")
	g.refuses(g.dir, "source file", sources...)
	g.refuses(g.dir, "not an earlier output", "test --junit src/sourcemap-data.json", "test --project nowhere --junit README.md")
}

func TestOutputsAreCheckedThroughLinks(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{"src/A.spec.luau": passingSpec, "../notes.xml": "mine"})
	g.env = append(g.env, "RBXLS_HOME="+t.TempDir())
	for link, target := range map[string]string{"junit.xml": "src/A.spec.luau", "new.xml": "src/New.luau", "up.xml": "../notes.xml", "out": ".."} {
		testenv.Symlink(t, target, filepath.Join(g.dir, link))
	}
	g.refuses(filepath.Dir(g.dir), "source file", "test --junit junit.xml", "test --junit new.xml")
	g.refuses(filepath.Dir(g.dir), "consent", "test --junit up.xml", "test --coverage out/lcov.info", "test --artifacts out", "build -o out/game.rbxl")
	g.rbxls(0, "test", "--junit", "../typed.xml")
}

func TestOutputsReplaceEarlierOutputs(t *testing.T) {
	t.Parallel()
	g := newGame(t, map[string]string{
		"default.project.json": `{"name": "Game", "tree": {"$path": "src"}}`,
		"src/A.luau":           "return 1", "src/A.spec.luau": passingSpec, "stale.xml": "from another tool",
	})
	for range 2 {
		g.rbxls(0, "test", "--junit", "src/report.txt", "--coverage", "covered", "--artifacts", "results")
		g.rbxls(0, "test", "--junit", "stale.xml", "--coverage", os.DevNull)
		g.rbxls(0, "sourcemap", "-o", "src/map.json")
		g.rbxls(0, "build", "-o", "model.rbxm")
	}
	contains(t, g.read("stale.xml"), "<testsuites")
}

func placeWithTerrain(grid string) string {
	return `<roblox version="4"><Item class="Workspace" referent="a"><Properties><string name="Name">Workspace</string></Properties>
<Item class="Terrain" referent="b"><Properties><string name="Name">Terrain</string><BinaryString name="SmoothGrid">` + grid + `</BinaryString>
</Properties></Item></Item></roblox>`
}

func TestSnapshotKeepsTerrain(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{
		"src/A.luau": "", "rbxls.toml": `place = "map.rbxlx"`,
		"map.rbxlx": placeWithTerrain("AQUAAAAAAAAAAAAAAACC/w=="), "flat.rbxlx": placeWithTerrain("AQU="), "damaged.rbxl": "<roblox!",
	})
	machine.Studio(t, studiotest.Options{})
	g.rbxls(0, "build", "--place", "map.rbxlx", "-o", "binary.rbxl")
	g.refuses(g.dir, "terrain", "snapshot", "snapshot -o map.rbxlx", "snapshot -o binary.rbxl", "snapshot -o damaged.rbxl")

	g.rbxls(0, "snapshot", "-o", "flat.rbxlx")
	stdout, _ := g.rbxls(0, "snapshot", "--yes")
	contains(t, stdout, "rbxls restore 2")
	lacks(t, g.read("map.rbxlx"), "AQUAAAA")
	g.rbxls(0, "snapshot")
}

func TestABuildKeepsAPlaceThatStudioSaved(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Map.rbxl", "Map.rbxlx"} {
		d := newProject(t)
		d.write(t, "saved.project.json", `{"name": "Map", "tree": {"$className": "DataModel", "Selection": {"$className": "Selection"}}}`)
		expectOutput(t, d.command(t, "", "build", "saved.project.json", "-o", name), 0, "Built")
		saved := filesUnder(t, d.dir)[filepath.Join(d.dir, name)]

		expectOutput(t, d.command(t, "", "build", "-o", name), 0, "`rbxls restore 1` brings it back")
		if output, err := d.command(t, "", "build", "-o", name).CombinedOutput(); err != nil || strings.Contains(string(output), "restore") {
			t.Errorf("an earlier build needs no copy: %v\n%s", err, output)
		}
		expectOutput(t, d.command(t, "", "restore", "1"), 0, name)
		if filesUnder(t, d.dir)[filepath.Join(d.dir, name)] != saved {
			t.Errorf("%s did not come back", name)
		}
	}
}
