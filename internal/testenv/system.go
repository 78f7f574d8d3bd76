package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// underWine is true when .ci/wine runs the test.
var underWine = runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != ""

// SkipUnderWine skips a test that real Windows can run, with the reason why Wine cannot.
func SkipUnderWine(t testing.TB, reason string) {
	t.Helper()
	if underWine {
		t.Skipf("under Wine, %s", reason)
	}
}

// Symlink makes a symbolic link to a target written with "/". Only on Windows,
// where that takes a privilege, does a failure skip the test.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	SkipUnderWine(t, "making a symbolic link does nothing")
	err := os.Symlink(filepath.FromSlash(target), link)
	if err != nil && runtime.GOOS == "windows" {
		t.Skipf("cannot make symbolic links: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
