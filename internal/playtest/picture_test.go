package playtest_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// The sign spans the edge between two of CaptureService's tiles.
var signGame = map[string]string{"client/Sign.client.luau": `
	local sign = Instance.new("TextLabel", Instance.new("ScreenGui", game.Players.LocalPlayer.PlayerGui))
	sign.Text, sign.Position, sign.Size = game.Players.LocalPlayer.Name, UDim2.fromOffset(900, 0), UDim2.fromOffset(250, 50)`}

func withCaptureQuirks(t *testing.T, quirks simstudio.CaptureQuirks) *rig {
	t.Parallel()
	return newRig(t, signGame).openStudio(studiotest.Options{Quirks: simstudio.Quirks{CaptureQuirks: quirks}})
}

// captures checks the viewport against the simulator's own schematic, which the headless Studio shows in it.
func (r *rig) captures(player string, view target.View, side event.Side, route string) {
	r.Helper()
	look := target.Look{Player: player}
	got := must(r.Picture(r.ctx, r.id, target.Shot{Look: look}))(r.T)
	want := must(r.Picture(r.ctx, playtest.SimID, target.Shot{View: view, Look: look}))(r.T)
	if got.Target != "studio" || got.Side != side || got.Route != route || !got.Headless {
		r.Errorf("got the %s of %s by %s", got.Side, got.Target, got.Route)
	}
	if !bytes.Equal(got.Image.Pix, want.Image.Pix) {
		r.Errorf("%s changed the picture", route)
	}
}

func (r *rig) cannotPicture(shot target.Shot, parts ...string) {
	r.Helper()
	_, err := r.Picture(r.ctx, r.id, shot)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			r.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func (r *rig) playOnBoth(start playtest.Start) {
	r.Helper()
	must(r.Start(r.ctx, playtest.SimID, start))(r.T)
	r.start(start)
	for _, player := range r.state().Players {
		r.run(playtest.Eval{Side: event.Client, Player: player, Code: `player.PlayerGui:WaitForChild("ScreenGui")`})
	}
}

func TestTheViewportIsCapturedInEveryMode(t *testing.T) {
	r := withCaptureQuirks(t, simstudio.CaptureQuirks{})
	r.captures("", target.Map, event.Edit, "StudioCaptureService")
	r.cannotPicture(target.Shot{Look: target.Look{Player: "Player1"}}, "no playtest is running")
	r.cannotPicture(target.Shot{View: target.Map}, "only its viewport", "sim")

	r.start(playtest.Start{Mode: target.ModeRun})
	r.captures("", target.Map, event.Server, "StudioCaptureService")
	r.stop()

	r.playOnBoth(playtest.Start{Mode: target.ModeMultiplayer})
	r.captures("Player2", target.Screen, event.Client, "StudioCaptureService")
	r.cannotPicture(target.Shot{Look: target.Look{Player: "Nobody"}}, `no player named "Nobody"`)
}

func TestAClientsCaptureIsReadInEdit(t *testing.T) {
	r := withCaptureQuirks(t, simstudio.CaptureQuirks{NoStudioCapture: true})
	r.playOnBoth(playtest.Start{})
	r.captures("", target.Screen, event.Client, "CaptureService")
}

func TestTheUsersNoIsNotGotAround(t *testing.T) {
	r := withCaptureQuirks(t, simstudio.CaptureQuirks{DenyScreenshots: true})
	r.cannotPicture(target.Shot{}, "did not give rbxls permission")
	r.start(playtest.Start{})
	r.cannotPicture(target.Shot{}, "did not give rbxls permission")
}

func TestAViewportThatIsNotDrawnIsNoPicture(t *testing.T) {
	t.Parallel()
	t.Run("minimised", func(t *testing.T) {
		withCaptureQuirks(t, simstudio.CaptureQuirks{Minimised: true}).cannotPicture(target.Shot{Timeout: 100 * time.Millisecond},
			"StudioCaptureService: no picture came in 0.1 s", "  CaptureService: no picture came", "not minimised")
	})
	t.Run("black", func(t *testing.T) {
		withCaptureQuirks(t, simstudio.CaptureQuirks{BlackFrames: true, NoStudioCapture: true}).cannotPicture(target.Shot{},
			"Feature not supported yet", "CaptureService: the picture is all one colour")
	})
}

func TestAnOlderPluginCannotCapture(t *testing.T) {
	t.Parallel()
	newRig(t, nil).openStudio(studiotest.Options{EditPlugin: func(plugin *tree.Instance) {
		plugin.Children = slices.DeleteFunc(slices.Clone(plugin.Children), func(child *tree.Instance) bool { return child.Name == "Capture" })
	}}).cannotPicture(target.Shot{}, "rbxls plugin install")
}
