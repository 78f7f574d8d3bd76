package lsp

import (
	"os"
	"path/filepath"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace/results"
)

const (
	mainScript = "src/Main.server.luau"
	gameFile   = `{"name": "Game", "tree": {"$className": "DataModel", "ServerScriptService": {"Game": {"$path": "src"}},
		"StarterPlayer": {"StarterPlayerScripts": {"Hud": {"$path": "Hud.client.luau"}}}}}`
	faultyMain = `local function pay(wallet)
	return wallet.coins
end
for _ = 1, 3 do task.spawn(function() pay(nil) end) end
`
	serverFails = "Main.server.luau:2: attempt to index nil with 'coins' (server, 3 times)"
)

func faultyGame() map[string]string {
	return map[string]string{
		"default.project.json": gameFile, mainScript: faultyMain, "Hud.client.luau": "print('hello')\nwarn('no hud')",
		spec: specOf(`it("a", function() end)`),
	}
}

func TestPlaytestDiagnostics(t *testing.T) {
	e := start(t, faultyGame())
	e.configure(object{"players": 2, "duration": 1})
	equal(t, e.titles(mainScript), []string{"1 Playtest"})
	equal(t, e.runLens(mainScript, 1), "Playtest: 3 errors, 2 warnings")
	const warned = "Hud.client.luau:2: no hud (client Player1; client Player2)"
	e.expectShown(warned, serverFails)
	equal(t, e.related(mainScript)[:2], []string{"Main.server.luau:2: in function pay", "Main.server.luau:4: in an unnamed function"})
	equal(t, e.firstShown("Hud.client.luau").Severity, protocol.DiagnosticSeverityWarning)

	e.runLens(spec, 2)
	e.open(mainScript)
	e.change(mainScript, edit(1, 0, 0, "-- above\n"))
	e.expectShown(warned, "Main.server.luau:3: (server, 3 times)")
	e.change(mainScript, edit(3, 8, 8, "wallet and "))
	e.expectShown(warned, "Main.server.luau:3: (server, 3 times; stale: the line has changed)")
	equal(t, e.firstShown(mainScript).Severity, protocol.DiagnosticSeverityInformation)

	e.execute(commandPlay, object{"players": 1})
	e.expectShown("Hud.client.luau:2: no hud (client Player1)")
	e.execute(commandClear)
	e.expectShown()
}

func TestStoppingAPlaytest(t *testing.T) {
	files := faultyGame()
	files["Hud.client.luau"] = "print('begun') for n = 1, 500 do warn(n) end\nwhile task.wait() do string.rep('x', 1e5) end"
	files[mainScript], files["rbxls.toml"] = "", `timeout = "1h"`
	e := startWithTestView(t, files)
	ended := make(chan error, 1)
	go func() {
		_, err := e.try(commandPlay, object{"duration": 80000})
		ended <- err
	}()
	e.awaitNotification("rbxls/statusChanged", `"playtest":"sim"`)
	e.awaitNotification(`"kind":"playtest"`, "begun")
	equal(t, e.titles(mainScript), []string{"1 Stop the playtest"})
	equal(t, e.runLens(mainScript, 1), "Playtest stopped: 0 errors, 500 warnings")
	must(t, <-ended)
	shown, _ := e.showing(nil)
	equal(t, len(shown), results.MaxPerLine)
	e.awaitNotification(`"kind":"playtest"`, `"suite_end"`)
	e.awaitNotification(`rbxls/statusChanged {"studios":[],"locked":false}`)
}

func TestPlaytestLock(t *testing.T) {
	home := t.TempDir()
	t.Setenv("RBXLS_HOME", home)
	e := startWithTestView(t, nil)
	e.execute(commandLock)
	e.awaitNotification(`"locked":true`)
	if playtest.Permit(studio.Options{Home: home}) == nil {
		t.Error("agents may still playtest")
	}
	must(t, os.Remove(filepath.Join(home, "playtests.json")))
	e.awaitNotification(`"locked":false`)
}
