package watch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAWatchedFolderMovedOntoAnotherCanBeUnwatched(t *testing.T) {
	root := t.TempDir()
	at := func(name string) string { return filepath.Join(root, name) }
	if err := errors.Join(os.MkdirAll(at("a/inner"), 0o755), os.MkdirAll(at("b/inner"), 0o755)); err != nil {
		t.Fatal(err)
	}
	n := newNotifier(root, false)
	defer n.close()
	n.Folder("a/inner")
	n.Folder("b/inner")
	if err := errors.Join(os.Rename(at("b"), at("old")), os.Rename(at("a"), at("b"))); err != nil {
		t.Fatal(err)
	}
	n.Folder("b/inner")

	n.unwatch(func(string) bool { return true }, func(string) {})
	if n.source != nil && len(n.source.WatchList()) > 0 {
		t.Errorf("still watching %q", n.source.WatchList())
	}
}
