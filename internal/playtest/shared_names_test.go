package playtest_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
)

func TestCodeInTheSimulatorTellsApartScriptsThatShareAName(t *testing.T) {
	const source = "return function()\n\terror('mine')\nend"
	r := newRig(t, map[string]string{"shared/A.B.luau": source, "shared/A/B.luau": source})
	r.start(playtest.Start{})
	r.expect(r.on(event.Server, "require(game.ReplicatedStorage.A.B)()"), "shared/A/B.luau:2: mine")
	r.expect(r.on(event.Server, "require(game.ReplicatedStorage['A.B'])()"), "shared/A.B.luau:2: mine")
}
