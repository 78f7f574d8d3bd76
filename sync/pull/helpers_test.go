package pull

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/project"
)

const mainFile = "default.project.json"

// disk maps paths to contents. One that starts with "-> " is a symbolic link.
type disk map[string]string

type (
	with       map[string]any // properties
	attributes map[string]any
	tags       []string
	id         string
)

// in builds an instance. A string is its source or its text.
func in(class, name string, parts ...any) *tree.Instance {
	instance := &tree.Instance{Class: class, Name: name, Properties: map[string]any{}}
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			instance.Properties[contentKey(class)] = part
		case with:
			for name, v := range part {
				instance.Properties[name] = v
			}
		case attributes:
			instance.Attributes = part
		case tags:
			instance.Tags = part
		case id:
			instance.ID = string(part)
		case *tree.Instance:
			instance.Children = append(instance.Children, part)
		}
	}
	return instance
}

func module(name string, parts ...any) *tree.Instance { return in("ModuleScript", name, parts...) }
func dir(name string, parts ...any) *tree.Instance    { return in("Folder", name, parts...) }
func model(parts ...any) Source                       { return Source{Root: dir("Root", parts...)} }
func game(parts ...any) Source                        { return Source{Root: in("DataModel", "Game", parts...)} }
func service(class string, parts ...any) *tree.Instance {
	return in(class, class, parts...)
}
func to(id string) value.Ref { return value.Ref{ID: id} }

func enum(name, item string) value.EnumItem {
	found, _ := api.Enum(name).Item(item)
	return api.Enum(name).Value(found)
}

type workspace struct {
	*testing.T
	dir string
}

// open mounts src as the root, unless the files have a project of their own.
func open(t *testing.T, files disk) workspace {
	w := workspace{t, filepath.Join(t.TempDir(), "game")}
	w.must(os.MkdirAll(w.dir, 0o755))
	if _, has := files[mainFile]; !has && files != nil {
		files[mainFile] = `{"tree": {"$path": "src"}}`
		w.must(os.Mkdir(filepath.Join(w.dir, "src"), 0o755))
	}
	for name, content := range files {
		file := filepath.Join(w.dir, name)
		w.must(os.MkdirAll(filepath.Dir(file), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); !isLink {
			w.must(os.WriteFile(file, []byte(content), 0o644))
		} else {
			testenv.Symlink(t, target, file)
		}
	}
	return w
}

func (w workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// files also lists what lies beside the project's folder.
func (w workspace) files() disk {
	files := disk{}
	w.must(filepath.WalkDir(filepath.Dir(w.dir), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".rbxls" {
			return filepath.SkipDir
		}
		name, _ := filepath.Rel(w.dir, file)
		if target, err := os.Readlink(file); err == nil {
			files[filepath.ToSlash(name)] = "-> " + filepath.ToSlash(target)
		} else if data, err := os.ReadFile(file); err == nil {
			files[filepath.ToSlash(name)] = string(data)
		}
		return nil
	}))
	return files
}

func (w workspace) plan(source Source) *Plan {
	w.Helper()
	plan, err := Make(filepath.Join(w.dir, mainFile), source)
	w.must(err)
	return plan
}

// pull also checks that planning changes nothing, and that a second pull has nothing to do.
func (w workspace) pull(source Source) (plan *Plan, entry int) {
	w.Helper()
	before := w.files()
	plan = w.plan(source)
	if diff := cmp.Diff(before, w.files()); diff != "" {
		w.Fatalf("planning changed the files:\n%s", diff)
	}
	entry, err := plan.Apply()
	w.must(err)
	for _, change := range w.plan(source).Changes {
		w.Errorf("a second pull would change %s:\n%.2000q", change.Path, change.data)
	}
	return plan, entry
}

func (w workspace) load() *tree.Instance {
	w.Helper()
	loaded, err := project.Load(filepath.Join(w.dir, mainFile), project.Options{TolerateAbsentPaths: true})
	w.must(err)
	return loaded.Root
}

// As a file's new content, these stand for no file and for any binary model.
const (
	removed = "(removed)"
	binary  = "(binary)"
)

// expect wants a pull to make just these changes, with a warning that holds each text.
func (w workspace) expect(source Source, changes disk, warnings ...string) {
	w.Helper()
	before := w.files()
	plan, _ := w.pull(source)
	after, got := w.files(), disk{}
	for name, content := range after {
		if old, had := before[name]; !had || old != content {
			got[name] = content
			if strings.HasPrefix(content, "<roblox!") {
				got[name] = binary
			}
		}
	}
	for name := range before {
		if _, stays := after[name]; !stays {
			got[name] = removed
		}
	}
	if diff := cmp.Diff(changes, got); diff != "" {
		w.Errorf("changes (-want +got):\n%s", diff)
	}
	if len(plan.Warnings) != len(warnings) {
		w.Fatalf("warnings: %v, want %q", plan.Warnings, warnings)
	}
	for i, want := range warnings {
		if !strings.Contains(plan.Warnings[i].Message, want) {
			w.Errorf("warning %q, want %q", plan.Warnings[i].Message, want)
		}
	}
}
