package project

import (
	"fmt"
	"maps"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/testenv"
)

// The names are few, so that operations meet each other's files.
var (
	someFolders = []string{"src", "src", "src/a", "src/a/b", "src/pkg", "lib", "lib/a", "../out"}
	someFiles   = map[string][]string{
		"a.luau":           {"return 1", "return 2", ""},
		"a.txt":            {"one", "two"},
		"b.server.lua":     {"print(1)", "print(2)"},
		"init.luau":        {"return {}", "return []"},
		"init.client.luau": {"print(3)"},
		"a.meta.json":      {`{"attributes": {"n": 1}}`, `{"attributes": {"n": 2}, "odd": 1}`},
		"init.meta.json":   {`{"ignoreUnknownInstances": true}`, `{"className": "Model"}`},
		"data.json":        {"[1]", "[2]", "[3]", "["},
		"m.model.json": {
			`{"className": "Model", "children": [{"className": "Part"}, {"className": "Folder"}]}`,
			`{"className": "Model", "children": [{"className": "Folder"}]}`, "",
		},
		"default.project.json": {`{"name": "pkg", "tree": {"$path": "a"}}`, `{"tree": {"$className": "Folder", "Up": {"$path": "../a.luau"}}}`},
		"notes.md":             {"x"},
	}
	someProjects = []string{
		`{"tree": {"$path": "src"}}`,
		`{"tree": {"$path": "src", "$attributes": {"a": 1}, "Lib": {"$path": "lib"}}, "servePort": 1}`,
		`{"tree": {"$path": "src"}, "globIgnorePaths": ["**/a"], "emitLegacyScripts": false}`,
		`{"tree": {"$path": "src"}, "syncRules": [{"pattern": "*.md", "use": "text"}, {"pattern": "*.lua", "use": "ignore"}]}`,
		`{"tree": {"$className": "Folder", "One": {"$path": "src/a.luau", "$properties": {"Archivable": false}},
			"Twice": {"$path": "src/a"}, "Src": {"$path": "src"}, "Out": {"$path": {"optional": "../out"}}}}`,
		`{"tree": {"$className": "Folder", "One": {"$path": "src/a.luau"}, "Deep": {"$path": "lib/a/init.luau", "$className": "Model"}}}`,
		`{"tree": {`,
	}
)

// randomOperation changes the disk, or fails to, and tells the reloader as file events would.
func randomOperation(t *rapid.T, dir string, links bool, modified, replaced func(string)) {
	onDisk := func(name string) string { return filepath.Join(dir, name) }
	folder := func() string { return rapid.SampledFrom(someFolders).Draw(t, "folder") }
	file := func() string {
		return folder() + "/" + rapid.SampledFrom(slices.Sorted(maps.Keys(someFiles))).Draw(t, "file")
	}
	makeFolders := func(name string) {
		for above := name; above != "." && above != ".."; above = path.Dir(above) {
			if _, err := os.Lstat(onDisk(above)); err != nil {
				replaced(above)
			}
		}
		_ = os.MkdirAll(onDisk(name), 0o755)
	}
	write := func(name string, texts []string) {
		if _, err := os.Lstat(onDisk(name)); err != nil {
			replaced(name)
		}
		_ = os.WriteFile(onDisk(name), []byte(rapid.SampledFrom(texts).Draw(t, "text")), 0o644)
		modified(name)
	}
	either := func() string { return rapid.SampledFrom([]func() string{folder, file, file}).Draw(t, "kind")() }

	switch operation := rapid.SampledFrom([]string{"write", "write", "write", "write", "project", "mkdir", "remove", "rename", "link"}).Draw(t, "operation"); {
	case operation == "write":
		name := file()
		makeFolders(path.Dir(name))
		write(name, someFiles[path.Base(name)])
	case operation == "project":
		write(mainFile, someProjects)
	case operation == "mkdir":
		makeFolders(folder())
	case operation == "remove":
		name := either()
		_ = os.RemoveAll(onDisk(name))
		replaced(name)
	case operation == "rename":
		from, to := either(), either()
		_ = os.Rename(onDisk(from), onDisk(to))
		replaced(from)
		replaced(to)
	case links:
		_ = os.Symlink(onDisk(either()), onDisk(either()))
	}
}

func TestReloadingEqualsAFreshLoad(t *testing.T) {
	for _, scanning := range []bool{false, true} {
		t.Run(fmt.Sprint("scanning=", scanning), func(outer *testing.T) {
			testenv.Check(outer, func(t *rapid.T) {
				file := disk{"src/a.luau": "", "src/a/a.txt": "", "src/a/b/init.luau": "", "src/data.json": "1", "lib/a.luau": ""}.write(outer)
				options := Options{TolerateAbsentPaths: rapid.IntRange(0, 3).Draw(t, "tolerant") > 0}
				reloader := NewReloader(file, options, nil)
				modified, replaced := reloader.Modified, reloader.Replaced
				if scanning {
					modified, replaced = func(string) {}, func(string) {}
				}
				var accepted *Project
				for range 15 {
					draft := reloader.Load()
					fresh, err := Load(file, options)
					if !reflect.DeepEqual(err, draft.Err) || !reflect.DeepEqual(fresh, draft.Project) {
						t.Fatalf("errors %v and %v; -fresh +reloaded:\n%s", err, draft.Err, cmp.Diff(fresh, draft.Project, cmpopts.EquateComparable(netip.Addr{})))
					}
					if err == nil && rapid.IntRange(0, 4).Draw(t, "accept") > 0 {
						reloader.Accept()
						if accepted != nil && reflect.DeepEqual(accepted, fresh) && accepted != draft.Project {
							t.Fatal("an equal project has a new pointer")
						}
						accepted = draft.Project
					}
					for range rapid.IntRange(1, 3).Draw(t, "operations") {
						randomOperation(t, filepath.Dir(file), scanning, modified, replaced)
					}
					if scanning {
						reloader.Scan()
					}
				}
			})
		})
	}
}

// reloading is a project that a test edits, and the folders that were listed for it.
type reloading struct {
	*Reloader
	t      testing.TB
	root   *tree.Instance
	mutex  sync.Mutex
	listed []string
}

func (r *reloading) Path(string) {}

func (r *reloading) Folder(dir string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.listed = append(r.listed, dir)
}

func (d disk) reloading(t testing.TB) *reloading {
	r := &reloading{t: t}
	r.Reloader = NewReloader(d.write(t), Options{}, r)
	r.reload()
	return r
}

func (r *reloading) write(name, text string) {
	if err := os.WriteFile(filepath.Join(filepath.Dir(r.file), name), []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// reload returns the names of the instances that have new pointers.
func (r *reloading) reload() (renewed string) {
	r.listed = nil
	draft := r.Load()
	if draft.Err != nil {
		r.t.Fatal(draft.Err)
	}
	r.Accept()
	old := map[*tree.Instance]bool{}
	if r.root != nil {
		r.root.Walk(func(path []*tree.Instance) bool { old[path[len(path)-1]] = true; return true })
	}
	var names []string
	r.root = draft.Project.Root
	r.root.Walk(func(path []*tree.Instance) bool {
		if instance := path[len(path)-1]; !old[instance] {
			names = append(names, instance.Name)
		}
		return true
	})
	return strings.Join(names, " ")
}

func TestReloadingReadsOnlyWhatChanged(t *testing.T) {
	r := disk{"src/a/init.luau": "1", "src/a/x.luau": "1", "src/a/y.luau": "1", "src/b/z.luau": "1"}.reloading(t)
	for _, unannounced := range []string{"src/a/init.luau", "src/a/y.luau", "src/b/z.luau"} {
		r.write(unannounced, "2")
	}
	r.write("src/a/x.luau", "2")
	r.Replaced("src/a/x.luau")
	expect(t, r.reload(), "a x")
	expect(t, r.root.Child("a").Source(), "1")
	expect(t, r.listed, nil)

	r.write("src/a/x.meta.json", `{"id": "x"}`)
	r.Replaced("src/a/x.meta.json")
	expect(t, r.reload(), "a x")
	expect(t, r.listed, []string{"src/a"})

	expect(t, r.Scan(), true)
	expect(t, r.reload(), "a y b z")
	expect(t, r.Scan(), false)
}

func TestWhatIsReadAgainButEqualKeepsItsPointer(t *testing.T) {
	const project = `{%s"tree": {"$className": "Folder", "Node": {"$className": "Part"}, "Src": {"$path": "src"}}}`
	const model = `{"className": "Model", "children": [{"className": "Part"}, {"className": "%s"}]}`
	r := disk{mainFile: fmt.Sprintf(project, ""), "src/a/x.luau": "", "src/m.model.json": fmt.Sprintf(model, "Folder")}.reloading(t)

	r.write(mainFile, fmt.Sprintf(project, `"globIgnorePaths": ["*.md"], `))
	r.Modified(mainFile)
	expect(t, r.reload(), "")

	r.write("src/m.model.json", fmt.Sprintf(model, "Tool"))
	r.Replaced("src")
	expect(t, r.reload(), "Src m Tool")
}

func TestScanFindsAnEditThatKeepsSizeAndTime(t *testing.T) {
	r := disk{"src/a.luau": "1"}.reloading(t)
	name := filepath.Join(filepath.Dir(r.file), "src/a.luau")
	info, _ := os.Stat(name)
	r.write("src/a.luau", "2")
	if err := os.Chtimes(name, info.ModTime(), info.ModTime()); err != nil {
		t.Fatal(err)
	}
	expect(t, r.Scan(), true)
	expect(t, r.reload(), "a")
}

func BenchmarkReloadOneFile(b *testing.B) {
	for _, size := range []struct{ modules, perFolder int }{{10_000, 50}, {100_000, 50}, {10_000, 10_000}} {
		b.Run(fmt.Sprintf("%d modules, %d a folder", size.modules, size.perFolder), func(b *testing.B) {
			files := disk{}
			for i := range size.modules {
				files[fmt.Sprintf("src/a%d/b%d/m%d.luau", i/size.perFolder/20, i/size.perFolder, i)] = "return 1"
			}
			r := files.reloading(b)
			for i := 0; b.Loop(); i++ {
				b.StopTimer()
				r.write("src/a0/b0/m0.luau", fmt.Sprint("return ", i))
				b.StartTimer()
				r.Replaced("src/a0/b0/m0.luau")
				r.Load()
				r.Accept()
			}
		})
	}
}
