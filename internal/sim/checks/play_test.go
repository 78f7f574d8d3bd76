package checks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
)

// Each game's script starts with this, on its first line.
const prelude = `local Players, RunService = game:GetService("Players"), game:GetService("RunService") ` +
	`local store, remote = game:GetService("DataStoreService"):GetDataStore("Saves"), game.ReplicatedStorage.Remote `

func node(class, name string, children ...*tree.Instance) *tree.Instance {
	return &tree.Instance{Class: class, Name: name, Children: children}
}

func script(class, name, source string) *tree.Instance {
	return &tree.Instance{Class: class, Name: name, Properties: map[string]any{"Source": source}, Origin: tree.Origin{File: name + ".luau"}}
}

func placeWith(server, client string) *tree.Instance {
	return node("DataModel", "Game",
		node("ReplicatedStorage", "ReplicatedStorage", node("RemoteEvent", "Remote"), node("RemoteFunction", "Ask")),
		node("ServerScriptService", "ServerScriptService", script("Script", "Server", prelude+server)),
		node("StarterPlayer", "StarterPlayer", node("StarterPlayerScripts", "StarterPlayerScripts", script("LocalScript", "Client", client))))
}

// game is a test case. The line of each problem that it should have ends in a comment with the severity and the kind.
type game struct {
	name, server, client, steps string
	// says is a part of the first problem's message.
	says string
}

func (g game) wanted() (wanted []string) {
	for name, source := range map[string]string{"Server": g.server, "Client": g.client} {
		for n, line := range strings.Split(source, "\n") {
			if _, comment, found := strings.Cut(line, "-- "); found {
				wanted = append(wanted, fmt.Sprintf("%s.luau:%d %s", name, n+1, comment))
			}
		}
	}
	return wanted
}

func play(t *testing.T, place *tree.Instance, steps string, opened func(*engine.World)) worldapi.Outcome {
	t.Helper()
	ignore := func(engine.Log) {}
	outcome, err := worldapi.Play(t.Context(), worldapi.Script{
		Place: place, Source: "return function(world) " + steps + "\nend", Chunk: "Steps", Timeout: time.Minute,
		Say: ignore, Note: ignore, Options: engine.Options{Log: ignore, Opened: opened},
	})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func expectProblems(t *testing.T, games []game) {
	t.Helper()
	for _, g := range games {
		t.Run(g.name, func(t *testing.T) {
			var checker *checks.Checker
			var got, messages []string
			outcome := play(t, placeWith(g.server, g.client), "world:Boot() "+g.steps, func(w *engine.World) {
				checker = checks.Attach(w, func(p checks.Problem) {
					got = append(got, fmt.Sprintf("%s:%d %s %s", p.Line.Frames[0].File, p.Line.Frames[0].Line, p.Severity, p.Kind))
					messages = append(messages, p.Line.Message)
				})
			})
			if outcome.Failure != nil {
				t.Fatal(outcome.Failure.Message)
			}
			checker.Finish()
			if fmt.Sprint(got) != fmt.Sprint(g.wanted()) {
				t.Fatalf("got %q, want %q\n%s", got, g.wanted(), strings.Join(messages, "\n"))
			}
			if g.says != "" && !strings.Contains(messages[0], g.says) {
				t.Errorf("the message lacks %q:\n%s", g.says, messages[0])
			}
		})
	}
}
