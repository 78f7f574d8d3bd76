package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// RobloxTS returns a copy of a project in internal/robloxts/testdata, as after `npm install`. It has not been compiled.
func RobloxTS(t testing.TB, name string) string {
	t.Helper()
	Program(t, "node")
	installed := filepath.Join(Root(t), ".tools", "roblox-ts", "node_modules")
	if _, err := os.Stat(installed); err != nil {
		Missing(t, "roblox-ts is not in .tools")
	}
	dir := filepath.Join(t.TempDir(), name)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(Root(t), "internal", "robloxts", "testdata", name))); err != nil {
		t.Fatal(err)
	}
	// The game holds these, so they must be inside the project.
	for _, scope := range []string{"@rbxts", "@rbxts-js", "@flamework"} {
		if err := os.CopyFS(filepath.Join(dir, "node_modules", scope), os.DirFS(filepath.Join(installed, scope))); err != nil {
			t.Fatal(err)
		}
	}
	for _, tool := range []string{"roblox-ts", "rbxts-transformer-flamework"} {
		Symlink(t, filepath.Join(installed, tool), filepath.Join(dir, "node_modules", tool))
	}
	return dir
}
