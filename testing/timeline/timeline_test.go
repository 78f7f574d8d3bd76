package timeline_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
	"github.com/rbxls/rbxls/internal/testenv"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
	"github.com/rbxls/rbxls/testing/timeline"
)

const project = `{"name": "G", "tree": {"$className": "DataModel",
	"Workspace": {"Floor": {"$className": "Part", "$properties": {"Size": [200, 1, 200], "Anchored": true}}},
	"ReplicatedStorage": {"Tell": {"$className": "RemoteEvent"}, "Ask": {"$className": "RemoteFunction"}},
	"ServerScriptService": {"Main": {"$path": "Main.server.luau"}},
	"StarterPlayer": {"StarterPlayerScripts": {"Hud": {"$path": "Hud.client.luau"}}}}}`

type game struct {
	*workspace.Workspace
	t *testing.T
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, project string) game {
	ws, err := workspace.Open(workspace.Options{Project: project})
	must(t, err)
	return game{ws, t}
}

// newGame takes a server's script, a client's, and the body of the scenario S.
func newGame(t *testing.T, server, client, scenario string) game {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "Scenarios"), 0o777))
	for file, text := range map[string]string{
		"default.project.json": project, "Main.server.luau": server, "Hud.client.luau": client,
		"Scenarios/S.luau": "return function(world)\n" + scenario + "\nend\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
	}
	return open(t, dir)
}

func example(t *testing.T, project string) game {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(t), "examples", "shop"))))
	return open(t, filepath.Join(dir, project))
}

func (g game) test(settings workspace.Settings, paths ...string) event.SuiteEnd {
	g.t.Helper()
	end, err := g.Test(g.t.Context(), workspace.TestRequest{Paths: paths, Settings: settings}, func(event.Event) {})
	must(g.t, err)
	return end
}

// only reads a run's one timeline.
func (g game) only(end event.SuiteEnd) *timeline.Timeline {
	g.t.Helper()
	if len(end.Timelines) != 1 {
		g.t.Fatalf("want one timeline: %+v", end)
	}
	page, err := os.ReadFile(g.Abs(end.Timelines[0].File))
	must(g.t, err)
	read, err := timeline.Read(page)
	must(g.t, err)
	return read
}

func (g game) traced() *timeline.Timeline {
	g.t.Helper()
	return g.only(g.test(workspace.Settings{Trace: true}))
}

// expect compares the records of some kinds with lines of text. Each names its cause by that one's text.
func expect(t *testing.T, in *timeline.Timeline, want string, kinds ...timeline.Kind) {
	t.Helper()
	records, err := in.Select(timeline.Filter{Kinds: kinds})
	must(t, err)
	var got []string
	for _, r := range records {
		line := fmt.Sprintf("%.2f", r.Time)
		if r.End != nil && *r.End > r.Time {
			line += fmt.Sprintf("-%.2f", *r.End)
		}
		line = strings.TrimSpace(fmt.Sprintf("%s %s: %s%s %s", line, in.Lanes[r.Lane].Name, strings.Repeat("> ", r.Depth), r.Text, r.Result))
		if r.Missed != 0 {
			line += " MISSED " + in.Record(r.Missed).Result
		}
		if r.Arrives {
			line += " <- " + in.Record(r.Cause).Text
		}
		got = append(got, line)
	}
	if diff := gocmp.Diff(regexp.MustCompile(`\s*\n\s*`).Split(strings.TrimSpace(want), -1), got); diff != "" {
		t.Error(diff)
	}
}

func TestRemotesLinkEachArrivalToItsSend(t *testing.T) {
	t.Parallel()
	got := newGame(t, `local r = game.ReplicatedStorage
		r.Tell.OnServerEvent:Connect(function(player, list) table.clear(list) r.Tell:FireAllClients(Vector3.one) end)
		r.Ask.OnServerInvoke = function(_, n) return assert(n, "no number") * 2 end`,
		`local r = game.ReplicatedStorage
		r.Tell.OnClientEvent:Wait()
		r.Ask:InvokeServer(21)
		pcall(r.Ask.InvokeServer, r.Ask)`,
		`world:Boot() world:SetNetworkLatency(0.1)
		local _, client = world:AddPlayer("Ana")
		world:Step(1)
		client.Find("Tell"):FireServer({1, "b"})
		world:Step(1)`).traced()
	expect(t, got, `
		1.00 Ana: Tell:FireServer({1, "b"})
		1.10 server: Tell receives (Players.Ana, {1, "b"}) <- Tell:FireServer({1, "b"})
		1.10 server: Tell:FireAllClients(Vector3(1, 1, 1))
		1.20 Ana: Tell receives (Vector3(1, 1, 1)) <- Tell:FireAllClients(Vector3(1, 1, 1))
		1.20 Ana: Ask:InvokeServer(21)
		1.30 server: Ask receives (Players.Ana, 21) <- Ask:InvokeServer(21)
		1.40 Ana: gets the answer (42) <- Ask receives (Players.Ana, 21)
		1.40 Ana: Ask:InvokeServer()
		1.50 server: Ask receives (Players.Ana) <- Ask:InvokeServer()
		1.60 Ana: gets an error for an answer: ServerScriptService.Main:3: no number <- Ask receives (Players.Ana)`, timeline.Remote)

	failure := got.Record(got.Failure)
	origin := got.Origins[failure.Origin]
	if failure.Text != "no number" || got.Lanes[failure.Lane].Name != "server" || origin.Stack[0].Locals["n"] != "nil" || !strings.Contains(got.Sources[origin.File][origin.Line], "assert(n") {
		t.Errorf("the failure is %+v, at %+v", failure, origin)
	}
}

func TestStepsAreTheStatementsThatDoSomething(t *testing.T) {
	t.Parallel()
	got := newGame(t, "local _", "local _", `local function wait(seconds)
			local twice = seconds * 2
			world:Step(twice)
		end
		for n = 1, 1000 do
			local _ = n
		end
		wait(1)
		task.delay(1, function()
			workspace:SetAttribute("Done", true)
		end)
		world:WaitUntil(function()
			return workspace:GetAttribute("Done")
		end)
		world:Try(function()
			world.Log("inside")
		end)
		error("the end")`).traced()
	expect(t, got, `
		0.00 scenario: local function wait(seconds)
		0.00 scenario: for n = 1, 1000 do
		0.00 scenario: local _ = n
		0.00-2.00 scenario: wait(1)
		0.00-2.00 scenario: > world:Step(twice)
		2.00 scenario: task.delay(1, function()
		2.00-3.00 scenario: world:WaitUntil(function()
		3.00 scenario: world:Try(function()
		3.00 scenario: > world.Log("inside")
		3.00 scenario: inside
		3.00 scenario: error("the end")
		3.00 scenario: the end`, timeline.Step, timeline.Log, timeline.Error)
}

func TestOnlyAReadThatMissesAWriteIsStale(t *testing.T) {
	t.Parallel()
	got := newGame(t, "local _", "local _", `world:Boot()
		local one, two = world.Server, world:StartServer()
		local function call(server, code) server.Eval("task.spawn(pcall, function() game:GetService('DataStoreService'):GetDataStore('D'):" .. code .. " end)") end
		world:SetDataStoreLatency(2)
		call(one, "SetAsync('a', 1)") world:Step(1) call(two, "GetAsync('a')") call(two, "GetAsync('other')") world:Step(9)
		call(one, "GetAsync('b')") world:Step(1) call(one, "SetAsync('b', 2)") world:Step(9)
		world:FailDataStore({kind = "SetAsync"})
		call(one, "SetAsync('c', 3)") world:Step(1) call(two, "GetAsync('c')") world:Step(9)
		call(two, "GetAsync('b')") world:Step(1) two:Crash()
		call(one, "SetAsync('d', 4)") world:SetDataStoreLatency(0) call(one, "GetAsync('d')")`).traced()
	expect(t, got, `
		0.00-2.00 D: SetAsync("a") wrote 1
		1.00-3.00 D: GetAsync("a") read nil MISSED wrote 1
		1.00-3.00 D: GetAsync("other") read nil
		10.00-12.00 D: GetAsync("b") read nil
		11.00-13.00 D: SetAsync("b") wrote 2
		20.00-22.00 D: SetAsync("c") raised an error, and changed nothing
		21.00-23.00 D: GetAsync("c") read nil
		30.00-31.00 D: GetAsync("b") lost its server, and changed nothing
		31.00 D: SetAsync("d") had not yet written 4
		31.00-31.02 D: GetAsync("d") read nil MISSED had not yet written 4`, timeline.Store)
}

func TestWhatGetsATimeline(t *testing.T) {
	t.Parallel()
	g := newGame(t, "print('up')", "local _", "world:Boot()")
	if end := g.test(workspace.Settings{}); end.Status != event.Pass || len(end.Artifacts) > 0 {
		t.Errorf("a run that passes kept %+v", end)
	}
	if got := g.traced(); got.Status != event.Pass || got.Failure != 0 {
		t.Errorf("got %+v", got)
	}
	play := func(g game, settings workspace.Settings) event.SuiteEnd {
		end, err := g.Play(t.Context(), workspace.PlayRequest{PlayOptions: playtest.PlayOptions{Duration: 2}, Settings: settings}, func(event.Event) {})
		must(t, err)
		return end
	}
	if end := play(g, workspace.Settings{}); len(end.Artifacts) > 0 {
		t.Errorf("a playtest that passes kept %+v", end)
	}
	expect(t, g.only(play(g, workspace.Settings{Trace: true})), "0.00 server: up", timeline.Log)
	if _, err := g.Test(t.Context(), workspace.TestRequest{Settings: workspace.Settings{Trace: true, On: "studio", Home: t.TempDir(), Port: studiotest.FreePort(t)}}, func(event.Event) {}); err == nil || !strings.Contains(err.Error(), "only the simulator") {
		t.Errorf("in Studio: %v", err)
	}

	broken := newGame(t, "local _", "task.wait(1) error('oops')", "")
	got := broken.only(play(broken, workspace.Settings{}))
	if failure := got.Record(got.Failure); failure == nil || failure.Text != "oops" || got.Lanes[failure.Lane].Name != "Player1" {
		t.Errorf("the playtest failed at %+v", failure)
	}

	var finding event.Finding
	end, err := broken.Hunt(t.Context(), workspace.HuntRequest{Limits: hunt.Limits{Runs: 1, Players: 1}}, func(e event.Event) {
		if found, isFinding := e.(event.Finding); isFinding {
			finding = found
		}
	})
	must(t, err)
	got = broken.only(end)
	if end.Timelines[0].Case != finding.Scenario || got.Record(got.Failure).Text != "oops" {
		t.Errorf("the hunt gave %+v for %+v", end.Timelines, finding)
	}
}

func TestSpecsHaveATimelineWhenItIsAskedFor(t *testing.T) {
	t.Parallel()
	g := example(t, "default.project.json")
	const file = "src/shared/Two.spec.luau"
	must(t, os.WriteFile(g.Abs(file), []byte(`return function()
		it("waits", function() task.wait(1) print("done") end)
		it("fails", function() error("no") end)
	end`), 0o666))
	if end := g.test(workspace.Settings{}, file); len(end.Timelines) > 0 {
		t.Errorf("got %+v", end.Timelines)
	}
	expect(t, g.only(g.test(workspace.Settings{Trace: true}, file)), `
		0.00-1.00 tests: waits
		1.00 server: done
		1.00 tests: fails
		1.00 tests: no`, timeline.Step, timeline.Log, timeline.Error)
}

func TestManyFailuresGetOnlySoManyTimelines(t *testing.T) {
	t.Parallel()
	g := newGame(t, "local _", "local _", "")
	must(t, os.WriteFile(g.Abs("Scenarios/S.luau"), []byte("local all = {} for n = 1, 30 do all[`t{n}`] = function() error('no') end end return all"), 0o666))
	if end := g.test(workspace.Settings{}); end.Failed != 30 || len(end.Timelines) != 20 {
		t.Errorf("%d failures have %d timelines", end.Failed, len(end.Timelines))
	}
}

func TestAScenarioThatSpinsHasATimelineUpToThere(t *testing.T) {
	t.Parallel()
	g := newGame(t, "local _", "local _", "world:Step(1)\nwhile true do end")
	got := g.only(g.test(workspace.Settings{Timeout: 150 * time.Millisecond}))
	if failure := got.Record(got.Failure); got.Status != event.Timeout || failure.Kind != timeline.Error {
		t.Errorf("got %s at %+v", got.Status, failure)
	}
}

func TestAPlaytestThatSpinsHasATimelineUpToThere(t *testing.T) {
	t.Parallel()
	g := newGame(t, "print('up') task.wait(1) while true do end", "local _", "")
	end, _ := g.Play(t.Context(), workspace.PlayRequest{Settings: workspace.Settings{Timeout: 150 * time.Millisecond}}, func(event.Event) {})
	if got := g.only(end); got.Status != end.Status || got.Status == event.Pass {
		t.Errorf("got %s for %+v", got.Status, end)
	}
}

func TestPicturesFollowTheGameWithinABound(t *testing.T) {
	t.Parallel()
	got := newGame(t, "local _", `local label = Instance.new("TextLabel", Instance.new("ScreenGui", game.Players.LocalPlayer.PlayerGui))
		label.Size = UDim2.fromOffset(200, 50)
		for n = 1, 600 do label.Text = "n=" .. n task.wait(0.1) end`,
		`world:Boot() world:AddPlayer("Ana") world:Step(70)`).traced()
	screens := slices.DeleteFunc(got.Pictures, func(p timeline.Picture) bool { return got.Lanes[p.Lane].Name != "Ana" || p.Runs == nil })
	if len(screens) < 50 || len(screens) > 250 || screens[len(screens)-1].Time < 60 {
		t.Fatalf("there are %d screens", len(screens))
	}
	for _, screen := range screens {
		var svg string
		for run := range slices.Chunk(screen.Runs, 2) {
			svg += strings.Join(got.Shapes[run[0]:run[0]+run[1]], "")
		}
		var n float64
		_, err := fmt.Sscanf(regexp.MustCompile(`n=\d+`).FindString(svg), "n=%g", &n)
		if want := min(screen.Time*10+1, 600); err != nil || n < want-1.5 || n > want+0.5 {
			t.Fatalf("the screen at %v s shows %v", screen.Time, n)
		}
	}
}

func TestOfTooManyRecordsTheLastAreKept(t *testing.T) {
	t.Parallel()
	got := newGame(t, `task.spawn(function() error("early") end)
		for n = 1, 126000 do game.ReplicatedStorage.Tell:FireAllClients(n) end`, "local _", `world:ExpectError("early") world:Boot()`).traced()
	last := got.Records[len(got.Records)-1]
	if len(got.Records) != timeline.MaxRecords || got.Record(last.ID).Text != "Tell:FireAllClients(126000)" || len(got.Notes) != 2 || !strings.HasSuffix(got.Notes[1], "early") {
		t.Errorf("%d records end in %+v, with %q", len(got.Records), last, got.Notes)
	}
}

// The scenario prints what depends on the numbers of objects, on the clocks, and on when memory is collected.
func TestRecordingChangesNothing(t *testing.T) {
	t.Parallel()
	g := example(t, "default.project.json")
	must(t, os.WriteFile(g.Abs("Scenarios/Probe.luau"), []byte(`return function(world)
		require("./Shopping")(world)
		local set = {}
		for n = 1, 20 do set[{}] = n end
		for key, n in set do print(key, n, os.clock(), math.random()) end
		print(gcinfo())
	end`), 0o666))
	for _, name := range []string{"Probe", "ServerHop"} {
		replay, err := g.Replayable(workspace.ReplayRequest{Scenario: name})
		must(t, err)
		play := func(attach engine.Attach) (lines []string) {
			var world *engine.World
			must(t, replay(context.Background(), func(w *engine.World) func(engine.Log) {
				world = w
				return attach(w)
			}, func(e event.Event) {
				if log, isLog := e.(event.Log); isLog {
					lines = append(lines, fmt.Sprint(log.Time, log.Message))
				} else if result, isCase := e.(event.Case); isCase && result.Status != event.Pass {
					t.Errorf("%+v", result.Error)
				}
			}))
			return append(lines, fmt.Sprint(world.VM.Serial(), world.Frames()))
		}
		plain := play(func(*engine.World) func(engine.Log) { return nil })
		recorded := play(timeline.NewRecorder("Scenarios/"+name+".luau", "Scenarios/Shopping.luau").Attach())
		if diff := gocmp.Diff(plain, recorded); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
