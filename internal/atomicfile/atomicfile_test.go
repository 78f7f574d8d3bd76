package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rbxls/rbxls/internal/testenv"
)

func write(t *testing.T, name, text string, perm os.FileMode) {
	t.Helper()
	if err := Write(name, []byte(text), perm); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(name); err != nil || string(got) != text {
		t.Fatalf("read %q, %v; want %q", got, err, text)
	}
}

func TestReplacesContentAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "a.luau")
	write(t, name, "old", 0o600)
	write(t, name, "", 0o644)
	if info, _ := os.Stat(name); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWritesThroughALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	write(t, target, "old", 0o644)
	testenv.Symlink(t, "target", link)
	write(t, link, "new", 0o644)
	if got, _ := os.ReadFile(target); string(got) != "new" {
		t.Errorf("the target holds %q", got)
	}
}

func TestWritesToTheNullDevice(t *testing.T) {
	if err := WriteDerived(os.DevNull, []byte("gone")); err != nil {
		t.Error(err)
	}
}
