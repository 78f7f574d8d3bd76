package playtest_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

func noFiles(string) (run.Options, error) { return run.Options{}, nil }

func (r *rig) allow(allowed bool) {
	r.Helper()
	must(0, home.AllowPlaytests(r.machine.Home, allowed))(r.T)
}

func (r *rig) expectLocked(_ any, err error) {
	r.Helper()
	if !errors.Is(err, playtest.ErrLocked) {
		r.Errorf("it was not refused: %v", err)
	}
}

func TestTheLockBindsAgentsAlone(t *testing.T) {
	everywhere(t, map[string]string{"shared/A.spec.luau": "return function() it('a', function() end) end"}, func(r *rig) {
		r.allow(false)
		r.expectLocked(r.Start(r.ctx, r.id, playtest.Start{}))
		agent, nothing := workspace.Settings{Home: r.machine.Home, Agent: true, Timeout: studiotest.Timeout}, func(event.Event) {}
		r.expect(must(r.ws.Test(r.ctx, workspace.TestRequest{Settings: agent}, nothing))(r.T).Passed, "1")
		if r.studio != nil {
			agent.On = "studio"
			r.expectLocked(r.ws.Test(r.ctx, workspace.TestRequest{Settings: agent}, nothing))
		}
		r.expectLocked(r.ws.Play(r.ctx, workspace.PlayRequest{Settings: agent}, nothing))
		r.expect(r.on(event.Edit, "1"), "1")

		r.allow(true)
		r.start(playtest.Start{Mode: target.ModeMultiplayer, Players: 1})
		r.allow(false)
		r.expectLocked(r.AddPlayers(r.ctx, r.id, 1))
		r.expect(describe(r.state()), "multiplayer changed=false [Player1]")
		r.expect(describe(r.stop()), "edit changed=true []")

		user := r.ws.Playtests(workspace.Settings{Home: r.machine.Home})
		defer user.Close()
		r.expect(describe(must(user.Start(r.ctx, r.id, playtest.Start{}))(r.T)), "play changed=true [Player1]")
	})
}

func TestASettingThatCannotBeReadAllowsNothing(t *testing.T) {
	r := newRig(t, nil)
	for text, want := range map[string]string{"{": "unexpected end", `{"format": 1}`: "missing", `{"format": 2, "allowed": true}`: "newer rbxls"} {
		write(t, filepath.Join(r.machine.Home, "playtests.json"), text)
		_, err := r.Start(r.ctx, r.id, playtest.Start{})
		r.expectIn(err, want)
	}
}

func TestAPlaytestThatAnAgentsCodeStartsIsStoppedAndReported(t *testing.T) {
	t.Parallel()
	inStudios(t, nil, func(r *rig) {
		const start = `game:GetService("StudioTestService"):ExecuteRunModeAsync({})`
		r.allow(false)
		r.expectIn(r.on(event.Edit, start), "so rbxls stopped it")
		r.expect(must(r.studio.DataModels())(r.T), "1")
		first := r.await(func(e playtest.Event) bool { return e.Kind == playtest.Ended })

		r.expect(r.on(event.Edit, "task.spawn(function() repeat task.wait() until _G.go "+start+" end) return"), "")
		r.studio.Run(r.T, "_G.go = true")
		second := r.await(func(e playtest.Event) bool { return e.Kind == playtest.Ended && e.Playtest != first.Playtest })
		r.expectIn(must(r.Wait(r.ctx, r.id, studiotest.Timeout))(r.T).Note, "so rbxls stopped it")
		r.expectIn(r.studio.Output(), "so rbxls stopped it")

		for r.studio.PressPlay(1) != nil { // the last is still closing
			r.studio.Run(r.T, "task.wait()")
		}
		r.await(func(e playtest.Event) bool { return e.Line.Message == "client up" && e.Playtest != second.Playtest })
		r.expect(r.on(event.Client, "task.wait(0.5) return player.Name"), `"Player1"`)
		state := r.state()
		r.expect(describe(state)+state.Note, "play changed=false [Player1]")
	})
}

func TestTheWidgetShowsAndSetsTheLock(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil).openStudio(studiotest.Options{})
	r.studio.Click(t, "Turn playtests off")
	r.studio.WaitForWidget(t, "Agents may not start playtests")
	r.expectLocked(r.Start(r.ctx, playtest.SimID, playtest.Start{}))
	r.allow(true)
	r.studio.WaitForWidget(t, "Agents may start playtests")
}
