package watch

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/sync/project"
)

func TestExtraFilesAreWatched(t *testing.T) {
	for _, poll := range []bool{false, true} {
		dir, outside := t.TempDir(), filepath.ToSlash(filepath.Join(t.TempDir(), "runner.luau"))
		write := func(name, text string) {
			t.Helper()
			file := paths.From(dir, name)
			_ = os.MkdirAll(filepath.Dir(file), 0o777)
			if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		write("default.project.json", `{"name": "G", "tree": {"$className": "Folder"}}`)
		delays := defaultDelays
		delays.backupScan = time.Hour // so that only an event can show a change
		file := filepath.Join(dir, "default.project.json")
		load := project.Options{Extra: func() []string { return []string{"Scenarios", outside} }}
		w := start(file, Options{Load: load}, delays, newNotifier(project.RealDir(file), poll))
		defer w.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		await := func(sizes map[string]int64, broken bool) {
			t.Helper()
			for state := range w.States(ctx) {
				if broken == (state.Err != nil) && maps.EqualFunc(state.Extra, sizes, func(v project.FileVersion, size int64) bool { return v.Size() == size }) {
					return
				}
			}
			t.Fatalf("poll %t: got %v, want %v", poll, slices.Collect(maps.Keys(w.State().Extra)), sizes)
		}

		write("Scenarios/Shop/Buy.luau", "1")
		write("Scenarios/.hidden", "1")
		await(map[string]int64{"Scenarios/Shop/Buy.luau": 1}, false)
		write("Scenarios/Shop/Buy.luau", "12")
		await(map[string]int64{"Scenarios/Shop/Buy.luau": 2}, false)
		write("default.project.json", "{")
		await(map[string]int64{"Scenarios/Shop/Buy.luau": 2}, true)
		write(outside, "123")
		await(map[string]int64{"Scenarios/Shop/Buy.luau": 2, outside: 3}, true)
		if err := os.RemoveAll(filepath.Join(dir, "Scenarios")); err != nil {
			t.Fatal(err)
		}
		await(map[string]int64{outside: 3}, true)
	}
}
