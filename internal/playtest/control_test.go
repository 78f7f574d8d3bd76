package playtest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"runtime/pprof"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/studiotarget"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
)

func TestAMultiplayerTestTakesALateJoinerAndReportsBack(t *testing.T) {
	everywhere(t, map[string]string{"server/Match.server.luau": `
		local tests, Players = game:GetService("StudioTestService"), game:GetService("Players")
		repeat task.wait() until #Players:GetPlayers() == tests:GetTestArgs().full and workspace:GetAttribute("Go")
		tests:EndTest({ late = Players:GetPlayers()[3].Name })`,
	}, func(r *rig) {
		state := r.start(playtest.Start{Mode: target.ModeMultiplayer, Args: json.RawMessage(`{"full": 3}`)})
		r.expect(describe(state), "multiplayer changed=true [Player1 Player2]")
		r.expect(state.ServerID != "" && state.ServerID != r.id && state.Note == "", "true")
		r.expect(describe(must(r.AddPlayers(r.ctx, state.ServerID, 0))(r.T)), "multiplayer changed=true [Player1 Player2 Player3]")
		r.expect(r.run(playtest.Eval{Side: event.Client, Player: "Player3", Code: "#game.Players:GetPlayers()"}), "3")
		limit := map[bool]int{true: 200, false: 8}[r.studio == nil]
		_, err := r.AddPlayers(r.ctx, r.id, limit-2)
		r.expectIn(err, fmt.Sprintf("cannot have %d players", limit+1))

		r.on(event.Server, `workspace:SetAttribute("Go", true)`)
		r.expect(describe(must(r.Wait(r.ctx, r.id, studiotest.Timeout))(r.T)), `edit changed=false [] {"late":"Player3"}`)
	})
}

func TestStartingAndStopping(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		r.expect(describe(r.stop()), "edit changed=false []")
		_, err := r.AddPlayers(r.ctx, r.id, 1)
		r.expect(errors.Is(err, target.ErrNoPlaytest), "true")

		r.expect(describe(r.start(playtest.Start{Mode: target.ModeRun})), "run changed=true []")
		r.expectIn(r.on(event.Client, "1"), "no player is in the game")
		r.expect(r.on(event.Server, `game.RunService:IsRunMode(), Instance.new("Part", workspace).Name`), `true "Part"`)
		_, err = r.Start(r.ctx, r.id, playtest.Start{})
		r.expect(errors.Is(err, target.ErrRunning), "true")
		r.expect(describe(r.stop()), "edit changed=true []")

		r.expect(describe(r.start(playtest.Start{})), "play changed=true [Player1]")
		r.expect(r.on(event.Server, `workspace:FindFirstChild("Part")`), "null")
		_, err = r.AddPlayers(r.ctx, r.id, 1)
		r.expectIn(err, "a multiplayer test")
		stats := must(r.Stats(r.ctx, "", "", ""))(r.T)
		r.expect(stats.ID == r.id && stats.Figures["InstanceCount"] > 20, "true")

		// The reply leaves before the server does.
		r.expect(r.on(event.Server, `game:GetService("StudioTestService"):EndTest(5) return "told"`), `"told"`)
		r.expect(describe(must(r.Wait(r.ctx, r.id, studiotest.Timeout))(r.T)), "edit changed=false [] 5")
	})
}

func TestATestThatEndsAtOnceKeepsItsResultAndItsOutput(t *testing.T) {
	everywhere(t, map[string]string{"server/Main.server.luau": `print("brief") game:GetService("StudioTestService"):EndTest("over")`}, func(r *rig) {
		r.expect(r.start(playtest.Start{Mode: target.ModeRun}).Changed, "true")
		r.expect(describe(must(r.Wait(r.ctx, r.id, studiotest.Timeout))(r.T)), `edit changed=false [] "over"`)
		r.await(func(e playtest.Event) bool { return e.Kind == playtest.Ended })
		r.expect(r.console(), "[server print: brief]")
	})
}

func TestTheSimulatorsTimePassesOnlyDuringCalls(t *testing.T) {
	r := newRig(t, map[string]string{"server/Busy.server.luau": "while task.wait() do for _ = 1, 1e4 do end end"})
	r.start(playtest.Start{})
	r.state()
	r.console()
	must(r.Studios(r.ctx))(t)
	r.expect(r.on(event.Server, "task.wait(20) return math.floor(time())"), "22")
	costliest := must(r.Stats(r.ctx, r.id, "", ""))(t).Scripts[0]
	r.expect(costliest.File == "server/Busy.server.luau" && costliest.Resumes > 1200, "true")
}

func TestWhereACallWithNoIDGoes(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	goes := func() string { return must(r.Resolve(r.ctx, ""))(t).ID }
	r.expect(goes(), "sim")
	first := r.openStudio(studiotest.Options{Name: "First"}).id
	r.expect(goes(), first)
	must(r.Start(r.ctx, playtest.SimID, playtest.Start{}))(t)
	r.expect(goes(), "sim")
	must(r.Stop(r.ctx, ""))(t)

	r.openStudio(studiotest.Options{Name: "First", Quirks: simstudio.Quirks{NoPluginConnections: true}})
	_, err := r.Resolve(r.ctx, "")
	r.expectIn(err, "several places open")
	r.expect(describe(r.start(playtest.Start{})), "play changed=true [Player1]")
	r.expect(goes(), r.id)
	var modes []target.Mode
	for _, s := range must(r.Studios(r.ctx))(t) {
		modes = append(modes, s.Mode)
	}
	r.expect(modes, "[edit play edit]")
	_, err = r.State(r.ctx, "absent")
	r.expectIn(err, first+" (First)")
}

func TestAPlaytestStartedByHandIsSeenAndCanBeStopped(t *testing.T) {
	t.Parallel()
	inStudios(t, map[string]string{"client/Hud.client.luau": "\nerror('no gui')"}, func(r *rig) {
		must(0, r.studio.PressPlay(1))(r.T)
		e := r.awaitLine("no gui")
		r.expect(describeLine(e.Line), "Player1 error: no gui at client/Hud.client.luau:2, 1 deep")
		state := r.state()
		r.expect(describe(state)+" "+state.ServerID, "play changed=false [Player1] "+e.Playtest.ID)
		r.expect(describe(r.stop()), "edit changed=true []")
		r.expect(must(r.studio.DataModels())(r.T), "1")

		must(0, r.studio.PressPlay(0))(r.T)
		second := r.await(func(next playtest.Event) bool { return next.Kind == playtest.Began && next.Playtest != e.Playtest })
		must(0, r.studio.PressStop())(r.T)
		r.await(func(next playtest.Event) bool { return next.Kind == playtest.Ended && next.Playtest == second.Playtest })
		r.expect(describe(r.state()), "edit changed=false []")
		r.expect(must(r.studio.OpenStreams())(r.T) <= 1, "true")
	})
}

func TestAStopThatStudioIgnoresIsNotReportedAsOne(t *testing.T) {
	t.Parallel()
	for _, unlinked := range []bool{false, true} {
		r := newRig(t, nil).openStudio(studiotest.Options{Quirks: simstudio.Quirks{IgnoreEndTest: true, NoPluginConnections: unlinked}})
		impatient := playtest.Open(playtest.Options{
			Dir: t.TempDir(), Load: noFiles, Studio: studiotarget.Target{Bridge: r.machine.Options(), ChangeTimeout: 2 * time.Second},
		})
		defer impatient.Close()
		must(0, r.studio.PressPlay(0))(t)
		r.awaitLine("server up")
		state := must(impatient.Stop(r.ctx, r.id))(t)
		r.expect(describe(state), "run changed=false []")
		r.expectIn(state.Note, "still running")
	}
}

// labelledGoroutines counts those that a test has started, itself or through others, since it took its name for a label.
func labelledGoroutines(t *testing.T) (count int) {
	var profile strings.Builder
	must(0, pprof.Lookup("goroutine").WriteTo(&profile, 1))(t)
	for _, group := range regexp.MustCompile(`(?m)^(\d+) @.*\n# labels: .*"`+t.Name()).FindAllStringSubmatch(profile.String(), -1) {
		count += must(strconv.Atoi(group[1]))(t)
	}
	if count == 0 {
		t.Fatalf("no goroutine has the label:\n%s", &profile)
	}
	return count
}

func TestManyCyclesLeakNothing(t *testing.T) {
	t.Parallel()
	pprof.SetGoroutineLabels(pprof.WithLabels(t.Context(), pprof.Labels("test", t.Name())))
	r := newRig(t, nil).openStudio(studiotest.Options{})
	// A stream that any one way of ending left open would use up Studio's four.
	endings := []func() playtest.State{
		r.stop,
		func() playtest.State {
			must(0, r.studio.PressStop())(t)
			return must(r.Wait(r.ctx, r.id, studiotest.Timeout))(t)
		},
		func() playtest.State {
			r.on(event.Server, `game:GetService("StudioTestService"):EndTest(1)`)
			return must(r.Wait(r.ctx, r.id, studiotest.Timeout))(t)
		},
	}
	cycle := func(n int) {
		mode := target.ModeRun
		if n%10 == 0 {
			mode = target.ModePlay
		}
		started := r.start(playtest.Start{Mode: mode})
		r.expect(r.on(event.Server, "1"), "1")
		if ended := endings[n%len(endings)](); started.ServerID == "" || ended.Mode != target.ModeEdit {
			t.Fatalf("cycle %d started as %+v, and ended as %+v", n, started, ended)
		}
	}
	const census = "return #game:GetDescendants()"
	cycle(0)
	instances, goroutines := r.studio.Run(t, census)[0], labelledGoroutines(t)
	for n := range 200 {
		cycle(n)
	}
	r.expect(r.studio.Run(t, census)[0], instances)
	r.expect(must(r.studio.OpenStreams())(t), "1")
	r.expect(must(r.studio.DataModels())(t), "1")
	r.expect(len(r.Bridge().Sessions()), "1")
	const slack = 5 // for idle connections and timers
	for began := time.Now(); labelledGoroutines(t) > goroutines+slack; r.studio.Run(t, "task.wait()") {
		if time.Since(began) > studiotest.Timeout {
			t.Fatalf("%d goroutines became %d", goroutines, labelledGoroutines(t))
		}
	}
	t.Logf("%d goroutines before and %d after, and %s instances", goroutines, labelledGoroutines(t), instances)
}

func TestHelpersNeverReachThePlace(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil).openStudio(studiotest.Options{})
	r.studio.Run(t, `_G.added = {} game.DescendantAdded:Connect(function(added)
		if added.Parent ~= game and not added:FindFirstAncestorOfClass("PluginGuiService") then table.insert(_G.added, added:GetFullName()) end
	end)`)
	r.start(playtest.Start{})
	for _, side := range []event.Side{event.Edit, event.Server, event.Client} {
		r.expect(r.on(side, "1"), "1")
	}
	r.stop()
	r.expect(r.studio.Run(t, "return unpack(_G.added)"), "[]")
}

func TestStudioOrItsPlaytestVanishingEndsACall(t *testing.T) {
	t.Parallel()
	inStudios(t, nil, func(r *rig) {
		interrupt := func(side event.Side, name string, vanish func()) string {
			go func() {
				for e := range r.Subscribe(r.ctx) {
					if e.Line.Message == name {
						vanish()
						return
					}
				}
			}()
			return r.run(playtest.Eval{Side: side, Code: "print('" + name + "') task.wait(1e6)", Timeout: time.Hour})
		}
		r.start(playtest.Start{})
		r.expectIn(interrupt(event.Server, "first", func() { _ = r.studio.PressStop() }), "the playtest ended before it answered")
		must(r.Wait(r.ctx, r.id, studiotest.Timeout))(r.T)
		r.start(playtest.Start{})
		r.expectIn(interrupt(event.Client, "second", r.studio.Close), "Studio went away before it answered")
		r.await(func(e playtest.Event) bool {
			return e.Kind == playtest.Ended && e.Playtest.Began.After(r.awaitLine("first").Line.At)
		})
		r.expect(must(r.Resolve(r.ctx, ""))(r.T).ID, "sim")
		r.expectIn(r.console(), "Player1 print: second")
	})
}

func TestManyProcessesShareOnePlaytest(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil).openStudio(studiotest.Options{})
	var others []*rig
	for range 8 {
		other := *r
		other.Manager = r.ws.Playtests(workspace.Settings{Home: r.machine.Home})
		defer other.Close()
		others = append(others, &other)
	}
	server := others[0].start(playtest.Start{}).ServerID
	for _, other := range others {
		r.expect(other.state().ServerID, server)
		r.expect(other.console(), "[server print: server up Player1 print: client up]")
	}

	// The first hosts the hub, so everyone has to meet again.
	r.Close()
	last := others[7]
	for !strings.Contains(last.on(event.Client, "print('after') return 'back'"), "back") {
		r.studio.Run(t, "task.wait()")
	}
	r.expect(last.console(), "[server print: server up Player1 print: client up Player1 print: after]")
	r.expect(describe(last.stop()), "edit changed=true []")
}

func TestABurstOfCallsIsAnsweredWithinStudiosLimits(t *testing.T) {
	t.Parallel()
	inStudios(t, nil, func(r *rig) {
		r.start(playtest.Start{})
		r.on(event.Client, "_G.calls = 0")
		answers := make(chan string)
		for range 600 {
			go func() { answers <- r.on(event.Client, "_G.calls += 1") }()
		}
		for range 600 {
			r.expect(<-answers, "")
		}
		r.expect(r.on(event.Client, "_G.calls"), "600")
	})
}

func TestLargeScriptsPlayAndLargeCodeIsRefused(t *testing.T) {
	t.Parallel()
	large := "return #[[" + strings.Repeat("x", 250_000) + "]]"
	r := newRig(t, map[string]string{"shared/Large.luau": large}).openStudio(studiotest.Options{})
	r.start(playtest.Start{})
	r.expect(r.on(event.Client, "require(game.ReplicatedStorage.Large)"), "250000")
	r.expect(r.on(event.Edit, large), "250000")
	r.expectIn(r.on(event.Server, large), "must be under 200,000")
}

func TestCodeThatSpinsIsEnded(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.Manager = r.ws.Playtests(workspace.Settings{Home: r.machine.Home, Timeout: 2 * time.Second})
	defer r.Close()
	check := func() {
		r.start(playtest.Start{Mode: target.ModeRun})
		r.expectIn(r.on(event.Server, "\nwhile true do end"), "code:2: The code was ended")
		r.expect(r.on(event.Server, "1"), "1")
	}
	check()
	r.openStudio(studiotest.Options{ScriptTimeout: 2 * time.Second})
	check()
}
