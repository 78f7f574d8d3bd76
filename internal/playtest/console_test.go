package playtest_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

func TestTheConsoleHasEachSidesLinesOnce(t *testing.T) {
	everywhere(t, map[string]string{
		"server/Main.server.luau": "print('up') print('up')\nrequire(game.ReplicatedStorage.Count).fail()",
		"client/Hud.client.luau":  "print('mine') warn('bytes \\255')",
	}, func(r *rig) {
		before := time.Now().Add(-time.Second)
		state := r.start(playtest.Start{})
		r.on(event.Server, "print('later')")
		r.on(event.Client, "print('later')")
		r.expect(strings.Replace(strings.Join(r.console(), "\n"), `\xFF`, "\uFFFD", 1), "server print: up\nserver print: up\nserver error: no coins at shared/Count.luau:2, 2 deep\n"+
			"Player1 print: mine\nPlayer1 warn: bytes \uFFFD\nserver print: later\nPlayer1 print: later")

		first := must(r.Console(r.ctx, r.id, playtest.Query{Cursor: state.Cursor, Limit: 1, Pattern: regexp.MustCompile("^up$")}))(r.T)
		rest := must(r.Console(r.ctx, r.id, playtest.Query{Cursor: first.Cursor, Levels: []event.Level{event.LevelPrint}}))(r.T)
		none := must(r.Console(r.ctx, r.id, playtest.Query{Cursor: rest.Cursor}))(r.T)
		r.expect([]any{len(first.Lines), first.More, len(rest.Lines), rest.More, len(none.Lines), none.Dropped}, "[1 true 4 false 0 0]")
		last := rest.Lines[2]
		r.expect(last.At.After(before) && last.Time > 0 && last.Run == state.ServerID, "true")

		r.stop()
		log := string(must(os.ReadFile(r.ws.Abs(state.LogFile)))(r.T))
		r.expectIn(log, "error [server] shared/Count.luau:2: no coins\n    at shared/Count.luau:2 fail\n    at server/Main.server.luau:2\n")
	})
}

func TestLocationsAreThoseOfThePlaytestsStart(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		r.start(playtest.Start{Mode: target.ModeRun})
		must(0, os.Rename(r.ws.Abs("shared/Count.luau"), r.ws.Abs("shared/Count.lua")))(r.T)
		r.on(event.Server, "task.spawn(require(game.ReplicatedStorage.Count).fail)")
		r.expect(r.awaitLine("no coins").Line.File, "shared/Count.luau")
	})
}

func TestAnErrorThatCodeLeavesBehindInEditIsLocated(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		r.on(event.Edit, "task.spawn(require(game.ReplicatedStorage.Count).fail)")
		r.expect(describeLine(r.awaitLine("no coins").Line), "edit error: no coins at shared/Count.luau:2, 1 deep")
	})
}

func TestAGameThatFiresEveryRemoteHearsNothingOfOurs(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil).openStudio(studiotest.Options{})
	r.start(playtest.Start{})
	for side, fire := range map[event.Side]string{event.Client: "FireServer", event.Server: "FireAllClients"} {
		r.expect(r.on(side, `for _, junk in { 1, "", "{}", "x", {}, workspace } do game.ReplicatedStorage.rbxls:`+fire+`(junk) end`), "")
	}
	r.expect(r.on(event.Client, "1"), "1")
	r.expect(r.console(), "[server print: server up Player1 print: client up]")
}

func TestWhatAClosingServerPrintsIsKept(t *testing.T) {
	t.Parallel()
	r := newRig(t, map[string]string{"server/Main.server.luau": "print('up') game:BindToClose(function() task.wait(0.1)\nerror('not saved') end)"})
	check := func() {
		r.start(playtest.Start{Mode: target.ModeRun})
		r.stop()
		r.expect(r.console(), "[server print: up server error: not saved at server/Main.server.luau:2, 1 deep]")
	}
	check()
	r.openStudio(studiotest.Options{})
	check()
}

func TestAFloodIsCountedAndHidesNoError(t *testing.T) {
	everywhere(t, nil, func(r *rig) {
		const flood = 30_000
		r.start(playtest.Start{})
		for _, side := range []event.Side{event.Server, event.Client} {
			began := time.Now()
			cursor := must(r.Console(r.ctx, r.id, playtest.Query{}))(r.T).Cursor
			result := must(r.Eval(r.ctx, r.id, playtest.Eval{Side: side, Args: side, Code: `warn("first") for n = 1, 30000 do print(..., n) end`}))(r.T)
			r.expect(result.Truncated, "true")

			// A log that repeats another's loses those lines a second time, or keeps them as its own.
			echoes := r.studio != nil && !strings.Contains(r.Name(), "kind")
			kept, dropped, warned, ended := 0, 0, false, false
			for last := ""; !ended; {
				if time.Since(began) > studiotest.Timeout {
					r.Fatalf("the flood's last line never came from the %s, but %q did", side, last)
				}
				page := must(r.Console(r.ctx, r.id, playtest.Query{Cursor: cursor}))(r.T)
				cursor, dropped = page.Cursor, dropped+page.Dropped
				warned = warned || slices.ContainsFunc(page.Lines, func(line playtest.Line) bool { return line.Message == "first" })
				for _, line := range page.Lines {
					if line.Level == event.LevelPrint && (line.Side == side || echoes) && strings.HasPrefix(line.Message, string(side)) {
						kept, last = kept+1, line.Message
						ended = ended || last == string(side)+" 30000"
					}
				}
			}
			if kept+dropped < flood || kept+dropped > flood && !echoes || dropped == 0 || !warned {
				r.Errorf("on the %s, %d lines were kept and %d dropped, and the warning was kept: %v", side, kept, dropped, warned)
			}
		}
	})
}
