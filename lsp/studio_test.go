package lsp

import (
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/sync/project"
)

// Studio gives a warning no stack.
const unplacedWarning = "default.project.json:1: no hud (client Player1)"

// startWithStudio has the game's place open in a headless Studio.
func startWithStudio(t *testing.T, files map[string]string) (*editor, *studiotest.Studio) {
	machine := studiotest.NewMachine(t)
	t.Setenv("RBXLS_HOME", machine.Home)
	e := startWithTestView(t, files)
	loaded, err := project.Load(e.path("default.project.json"), project.Options{})
	must(t, err)
	window := machine.Studio(t, studiotest.Options{Name: "Lobby", Place: loaded.Root})
	e.awaitNotification("rbxls/statusChanged", `"studios":["Lobby"]`)
	return e, window
}

func TestLensesForStudio(t *testing.T) {
	e, window := startWithStudio(t, faultyGame())
	equal(t, e.titles(mainScript), []string{"1 Playtest", "1 Playtest in Studio"})
	inStudio := e.lenses(spec)[3].Command
	e.execute(inStudio.Command, inStudio.Arguments[0])
	equal(t, e.titles(spec)[2:], []string{"2 Run test · passed in T in Studio", "2 Run in Studio"})

	equal(t, e.execute(commandPlay, object{"on": onStudio, "duration": 0.5}), "Playtest: 3 errors, 1 warning")
	e.expectShown(serverFails, unplacedWarning)

	window.Close()
	e.awaitNotification("rbxls/statusChanged", `"studios":[]`)
	equal(t, e.titles(mainScript), []string{"1 Playtest"})
}

func TestAPlaytestStartedByHand(t *testing.T) {
	e, window := startWithStudio(t, faultyGame())
	must(t, window.PressPlay(1))
	e.awaitNotification("rbxls/statusChanged", `"playtest":"studio"`)
	e.awaitShown(serverFails, unplacedWarning)
	e.runLens(mainScript, 1)
	e.awaitNotification(`"kind":"playtest"`, `"suite_end"`, `"fail"`)
}
