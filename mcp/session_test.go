package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestEachTargetHasItsOwnLimitOnPlayers(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		if a.studio != nil {
			a.refused("playtest", args{"op": "multiplayer", "players": 9}, "at most 8")
			return
		}
		a.refused("playtest", args{"op": "multiplayer", "players": 201}, "at most 200")
		a.call("playtest", args{"op": "multiplayer", "players": 20}).is("players", "20")
	})
}

func TestRunTestRefusesAStudioWithOtherCode(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.studio, a.target = a.machine.Studio(t, studiotest.Options{}), "studio"
	a.awaitStudio()
	a.refused("run_test", nil, "does not have the saved code")
	a.call("playtest", args{"op": "run"}).has("note", "does not have the saved code")
}

func TestRunTestCountsAModulesErrorOnce(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.write("src/server/Broken.luau", "\nerror('boom')")
	a.write("src/server/Needs.server.luau", "require(script.Parent.Broken)")
	played := a.call("run_test", nil).is("errors.#", "1", "errors.0.line", "2")
	if strings.Contains(played.text("errors"), "count") {
		t.Errorf("it happened once: %s", played.text("errors"))
	}
}

// It is not parallel, since it measures the whole heap.
func TestEndedPlaytestsAreFreed(t *testing.T) {
	dir := copyOfExample(t)
	parts := make([]string, 3000)
	for n := range parts {
		parts[n] = fmt.Sprintf(`{"name": "Part%d", "className": "Part", "properties": {"Anchored": true}}`, n)
	}
	model := `{"className": "Folder", "children": [` + strings.Join(parts, ",") + `]}`
	check(t, os.WriteFile(filepath.Join(dir, "map", "Parts.model.json"), []byte(model), 0o644))
	a := newAgent(t, dir)
	heapAfter := func(calls int) int64 {
		for range calls {
			a.call("run_test", args{"duration": 0.1, "mode": "Run"}).is("status", "pass")
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first only empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heapAfter(2)
	// One copy of the place is more than this.
	if grown := heapAfter(6) - before; grown > 1<<20 {
		t.Errorf("6 more playtests kept %d KB", grown>>10)
	}
}

func TestRunTestRefusesAScriptInConflict(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	const file = "src/server/Both.server.luau"
	a.write(file, "print('first')")
	a.openStudio()
	a.studio.Run(t, `game.ServerScriptService:FindFirstChild("Both", true).Source = "print('edited in Studio')"`)
	a.write(file, "error('broken')")
	a.refused("run_test", nil, "does not have the saved code of 1 script: "+file)
}
