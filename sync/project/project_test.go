package project

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/testenv"
)

// disk maps paths to contents. A path that ends in "/" is an empty folder, and
// a content that starts with "-> " is a symbolic link.
type disk map[string]string

const mainFile = "default.project.json"

// write returns the project file. Unless the files have one, it mounts src.
func (d disk) write(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "game")
	all := disk{mainFile: `{"tree": {"$path": "src"}}`}
	maps.Copy(all, d)
	for name, content := range all {
		file := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(file), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			testenv.Symlink(t, target, file)
		} else if strings.HasSuffix(name, "/") {
			err = os.MkdirAll(file, 0o755)
		} else if err == nil {
			err = os.WriteFile(file, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, mainFile)
}

func (d disk) loadWith(t *testing.T, options Options) *Project {
	t.Helper()
	project, err := Load(d.write(t), options)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

// load also expects one warning for each text given, which starts with that text.
func (d disk) load(t *testing.T, warnings ...string) *tree.Instance {
	t.Helper()
	project := d.loadWith(t, Options{})
	expectWarnings(t, project, warnings...)
	return project.Root
}

func expectWarnings(t *testing.T, project *Project, want ...string) {
	t.Helper()
	if !slices.EqualFunc(project.Warnings, want, func(got *diag.Diagnostic, want string) bool {
		return got.Fix != "" && strings.HasPrefix(got.Error(), want)
	}) {
		t.Errorf("warnings:\n%q\nwant:\n%q", project.Warnings, want)
	}
}

// refuse expects a diagnostic that starts with want, has a fix, and holds the other texts.
func (d disk) refuse(t *testing.T, want string, more ...string) {
	t.Helper()
	_, err := Load(d.write(t), Options{})
	problem, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok || problem.Fix == "" || !strings.HasPrefix(err.Error(), want) ||
		slices.ContainsFunc(more, func(text string) bool { return !strings.Contains(err.Error(), text) }) {
		t.Errorf("got the error:\n%v\nwant:\n%s %q", err, want, more)
	}
}

// outline writes a tree as `Name:Class(children)`.
func outline(instance *tree.Instance) string {
	text := instance.Name + ":" + instance.Class
	if len(instance.Children) == 0 {
		return text
	}
	var children []string
	for _, child := range instance.Children {
		children = append(children, outline(child))
	}
	return text + "(" + strings.Join(children, " ") + ")"
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestOriginsNameEveryFileThatAnInstanceIsBuiltFrom(t *testing.T) {
	root := disk{
		mainFile:                   `{"tree": {"$className": "Folder", "Lib": {"$path": "lib"}, "Up": {"$path": "../up.txt"}}}`,
		"lib/default.project.json": `{"tree": {"$path": "src"}}`,
		"lib/src/init.luau":        "",
		"lib/src/init.meta.json":   "{}",
		"lib/src/a.json":           "1",
		"../up.txt":                "",
		"../.git/HEAD":             "",
	}.load(t)
	expect(t, root.Origin, tree.Origin{Projects: []string{mainFile}})
	expect(t, root.Child("Lib").Origin, tree.Origin{
		File: "lib/src/init.luau", Format: "moduleScript", Dir: "lib/src",
		Meta: []string{"lib/src/init.meta.json"}, Projects: []string{"lib/default.project.json", mainFile},
	})
	expect(t, root.Find("Lib", "a").Origin, tree.Origin{File: "lib/src/a.json", Format: "json"})
	expect(t, root.Child("Up").Origin.File, "../up.txt")
}

func TestAsPlace(t *testing.T) {
	for node, want := range map[string]struct {
		outline string
		absent  []string
	}{
		`"$path": "a.lua"`:              {"game:DataModel(ReplicatedStorage:ReplicatedStorage(game:ModuleScript))", []string{"ReplicatedStorage", "game", "Gone"}},
		`"$className": "ServerStorage"`: {"game:DataModel(ServerStorage:ServerStorage)", []string{"ServerStorage", "Gone"}},
		`"$className": "DataModel"`:     {"game:DataModel", []string{"Gone"}},
	} {
		model := disk{mainFile: `{"tree": {` + node + `, "Gone": {"$path": "gone"}}}`, "a.lua": ""}.loadWith(t, Options{TolerateAbsentPaths: true})
		place := AsPlace(model)
		expect(t, outline(place.Root), want.outline)
		expect(t, place.Absent[0].Instance, want.absent)
		expect(t, model.Absent[0].Instance, []string{"Gone"})
		expect(t, model.Root.Name, "game")
	}
}

func TestParallelReadingGivesOneAnswer(t *testing.T) {
	files := disk{}
	var names []string
	for i := range 60 {
		names = append(names, fmt.Sprintf("d%02d:Folder(m:ModuleScript)", i))
		files[fmt.Sprintf("src/d%02d/m.json", i)] = "1"
	}
	expect(t, outline(files.load(t)), "game:Folder("+strings.Join(names, " ")+")")

	for i := 30; i < 60; i++ {
		files[fmt.Sprintf("src/d%02d/m.json", i)] = "{"
	}
	file := files.write(t)
	for range 20 {
		if _, err := Load(file, Options{}); err == nil || !strings.HasPrefix(err.Error(), "src/d30/m.json:1:") {
			t.Fatalf("got %v, want the first broken file", err)
		}
	}
}

func BenchmarkLoad10000Modules(b *testing.B) {
	files, source := disk{}, strings.Repeat("local value = compute(1, 2, 3)\n", 132)
	for i := range 10_000 {
		files[fmt.Sprintf("src/a%d/b%d/m%d.luau", i/1000, i/50, i)] = source
	}
	file := files.write(b)
	for b.Loop() {
		if _, err := Load(file, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
