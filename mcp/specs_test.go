package mcp_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/trust"
)

// studioID returns the id of the agent's target.
func (a *agent) studioID() string {
	if a.studio == nil {
		return "sim"
	}
	return a.call("playtest", args{"op": "state"}).text("windowId")
}

func TestSpecsReachAPublishedGameOnlyWithConsent(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.studio, a.target = a.machine.Studio(t, studiotest.Options{Name: "Live", PlaceID: 555, GameID: 9}), "studio"
	a.awaitStudio()
	specs := args{"paths": []string{"src/shared"}}
	a.reply("run_specs", specs).is("target", "sim", "status", "pass")

	specs["studioId"] = a.studioID()
	a.refused("run_specs", specs, `"Live" (place 555)`, "the user runs `rbxls trust live-game 9`")
	project := trust.Of(a.dir)
	project.Home = a.machine.Home
	check(t, project.Grant(trust.LiveGame, "9"))
	a.call("run_specs", specs).is("status", "pass", "placeName", "Live", "placeId", "555")

	// With only scenarios selected, Studio has nothing to run.
	specs["paths"] = []string{"Scenarios/Checkpoint.luau"}
	a.reply("run_specs", specs).is("target", "sim", "status", "pass", "passed", "1", "skipped", "0")
}

func TestAnotherPlaceIsRefusedAsSoonAsTheProjectNamesItsOwn(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.studio, a.target = a.machine.Studio(t, studiotest.Options{Name: "Other", PlaceID: 555}), "studio"
	a.awaitStudio()
	id := a.studioID()
	a.write("rbxls.toml", "PlaceId = 111")
	for _, where := range []args{{}, {"studioId": id}} {
		where["code"] = "workspace:SetAttribute('Ran', true)"
		a.refused("run_code", where, `"Other"`, "555", "111")
	}
	a.refused("run_specs", args{"studioId": id}, "555", "111")
	a.reply("run_specs", args{"paths": []string{"src/shared"}}).is("target", "sim")
	a.write("rbxls.toml", "broken")
	a.refused("run_code", args{"code": "workspace:SetAttribute('Ran', true)"}, "555", "111")
	if got := a.studio.Run(t, "return workspace:GetAttribute('Ran') == true"); got[0] != "false" {
		t.Errorf("code ran there: %v", got)
	}
}

func TestSpecsGiveTheRunsReasonsAndWarnings(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	check(t, os.WriteFile(filepath.Join(a.dir, "..", "Stubs.luau"), []byte("return {}"), 0o644))
	a.write("rbxls.toml", "stubs = '../Stubs.luau'")
	a.call("run_specs", args{"paths": []string{"src/shared"}}).is("status", "pass", "warnings.#", "1").has("warnings.0.message", "outside its repository")
	a.refused("run_specs", args{"name": "no such test"}, "warning: ../Stubs.luau")
}

func TestSaveScenarioWritesNothingOutsideUnasked(t *testing.T) {
	t.Parallel()
	a, outside := newAgent(t, copyOfExample(t)), t.TempDir()
	check(t, os.RemoveAll(filepath.Join(a.dir, "Scenarios")))
	testenv.Symlink(t, outside, filepath.Join(a.dir, "Scenarios"))
	a.call("playtest", args{"op": "play"})
	a.waitFor("true")
	a.refused("save_scenario", args{"name": "Saved"}, "consent")
	if entries, _ := os.ReadDir(outside); len(entries) > 0 {
		t.Errorf("it wrote %v", entries)
	}
}
