package paths_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/testenv"
)

func TestRealFollowsLinksToFilesThatDoNotExist(t *testing.T) {
	dir := paths.Real(t.TempDir())
	if err := os.MkdirAll(filepath.Join(dir, "far", "deep"), 0o755); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"near": "far/deep", "gone": "far/new/", "chain": "gone", "up": "near/../new.txt", "loop": "loop"} {
		testenv.Symlink(t, target, filepath.Join(dir, link))
	}
	for path, want := range map[string]string{
		"near/a/b.txt": "far/deep/a/b.txt",
		"chain/b.txt":  "far/new/b.txt",
		"up":           "far/new.txt",
		"loop":         "loop",
	} {
		if got := paths.Real(filepath.Join(dir, path)); got != filepath.Join(dir, want) {
			t.Errorf("%s leads to %s, want %s", path, got, want)
		}
	}
}
