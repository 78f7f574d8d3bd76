// Package testenv finds what the project's own tests need from outside their
// package: other programs, reference data and the rbxls binary.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Program returns the path of an outside program. Where it is missing the test
// skips, but in CI it fails, so that a broken install cannot pass unseen.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// Missing skips the test for this reason, or fails it in CI.
func Missing(t testing.TB, reason string) {
	t.Helper()
	SkipUnderWine(t, reason+": the programs installed here are Linux's")
	if os.Getenv("CI") != "" {
		t.Fatalf("%s, and CI must have it: see .ci/tools", reason)
	}
	t.Skipf("%s: .ci/tools installs it", reason)
}

// Root returns the repository's folder.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startDir; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatalf("no go.mod at or above %s", startDir)
		}
	}
}

// startDir is read before any test can change folder.
var startDir, _ = os.Getwd()

// SharedData returns the path of a file or folder, written with "/", in the
// reference data beside the repository. Without it the test skips, but in CI it
// fails where ../shared is there and the data is not.
func SharedData(t testing.TB, name string) string {
	t.Helper()
	return dataIn(t, filepath.Join(Root(t), "..", "shared"), name)
}

func dataIn(t testing.TB, shared, name string) string {
	t.Helper()
	path := filepath.Join(shared, "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if _, err := os.Stat(shared); err == nil && os.Getenv("CI") != "" {
		t.Fatalf("../shared is here, but it lacks data/%s, and CI must have it", name)
	}
	t.Skipf("the reference data ../shared/data/%s is absent", name)
	return ""
}

var binary struct {
	once   sync.Once
	path   string
	output []byte
	err    error
}

// Binary returns the path of rbxls, built once per test process. It lives in
// the ignored .tools folder, where Go links it again only after a change.
func Binary(t testing.TB) string {
	t.Helper()
	root := Root(t)
	if underWine {
		return filepath.Join(root, ".tools", "wine", "rbxls.exe") // .ci/wine has built it
	}
	binary.once.Do(func() {
		dir := filepath.Join(root, ".tools", "test", filepath.Base(startDir))
		binary.path = filepath.Join(dir, "rbxls")
		if runtime.GOOS == "windows" {
			binary.path += ".exe"
		}
		build := exec.Command("go", "build", "-buildvcs=false", "-o", binary.path, "./cmd/rbxls")
		build.Dir = root
		binary.output, binary.err = build.CombinedOutput()
	})
	if binary.err != nil {
		t.Fatalf("building rbxls: %v\n%s", binary.err, binary.output)
	}
	return binary.path
}
