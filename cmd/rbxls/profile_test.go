package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/rbxls/rbxls/testing/event"
)

func profiledGame(t *testing.T) *game {
	return newGame(t, map[string]string{
		"default.project.json": `{"name": "Game", "tree": {"$className": "DataModel",
			"ReplicatedStorage": {"Game": {"$path": "src"}, "Tick": {"$className": "RemoteEvent"}, "Ask": {"$className": "RemoteFunction"},
				"NoFile": {"$className": "ModuleScript", "$properties": {"Source": "return function() end"}}},
			"ServerScriptService": {"$path": "server"}, "StarterPlayer": {"StarterPlayerScripts": {"$path": "client"}}}}`,
		"src/Sum.luau":      "return function(a, b) return a + b end",
		"src/Sum.spec.luau": `return function() it("adds", function() expect(require("./Sum")(1, 2)).to.equal(3) end) end`,
		"server/Main.server.luau": `local shared = game.ReplicatedStorage
			require(shared.NoFile)()
			function shared.Ask.OnServerInvoke() return "four" end
			task.wait(0.5)
			for _ = 1, 10 do shared.Tick:FireAllClients(("x"):rep(96)) task.wait(0.1) end
			for key in { [{}] = 1, [{}] = 2, [print] = 3 } do print(key, os.clock(), math.random(), gcinfo()) end`,
		"client/Main.client.luau": `game.ReplicatedStorage.Tick.OnClientEvent:Connect(function() require(game.ReplicatedStorage.Game.Sum)(1, 2) end)
			print(game.ReplicatedStorage.Ask:InvokeServer())`,
		"Scenarios/Fails.luau": "return function(world) world:Boot() world:Step(2) error('no') end",
		"notes.txt":            "mine",
	})
}

// callsIn returns the calls of each function, by its name and side.
func callsIn(t *testing.T, file string) string {
	parsed, err := profile.ParseData([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	calls := map[string]int64{}
	for _, sample := range parsed.Sample {
		calls[sample.Location[0].Line[0].Function.Name+" "+sample.Label["side"][0]] += sample.Value[0]
	}
	return fmt.Sprint(calls)
}

func TestAProfiledPlaytestIsTheSamePlaytest(t *testing.T) {
	t.Parallel()
	g := profiledGame(t)
	varying := regexp.MustCompile(`"run":"\w+"|"duration_ms".*`)
	plain, _ := g.rbxls(0, "play", "--players", "2", "--duration", "2", "--json")
	profiled, _ := g.rbxls(0, "play", "--players", "2", "--duration", "2", "--json", "--profile", "out/p")
	if varying.ReplaceAllString(plain, "") != varying.ReplaceAllString(profiled, "") {
		t.Errorf("got\n%s\nwithout --profile\n%s", profiled, plain)
	}
	contains(t, callsIn(t, g.read("out/p")), "function src/Sum.luau:1 client:20", "shared.Ask.OnServerInvoke server/Main.server.luau:3 server:2", "function ReplicatedStorage.NoFile:1 server:1")

	lines := strings.Split(strings.TrimSpace(profiled), "\n")
	var end event.SuiteEnd
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &end); err != nil {
		t.Fatal(err)
	}
	var remotes []string
	for _, r := range end.Profile.Remotes {
		remotes = append(remotes, fmt.Sprint(r.Remote, " ", r.From, " ", r.Messages, r.Bytes, r.PeakBytes))
	}
	contains(t, fmt.Sprint(remotes), "[ReplicatedStorage.Tick server 20 2000 1000 ReplicatedStorage.Ask server 2 16 16 ReplicatedStorage.Ask client 2 4 4]")
	if rate := end.Profile.Remotes[0].BytesPerSecond; rate < 900 || rate > 1000 {
		t.Errorf("2,000 bytes in 2 s and a shutdown are %v a second", rate)
	}
}

func TestProfilesOfSpecsAndScenarios(t *testing.T) {
	t.Parallel()
	g := profiledGame(t)
	_, stderr := g.rbxls(0, "test", "src", "--profile", "p")
	contains(t, stderr, "ms of Luau", "costliest functions")
	if calls := callsIn(t, g.read("p")); !strings.Contains(calls, "function src/Sum.luau:1 server:1") || strings.Contains(calls, "rbxls") {
		t.Errorf("got %s", calls)
	}

	// A failed scenario is played again for its timeline, which must not count.
	_, stderr = g.rbxls(1, "run", "Fails", "--profile", "p")
	contains(t, stderr, "Worst frame: ", "of Scenarios/Fails.luau")
	if calls := callsIn(t, g.read("p")); !strings.Contains(calls, "top level server/Main.server.luau:1 server:1]") || strings.Contains(calls, "Fails") {
		t.Errorf("got %s", calls)
	}

	for want, args := range map[string][]string{
		"not an earlier output":       {"play", "--profile", "notes.txt"},
		"name of a source file":       {"test", "--profile", "src/Sum.spec.luau"},
		"does not go with --coverage": {"test", "--profile", "p", "--coverage", "lcov.info"},
		"does not go with --watch":    {"test", "--profile", "p", "--watch"},
		"profile cannot be written":   {"test", "src", "--profile", "src"},
	} {
		stdout, stderr := g.rbxls(2, args...)
		contains(t, stdout+stderr, want)
	}
}
