package sim_test

import (
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func TestAGameThatHasEndedIsFreedThoughItsWorldGoesOn(t *testing.T) {
	g := newGame(t, engine.Deferred, container("ServerScriptService", scriptOf("Script", "Main", `
		game:GetService("DataStoreService"):GetDataStore("Saves"):SetAsync("k", {1})
		game:GetService("MessagingService"):SubscribeAsync("topic", print)
		game:GetService("TweenService"):Create(Instance.new("Part"), TweenInfo.new(3600), {Transparency = 1}):Play()
		task.wait(3600)`)))
	g.Boot()
	g.join("Mina")
	g.Step(1, 0)
	g.expect()
	w := g.World
	var closed []weak.Pointer[engine.Side]
	for _, side := range w.Sides() {
		closed = append(closed, weak.Make(side))
		side.Close()
	}
	g.Game = nil

	w.Step(engine.Frame)
	w.VM.Collect()
	runtime.GC()
	for _, side := range closed {
		if kept := side.Value(); kept != nil {
			t.Errorf("the %s is still in memory", kept.Role)
		}
	}
	runtime.KeepAlive(w)
}

func TestAPlaytestEndsOnlyIfItStaysOutOfMemory(t *testing.T) {
	for code, wantEnded := range map[string]bool{
		`while true do Instance.new("Part", workspace) end`:                  true,
		`local all = {} while true do all = {all, Instance.new("Part")} end`: false,
	} {
		var console strings.Builder
		p, err := sim.Play(t.Context(), sim.PlayOptions{
			Place:   node("DataModel", "Game", container("ServerScriptService", scriptOf("Script", "Flood", code))),
			Players: 2, Timeout: time.Minute,
			Options: engine.Options{MemoryLimit: 8 << 20, Log: func(line engine.Log) { console.WriteString(line.Message) }},
		})
		if err != nil {
			t.Fatal(err)
		}
		_, ended := p.Ended()
		if ended != wantEnded || ended != (len(p.Game.Clients()) == 0) || !strings.Contains(console.String(), "Flood:1: not enough memory") {
			t.Errorf("%s: ended is %t with %d players, after %q", code, ended, len(p.Game.Clients()), &console)
		}
	}
}
