package playtest_test

import (
	"context"
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// Messages of the right form and the wrong content, as a faulty build of either end would send.

var garbles = flag.Int("garbles", 300, "how many garbled calls each test makes")

// briefly gives up on a call that waits, as a garbled one may for good.
func briefly(ctx context.Context, call func(context.Context)) {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	call(ctx)
}

func TestGarbledCallsLeaveAPlaytestWorking(t *testing.T) {
	t.Parallel()
	type params = map[string]any
	node := params{"name": "n", "class": "Folder", "children": []any{params{"name": "m", "class": "ModuleScript", "text": "return function() end"}}}
	calls := map[string]params{
		"playtest.state":        {},
		"playtest.idle":         {"test": "t"},
		"playtest.awaitPlayers": {"count": 1},
		"playtest.addPlayers":   {"count": 1},
		"console.read":          {"after": 0},
		"console.mark":          {},
		"stats.read":            {},
		"eval.run":              {"key": "k", "runtime": node, "source": "return 1", "request": "{}"},
		"job.start":             {"id": "j", "runtime": node, "main": []string{"m"}, "modules": []any{params{"path": []string{"a"}, "source": ""}}},
		"job.fetch":             {"id": "j"},
		"job.stop":              {"id": "j"},
		"client.call":           {"player": "", "method": "console.read", "params": params{"after": 0}},
	}
	odd := []any{nil, true, -1, 0.5, 1e300, "", "x", []any{}, []any{[]any{}}, params{"name": 1}, node}

	r := newRig(t, nil).openStudio(studiotest.Options{})
	r.start(playtest.Start{})
	sessions, methods, random := r.Bridge().Sessions(), slices.Sorted(maps.Keys(calls)), rand.New(rand.NewPCG(1, 3))
	var calling sync.WaitGroup
	for n := range *garbles {
		method, session := methods[random.IntN(len(methods))], sessions[random.IntN(len(sessions))]
		sent := odd[random.IntN(len(odd))]
		if fields := slices.Sorted(maps.Keys(calls[method])); len(fields) > 0 && random.IntN(4) > 0 {
			changed := maps.Clone(calls[method])
			changed[fields[random.IntN(len(fields))]], sent = sent, changed
		}
		if session.Info().Role == studio.Server && random.IntN(3) == 0 {
			method, sent = "client.call", params{"method": method, "params": sent}
		}
		calling.Go(func() { briefly(r.ctx, func(ctx context.Context) { _ = session.Call(ctx, method, sent, nil) }) })
		if n%50 == 49 {
			calling.Wait()
		}
	}
	calling.Wait()

	for _, side := range []event.Side{event.Edit, event.Server, event.Client} {
		r.expect(r.on(side, "print('still') return 1"), "1")
	}
	r.expectIn(r.console(), "Player1 print: still")
	r.expect(slices.Equal(sessions, r.Bridge().Sessions()), "true")
	r.expect(describe(r.stop()), "edit changed=true []")
}

// garbling is put before the plugin's own reply, and changes about one value in six while Workspace says so.
const garbling = `local random = Random.new(1)
local ODD = { true, -1, 0.5, 1e15, "", "x", "{", "play", "error", {}, { {} }, { a = 1 }, '{"values": ["{"], "output": [{}], "failure": {}}' }
local function garble(value)
	if workspace:GetAttribute("Garble") and random:NextInteger(1, 6) == 1 then
		return ODD[random:NextInteger(0, #ODD)]
	elseif type(value) == "table" then
		value = table.clone(value)
		for key, item in value do
			value[key] = garble(item)
		end
	end
	return value
end `

func TestGarbledRepliesNeverCrashAManager(t *testing.T) {
	t.Parallel()
	r := newRig(t, map[string]string{"server/Main.server.luau": "while task.wait(0.05) do task.spawn(error, 'again') end"})
	r.openStudio(studiotest.Options{EditPlugin: func(plugin *tree.Instance) {
		const reply = "(handle(header, text, request))"
		peer := plugin.Find("Bridge", "Peer")
		r.expectIn(peer.Source(), reply)
		peer.Properties["Source"] = garbling + strings.Replace(peer.Source(), reply, "garble("+reply+")", 1)
	}})
	r.start(playtest.Start{})
	for _, side := range []event.Side{event.Server, event.Edit} {
		r.on(side, `workspace:SetAttribute("Garble", true)`)
	}

	calls := []func(context.Context) (any, error){
		func(ctx context.Context) (any, error) { return r.State(ctx, r.id) },
		func(ctx context.Context) (any, error) { return r.Console(ctx, r.id, playtest.Query{Limit: 5}) },
		func(ctx context.Context) (any, error) { return r.Stats(ctx, r.id, event.Client, "") },
		func(ctx context.Context) (any, error) { return r.AddPlayers(ctx, r.id, 1) },
		func(ctx context.Context) (any, error) { return r.Eval(ctx, r.id, playtest.Eval{Code: "1"}) },
		func(ctx context.Context) (any, error) {
			return r.Eval(ctx, r.id, playtest.Eval{Code: "1", Side: event.Client})
		},
	}
	var calling sync.WaitGroup
	for range *garbles / 30 {
		for n := range 30 {
			calling.Go(func() {
				briefly(r.ctx, func(ctx context.Context) {
					result, err := calls[n%len(calls)](ctx)
					if _, unfit := json.Marshal(result); err == nil && unfit != nil || err != nil && err.Error() == "" {
						t.Errorf("call %d gave %+v, which cannot be shown: %v", n%len(calls), result, unfit)
					}
				})
			})
		}
		calling.Wait()
	}

	r.studio.Run(t, `workspace:SetAttribute("Garble", nil)`)
	must(0, r.studio.PressStop())(t)
	r.studio.WaitFor(t, `#game:GetService("PluginConnectionService"):GetPluginConnectionsOfType("Test") == 0`)
	r.start(playtest.Start{Mode: target.ModeRun})
	r.expect(r.on(event.Server, "print('sane') return 1"), "1")
	r.awaitLine("sane")
}
