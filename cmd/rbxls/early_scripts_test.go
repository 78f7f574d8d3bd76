package main

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func TestAFailedRunInStudioNamesTheScriptsThatRanFirst(t *testing.T) {
	t.Parallel()
	const gravitySpec = `return function() it("falls", function() expect(workspace.Gravity > 100).to.equal(true) end) end`
	g, machine := gameOnMachine(t, map[string]string{"src/A.spec.luau": passingSpec, "src/B.spec.luau": gravitySpec})
	machine.Studio(t, studiotest.Options{}).Run(t, `for _, name in {"Moon", "Off"} do
		local script = Instance.new("Script", game.ServerScriptService)
		script.Name, script.Source, script.Disabled = name, "workspace.Gravity = 50", name == "Off"
	end`)
	const note = "could stop them: ServerScriptService.Moon. Properties"
	if stdout, stderr := g.rbxls(1, "test", "--on", "studio"); !strings.Contains(stdout+stderr, note) {
		t.Errorf("the script is not named:\n%s%s", stdout, stderr)
	}
	if stdout, stderr := g.rbxls(0, "test", "src/A.spec.luau", "--on", "studio"); strings.Contains(stdout+stderr, "Moon") {
		t.Errorf("a run that passes names it:\n%s%s", stdout, stderr)
	}
}
