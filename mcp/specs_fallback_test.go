package mcp_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestSpecsInStudioAndScenariosInTheSimulatorGiveOneReply(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.studio, a.target = a.machine.Studio(t, studiotest.Options{Name: "Lobby"}), "studio"
	a.awaitStudio()
	a.write("src/shared/One.spec.luau", `return function() it("passes", function() end) end`)
	a.write("Scenarios/Broken.luau", `return function() error("broken") end`)
	both := args{"studioId": a.studioID(), "paths": []string{"src/shared/One.spec.luau", "Scenarios/Broken.luau"}}
	a.reply("run_specs", both).
		is("target", "studio", "status", "fail", "passed", "1", "failed", "1", "skipped", "0", "failures.0.file", "Scenarios/Broken.luau").
		has("note", "scenarios ran in the simulator")

	// With nothing named, Studio skips the scenarios, and they are not counted as skipped.
	a.reply("run_specs", args{"studioId": a.studioID()}).
		is("target", "studio", "status", "fail", "failed", "1", "skipped", "0", "failures.0.file", "Scenarios/Broken.luau")
}
