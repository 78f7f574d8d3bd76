package sourcemap

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/sync/project"
)

func TestSourcesAreListedByTheirRealPaths(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"work/game/default.project.json": `{"tree": {"$path": "src", "Up": {"$path": "../shared/up.luau"}}}`,
		"work/game/src/dir":              "-> ../../shared/dir",
		"work/game/src/file.luau":        "-> ../../shared/up.luau",
		"work/shared/dir/init.luau":      "",
		"work/shared/dir/a.luau":         "",
		"work/shared/up.luau":            "",
		"shortcut":                       "-> work/game",
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(content, "-> "); !isLink {
			if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		} else {
			testenv.Symlink(t, target, file)
		}
	}
	loaded, err := project.Load(filepath.Join(dir, "shortcut", "default.project.json"), project.Options{OmitSources: true})
	if err != nil {
		t.Fatal(err)
	}
	var root node
	if err := json.Unmarshal(Encode(loaded, Options{}), &root); err != nil {
		t.Fatal(err)
	}
	const want = "game default.project.json dir ../shared/dir/init.luau a ../shared/dir/a.luau file ../shared/up.luau Up ../shared/up.luau"
	if got := strings.Join(flatten(&root), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func flatten(n *node) []string {
	list := append([]string{n.Name}, n.FilePaths...)
	for _, child := range n.Children {
		list = append(list, flatten(child)...)
	}
	return list
}
