package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func (g *game) setIDs(keys string) {
	g.write("default.project.json", strings.Replace(defaultProject, "{", "{"+keys, 1))
}

func TestAnotherPlaceIsRefused(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{"src/A.spec.luau": passingSpec, "mark.luau": "workspace:SetAttribute('Ran', true)"})
	window := machine.Studio(t, studiotest.Options{Name: "Other", PlaceID: 555, GameID: 9})
	const mark = "exec mark.luau --on studio --timeout 1m"
	g.setIDs(`"placeId": 111, "gameId": 9,`)
	g.refuses(g.dir, `"Other" open, which is not the place that is needed: its id is 555, and the project's place is 111`,
		mark, "test --on studio", "play --on studio", "pull", "snapshot")
	for _, keys := range []string{`"gameId": 8,`, `"servePlaceIds": [111],`, `"placeId": 555, "blockedPlaceIds": [555],`} {
		g.setIDs(keys)
		g.refuses(g.dir, "not the place", mark)
	}
	if got := window.Run(t, "return workspace:GetAttribute('Ran') == true"); got[0] != "false" {
		t.Errorf("code ran there: %v", got)
	}

	for _, keys := range []string{``, `"gameId": 9,`, `"placeId": 555,`, `"placeId": 111, "servePlaceIds": [111, 555],`} {
		g.setIDs(keys)
		stdout, stderr := g.rbxls(0, strings.Fields(mark)...)
		contains(t, stderr, `In Studio: "Other" (place 555)`)
		lacks(t, stdout, "Other")
	}
}

func TestAPlaceThatIsNotPublishedIsTakenAndNamed(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{"src/A.spec.luau": passingSpec})
	machine.Studio(t, studiotest.Options{Name: "Built"})
	g.setIDs(`"placeId": 111, "gameId": 9,`)
	stdout, stderr := g.rbxls(0, "test", "--on", "studio", "--timeout", "1m")
	contains(t, stdout+stderr, `"Built" (not published)`)
}

func TestSpecsInAPublishedGameNeedConsent(t *testing.T) {
	t.Parallel()
	g, machine := gameOnMachine(t, map[string]string{"src/A.spec.luau": passingSpec})
	machine.Studio(t, studiotest.Options{Name: "Live", PlaceID: 555, GameID: 9})
	g.rbxls(0, "trust", "live-game", "90")
	g.refuses(g.dir, "`rbxls trust live-game 9`", "test --on studio", "play --collect --on studio")
	g.rbxls(0, "trust", "live-game", "9")
	stdout, _ := g.rbxls(0, "test", "--on", "studio", "--timeout", "1m", "--json")
	contains(t, stdout, `"place":{"name":"Live","placeId":555,"gameId":9}`)
}

func TestEveryCommandTakesThePortOfTheSettings(t *testing.T) {
	t.Parallel()
	port := studiotest.FreePort(t)
	g, _ := gameOnMachine(t, map[string]string{"src/A.luau": "", "rbxls.toml": fmt.Sprintf("port = %d", port)})
	startUntil(t, g.background("serve", "--yes"), fmt.Sprintf("`rbxls plugin install --port %d`", port))
	headless := g.background("studio", "--headless")
	g.check(headless.Start())
	t.Cleanup(func() { _ = headless.Wait() }) // its context has ended it

	g.rbxls(0, "exec", "src/A.luau", "--on", "studio", "--timeout", "1m")
	g.rbxls(0, "snapshot")
	stdout, _ := g.rbxls(0, "doctor")
	contains(t, stdout, fmt.Sprintf("%d is shared", port), "in the headless Studio")

	startUntil(t, g.agentCalling("list_studios"), `"target":"studio"`)
}
