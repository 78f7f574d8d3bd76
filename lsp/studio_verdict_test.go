package lsp

import (
	"strings"
	"testing"
)

func TestAPlaytestInStudioNamesItsPlaceAtItsStart(t *testing.T) {
	e, window := startWithStudio(t, faultyGame())
	e.execute(commandPlay, object{"on": onStudio, "duration": 0.5})
	e.awaitNotification(`"kind":"playtest"`, `"suite_start"`, `"place":{"name":"Lobby"`)
	e.awaitNotification(`"kind":"playtest"`, `"suite_end"`)
	must(t, window.PressPlay(1))
	e.awaitNotification(`"kind":"playtest"`, `"suite_start"`, `"place":{"name":"Lobby"`)
}

func TestAPlaytestStartedByHandIsJudgedLikeAnyOther(t *testing.T) {
	e, window := startWithStudio(t, map[string]string{
		"default.project.json": strings.Replace(projectFile, "ReplicatedStorage", "ServerScriptService", 1),
		"rbxls.toml":           `warnings = "fail"`,
		"src/Main.server.luau": `warn("careful")`,
	})
	must(t, window.PressPlay(1))
	e.awaitNotification(`"kind":"playtest"`, "careful")
	e.execute(commandStop)
	e.awaitNotification(`"kind":"playtest"`, `"suite_end"`, `"status":"fail"`, "warnings are set to fail")
}
