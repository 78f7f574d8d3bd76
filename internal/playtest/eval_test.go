package playtest_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

func TestCodeSeesTheGamesOwnModules(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		const count = "require(game.ReplicatedStorage.Count).n"
		r.expectIn(r.on(event.Server, count), "no playtest is running")
		r.start(playtest.Start{Mode: target.ModeMultiplayer})
		r.expect(r.on(event.Server, "game.HttpService.HttpEnabled, (pcall(loadstring, ''))"), "false false")
		r.expect(r.on(event.Server, count), "7")
		r.expect(r.on(event.Edit, count), "0")
		r.expect(r.run(playtest.Eval{Side: event.Client, Player: "Player2", Code: count + " += 1 return player.Name, " + count}), `"Player2" 4`)
		r.expect(r.on(event.Client, "player.Name, "+count), `"Player1" 3`)
		r.expect(r.run(playtest.Eval{Side: event.Server, Player: "Player2", Code: "player.Name, (...).a", Args: map[string]int{"a": 5}}), `"Player2" 5`)
		for _, side := range []event.Side{event.Server, event.Client} {
			r.expectIn(r.run(playtest.Eval{Side: side, Player: "Nobody"}), "Player1, Player2")
		}
		// A server's own id means its side.
		result := must(r.Eval(r.ctx, r.state().ServerID, playtest.Eval{Code: count}))(r.T)
		r.expect(string(result.Values[0])+" "+result.ID, "7 "+r.id)
	})
}

func TestValuesOutputAndErrors(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		r.start(playtest.Start{})
		for _, side := range []event.Side{event.Edit, event.Server, event.Client} {
			for code, want := range map[string]string{
				`1, nil, "a\255", { 1, { 2 } }, false`:         `1 null "a\\xFF" [1,[2]] false`,
				`local t = {} t.t = t return t`:                `{"t":"(cycle)"}`,
				`local x = 1`:                                  ``,
				"\nreturn (":                                   "code:2: Expected identifier when parsing expression, got <eof>",
				"\nerror('mine')":                              "code:2: mine",
				"require(game.ReplicatedStorage.Count).fail()": "shared/Count.luau:2: no coins",
				"require(game.ReplicatedStorage.Broken)":       "shared/Broken.luau:2: boom",
			} {
				r.expect(r.on(side, code), want)
			}

			result := must(r.Eval(r.ctx, r.id, playtest.Eval{Side: side, Code: "print('a', { b = 1 })\nwarn('c') task.wait()\n" +
				"return { workspace, Vector3.new(1, 2, 3), 0 / 0 ~= 1 and math.huge, Enum.Material.Wood, { 'x', k = 1 } }"}))(r.T)
			var value any
			must(value, json.Unmarshal(result.Values[0], &value))(r.T)
			r.expect(value, "[map[className:Workspace path:Workspace type:Instance] map[type:Vector3 x:1 y:2 z:3] map[text:inf type:number] "+
				"map[text:Enum.Material.Wood type:EnumItem] map[1:x k:1]]")
			if out := result.Output; len(out) != 2 || out[0].Message != "a {b = 1}" || out[1].Level != event.LevelWarn || out[1].Line != 2 {
				r.Errorf("on %s the output is %+v", side, out)
			}

			large := must(r.Eval(r.ctx, r.id, playtest.Eval{Side: side, Code: "string.rep('x', 2^21)"}))(r.T)
			r.expect(large.Truncated && len(large.Values[0]) < 1<<20+10, "true")
			r.expect(r.run(playtest.Eval{Side: side, Code: "\ntask.wait(3600)", Timeout: 50 * time.Millisecond}), "code:2: Timed out after 0.05 s.")
		}
	})
}

func TestCancellingEndsTheCode(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		start := r.start(playtest.Start{})
		for _, side := range []event.Side{event.Server, event.Client} {
			ctx, cancel := context.WithCancel(r.ctx)
			go func() {
				defer cancel()
				for e := range r.Subscribe(ctx) {
					if e.Line.Message == "begun" && e.Line.Side == side {
						return
					}
				}
			}()
			_, err := r.Eval(ctx, r.id, playtest.Eval{Side: side, Timeout: 1e6 * time.Hour, Code: "_G.thread = coroutine.running() print('begun') while task.wait() do end"})
			r.expect(err, "context canceled")
			r.expect(r.on(side, "repeat task.wait() until coroutine.status(_G.thread) == 'dead' return true"), "true")
		}
		r.expect(r.state().ServerID, start.ServerID)
	})
}

func TestCodeEndsWhenItsPlayerLeaves(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		r.start(playtest.Start{Mode: target.ModeMultiplayer})
		r.expectIn(r.on(event.Client, `game:GetService("StudioTestService"):LeaveTest() task.wait(5)`), "Player1 left the game")
		r.expect(r.state().Players, "[Player2]")
	})
}

func TestAWaitThatIsCancelledLeavesTheGameRunning(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		started := r.start(playtest.Start{Mode: target.ModeRun})
		r.on(event.Server, "task.spawn(function() task.wait(0.5) print('waited') while task.wait() do end end)")
		ctx, cancel := context.WithCancel(r.ctx)
		go func() {
			defer cancel()
			r.awaitLine("waited")
		}()
		_, err := r.Wait(ctx, r.id, 1e6*time.Hour)
		r.expect(err, "context canceled")
		r.expect(r.state().ServerID, started.ServerID)
	})
}
