package state_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/project"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, files map[string]string) (string, *state.Dir) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "game")
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	d, err := state.Open(dir)
	must(t, err)
	return dir, d
}

// contents returns the files in and beside the project's folder, but for its state.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(filepath.Dir(dir), func(path string, entry fs.DirEntry, err error) error {
		if entry.Name() == state.Folder {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			name, _ := filepath.Rel(dir, path)
			files[filepath.ToSlash(name)] = string(data)
		}
		return err
	}))
	return files
}

func TestFolderIgnoresItselfAndNamesItsFormat(t *testing.T) {
	dir, d := open(t, nil)
	for name, want := range map[string]string{".gitignore": "*\n", "format": "1\n"} {
		if got, _ := os.ReadFile(d.Path(name)); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	must(t, os.WriteFile(d.Path("format"), []byte("2\r\n"), 0o666))
	if _, err := state.Open(dir); err == nil || !strings.Contains(err.Error(), "Update rbxls") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestTextKeepsItsFilesStyle(t *testing.T) {
	for old, want := range map[string]string{
		"a\nb\n":               "é\ny\n",
		"a\r\nb\r\n":           "é\r\ny\r\n",
		"a\r\nb\r\nc\n":        "é\r\ny\r\n",
		"\xef\xbb\xbfa\r\n":    "\xef\xbb\xbfé\r\ny\r\n",
		"\xff\xfea\x00\n\x00":  "\xff\xfe\xe9\x00\n\x00y\x00\n\x00",
		"\xfe\xff\x00\r\x00\n": "\xfe\xff\x00\xe9\x00\r\x00\n\x00y\x00\r\x00\n",
		"é\r\ny\n":             "é\r\ny\n",
	} {
		dir, d := open(t, map[string]string{"src/a.luau": old})
		must(t, d.Writer("test", []string{"src"}).WriteText("src/a.luau", "é\ny\n"))
		if got := contents(t, dir)["src/a.luau"]; got != want {
			t.Errorf("over %q: got %q, want %q", old, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	files := map[string]string{
		".gitignore": "/src/out/\r\n*.gen.luau\n!keep.gen.luau\n", "../.gitignore": "*\n",
		"src/Shop.luau": "", "src/Packages/P.luau": "", "src/deep/.gitignore": "x/**\n", "README.md": "",
	}
	dir, d := open(t, files)
	w := d.Writer("test", []string{"src"})
	for file, want := range map[string]string{
		"README.md":                       "outside",
		"src/../README.md":                "outside",
		"../x.luau":                       "outside",
		"srcs/x.luau":                     "outside",
		`src/..\x.luau`:                   "cannot hold",
		"src/a:b.luau":                    "cannot hold",
		"src/a\n.luau":                    "cannot hold",
		"src/nul.luau":                    "device",
		"src/COM1/x.luau":                 "device",
		"src/dot./x.luau":                 "ends in a dot",
		"src/.git/hooks/x":                "belongs to git",
		"src/" + strings.Repeat("x", 256): "longer",
		"src/shop.luau":                   "take this for Shop.luau",
		"src/DEEP/x.luau":                 "take this for deep",
		"src/Packages/P.luau":             "installed package",
		"src/out/a/b.luau":                "git ignores",
		"src/a.gen.luau":                  "git ignores",
		"src/deep/x/y.luau":               "git ignores",
	} {
		if file == "src/DEEP/x.luau" && runtime.GOOS != "linux" {
			continue // where the disk ignores case, that is the folder itself
		}
		if file == `src/..\x.luau` && runtime.GOOS == "windows" {
			want = "outside" // there the backslash is a separator
		}
		if err := w.WriteText(file, "new"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	for _, err := range []error{w.Remove("src"), w.Move("src/Shop.luau", "src/out/Shop.luau"), w.CreateText("src/Shop.luau", "x")} {
		if err == nil {
			t.Error("a change was not refused")
		}
	}
	if diff := cmp.Diff(files, contents(t, dir)); diff != "" {
		t.Error(diff)
	}
	for _, file := range []string{"src/keep.gen.luau", "src/deep/out/a.luau", "src/console.luau", "src/packages2/a.luau"} {
		must(t, w.WriteText(file, ""))
	}
	must(t, w.Move("src/Shop.luau", "src/shop.luau"))
}

func TestWhatIsReplacedComesBack(t *testing.T) {
	files := map[string]string{"src/a.luau": "a\r\n", "src/d/b.luau": "b", "src/d/e/notes.bin": "\xff\x00"}
	dir, d := open(t, files)
	w := d.Writer("pull", []string{"src"})
	must(t, w.WriteText("src/a.luau", "a\n"))
	if w.Entry() != 0 {
		t.Error("an unchanged file was kept")
	}
	if err := w.ReplaceText("src/a.luau", "stale", "x"); !errors.Is(err, state.ErrChanged) {
		t.Errorf("a stale replacement gave %v", err)
	}
	must(t, w.ReplaceText("src/a.luau", "a\n", "x"))

	// A crash in the middle of a line loses no other item.
	kept, err := os.OpenFile(d.Path("kept", "1.jsonl"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = kept.WriteString(`{"file":"src/`)
	must(t, errors.Join(err, kept.Close()))

	must(t, w.Remove("src/d"))
	if diff := cmp.Diff(map[string]string{"src/a.luau": "x"}, contents(t, dir)); diff != "" {
		t.Fatal(diff)
	}
	entry, err := d.Entry(w.Entry())
	must(t, err)
	restorer := d.Writer("restore", []string{"src"})
	for _, item := range entry.Items {
		must(t, restorer.Restore(item))
	}
	if diff := cmp.Diff(files, contents(t, dir)); diff != "" || entry.Reason != "pull" || restorer.Entry() != 2 {
		t.Errorf("reason %q, entry %d, %s", entry.Reason, restorer.Entry(), diff)
	}
}

func TestLinks(t *testing.T) {
	dir, d := open(t, map[string]string{"src/x": "", "../.git/HEAD": "", "../shared/a.luau": "a", "node_modules/p/b.luau": "b"})
	for link, target := range map[string]string{"a.luau": "../../shared/a.luau", "p": "../node_modules/p"} {
		testenv.Symlink(t, target, filepath.Join(dir, "src", link))
	}
	w := d.Writer("test", []string{"src"})
	must(t, w.WriteText("src/a.luau", "new"))
	must(t, w.Remove("src/a.luau"))
	if got := contents(t, dir)["../shared/a.luau"]; got != "new" {
		t.Errorf("the link's target holds %q", got)
	}
	if err := w.WriteText("src/p/b.luau", "new"); err == nil {
		t.Error("a package was written through a link")
	}
}

func TestRoots(t *testing.T) {
	dir, _ := open(t, map[string]string{
		"default.project.json": `{"tree": {"$className": "Folder", "A": {"$path": "src"}, "B": {"$path": "../b.luau"}}}`,
		"src/d/init.luau":      "", "../b.luau": "",
	})
	p, err := project.Load(filepath.Join(dir, "default.project.json"), project.Options{})
	must(t, err)
	if diff := cmp.Diff([]string{"default.project.json", "src", "../b.luau"}, state.Roots(p.Root)); diff != "" {
		t.Error(diff)
	}
}
