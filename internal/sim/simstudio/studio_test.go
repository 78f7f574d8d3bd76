package simstudio_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simstudio"
)

// echoNetwork answers each request with its body, and each socket with what it is sent.
type echoNetwork struct{ held atomic.Int32 }

func (n *echoNetwork) Request(ctx context.Context, request simstudio.Request) (simstudio.Response, error) {
	if request.URL == "hold" {
		n.held.Add(1)
		<-ctx.Done()
	}
	return simstudio.Response{StatusCode: 201, Body: request.Body}, nil
}

func (*echoNetwork) Dial(_ context.Context, url string) (simstudio.Socket, error) {
	if url == "closed" {
		return nil, errors.New("HttpError: ConnectFail")
	}
	return make(echoSocket, 1), nil
}

type echoSocket chan string

func (s echoSocket) Close() { close(s) }

func (s echoSocket) Write(_ context.Context, text string) error {
	s <- text
	return nil
}

func (s echoSocket) Read(context.Context) (string, error) {
	if text, open := <-s; open && text != "bye" {
		return text, nil
	}
	return "", io.EOF
}

const prelude = `local Http, History, Editor = game:GetService("HttpService"), game:GetService("ChangeHistoryService"), game:GetService("ScriptEditorService")
local plugin, Commit = _G.plugin, Enum.FinishRecordingOperation.Commit
local function post(body) return Http:RequestAsync({ Url = "echo", Method = "POST", Body = body }) end
local function socket(url) return Http:CreateWebStreamClient(Enum.WebStreamClientType.WebSocket, { Url = url or "echo" }) end
local function record(name, change, operation) local id = History:TryBeginRecording(name) change() History:FinishRecording(id, operation or Commit) end
local part, module = workspace.Part, workspace.Module
`

func open(t *testing.T, options simstudio.Options) *simstudio.Studio {
	if options.Place == nil {
		options.Place = &tree.Instance{Class: "DataModel", Children: []*tree.Instance{{Name: "Workspace", Class: "Workspace", Children: []*tree.Instance{
			{Name: "Part", Class: "Part"}, {Name: "Module", Class: "ModuleScript"},
		}}}}
	}
	if options.Network == nil {
		options.Network = &echoNetwork{}
	}
	if options.Plugin == nil {
		options.Plugin = &tree.Instance{Name: "Main", Class: "Script", Properties: map[string]any{"Source": "_G.plugin = plugin"}}
	}
	s := simstudio.Open(options)
	t.Cleanup(s.Close)
	return s
}

// expect runs code, whose results are joined by spaces. A want that starts with "!" is part of an error.
func expect(t *testing.T, s *simstudio.Studio, code, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	results, err := s.Command(ctx, prelude+code)
	failure, fails := strings.CutPrefix(want, "!")
	if got := strings.Join(results, " "); fails != (err != nil) || fails && !strings.Contains(err.Error(), failure) || !fails && got != want {
		t.Errorf("%s\ngave %q, %v\nwant %q", code, got, err, want)
	}
}

func expectEach(t *testing.T, options simstudio.Options, cases [][2]string) {
	t.Parallel()
	for _, c := range cases {
		s := open(t, options)
		expect(t, s, c[0], c[1])
		s.Close()
	}
}

func TestLimits(t *testing.T) {
	expectEach(t, simstudio.Options{}, [][2]string{
		{`local r = post(string.rep("x", 1024 * 1024)) return r.Success, r.StatusCode, #r.Body`, "true 201 1048576"},
		{`post(string.rep("x", 1024 * 1024 + 1))`, "!Post data too large. Limit: 1024 KB"},
		{`for _ = 1, 500 do post("") end return pcall(post, "")`, "false Number of requests exceeded limit"},
		{`Http:RequestAsync({ Url = "echo", Body = "" })`, "!Body cannot be set"},
		{`Http:RequestAsync({ Url = "hold", Timeout = 0 })`, "!HttpError: Timedout"},
		{`for _ = 1, 4 do socket("closed").Error:Wait() end return pcall(socket)`, "false Too many WebStreamClients are open"},
		{`for _ = 1, 20 do socket():Close() end`, ""},
		{`module.Source = string.rep("x", 199999) module.Source ..= "x"`, "!length (200000) is greater than or equal to max length"},
		{`Http:JSONEncode({ "\255" })`, "!Can't convert to JSON"},
	})
}

func TestParkedRequestsBlockLaterOnes(t *testing.T) {
	t.Parallel()
	network := &echoNetwork{}
	s := open(t, simstudio.Options{Network: network})
	expect(t, s, `for _ = 1, 3 do task.spawn(Http.RequestAsync, Http, { Url = "hold" }) end`, "")
	for network.held.Load() < 3 {
		expect(t, s, "task.wait()", "")
	}
	expect(t, s, `Http:RequestAsync({ Url = "echo", Timeout = 1 })`, "!Timedout")
}

func TestStreams(t *testing.T) {
	expectEach(t, simstudio.Options{}, [][2]string{
		{`local s = socket() local before = s.ConnectionState.Name s.Opened:Wait() s:Send("hi") return before, s.MessageReceived:Wait()`, "Connecting hi"},
		{`local s = socket() s.Opened:Wait() s:Send("bye") s.Closed:Wait() return s.ConnectionState.Name`, "Closed"},
		{`local s = socket("closed") return select(2, s.Error:Wait()), s.ConnectionState.Name`, "HttpError: ConnectFail Error"},
		{`socket():Send("early")`, "!not open"},
	})
}

func TestUndo(t *testing.T) {
	const edit = `local function state() return table.concat({ part:GetFullName(), tostring(part.Position), tostring(part:GetAttribute("A")),
		#game:GetService("CollectionService"):GetTagged("T"), tostring(module.Parent), #workspace:GetDescendants() }, "|") end
	local function edit()
		part.Name, part.Position, module.Parent = "Moved", Vector3.one, nil
		part.Parent = Instance.new("Folder", workspace)
		part:SetAttribute("A", 1) part:SetAttribute("A", 2) part:AddTag("T")
	end
	local before = state() `
	expectEach(t, simstudio.Options{}, [][2]string{
		{edit + `record("Edit", edit) local after = state() History:Undo() local undone = state() History:Redo()
			return after ~= before, undone == before, state() == after`, "true true true"},
		{edit + `record("Edit", edit, Enum.FinishRecordingOperation.Cancel) return state() == before, History:GetCanUndo()`, "true false"},
		{edit + `record("Edit", edit) record("More", function() part.Name = "X" end, Enum.FinishRecordingOperation.Append)
			local _, name = History:GetCanUndo() History:Undo() return name, state() == before`, "Edit true"},
		{edit + `edit() History:SetWaypoint("Cut") History:Undo() return state() == before, History:GetCanRedo()`, "true true Cut"},
		{edit + `record("A", edit) History:Undo() record("B", edit) return History:GetCanRedo()`, "false"},
		{`record("A", function() part:Destroy() end) History:Undo() return part.Parent`, "nil"},
		{`record("A", function() Instance.new("Part").Name = "Loose" game:GetService("Teams") end) return History:GetCanUndo()`, "false"},
		{`local id = History:TryBeginRecording("A") return History:TryBeginRecording("B"), History:IsRecordingInProgress(id)`, "nil true"},
		{`History:TryBeginRecording("A") History:FinishRecording("other", Commit)`, "!another recording"},
		{`History:FinishRecording("", Commit)`, "!no recording"},
		{`History:Undo()`, "!nothing to undo"},
	})
}

func TestScriptEditor(t *testing.T) {
	const tab = `module.Source = "one\ntwo" Editor:OpenScriptDocumentAsync(module) local tab = Editor:FindScriptDocument(module) `
	expectEach(t, simstudio.Options{}, [][2]string{
		{`Editor:UpdateSourceAsync(module, function() return string.rep("x", 250000) end) return #module.Source, #Editor:GetEditorSource(module)`, "250000 250000"},
		{`module.Source = "kept" Editor:UpdateSourceAsync(module, function() return nil end) return module.Source`, "kept"},
		{`Editor:UpdateSourceAsync(module, function() task.wait() end)`, "!yield"},
		{tab + `local change Editor.TextDocumentDidChange:Connect(function(_, changes) change = changes[1] end)
			tab:EditTextAsync("W", 2, 2, 2, 3)
			return module.Source, change.text, change.range.start.line, change.range["end"].character`, "one\ntWo W 2 3"},
		{tab + `return tab:GetText(1, 3), tab:GetLineCount()`, "e\ntwo 2"},
		{tab + `tab:GetText(3, 1)`, "!Invalid range"},
		{tab + `tab:CloseAsync() return Editor:FindScriptDocument(module), #Editor:GetScriptDocuments()`, "nil 0"},
	})
}

func TestTeamCreateAndReadOnlyInstances(t *testing.T) {
	expectEach(t, simstudio.Options{TeamCreate: true, UserID: 7, ReadOnly: []string{"Workspace.Module"}}, [][2]string{
		{`local Run = game:GetService("RunService") return Run:IsEdit(), Run:IsClient(), Run:IsServer(), game.Players.LocalPlayer.UserId`, "true true false 7"},
		{`local left game.Players.PlayerRemoving:Connect(function(p) left = p end) game.Players.User:Destroy() return left`, "User"},
		{`Editor:UpdateSourceAsync(module, function() return "x" end)`, "!read-only"},
		{`return (pcall(module.Destroy, module)), (pcall(function() part.Parent = module end)), module.Parent, part.Parent`, "false false Workspace Workspace"},
	})
}

func TestSettingsAreSharedAndLoseTheirArrays(t *testing.T) {
	t.Parallel()
	options := simstudio.Options{Settings: &simstudio.Settings{}}
	expect(t, open(t, options), `plugin:SetSetting("k", { list = { "a" } })`, "")
	expect(t, open(t, options), `local list = plugin:GetSetting("k").list return list[1], list["1"], plugin:GetSetting("other")`, "nil a nil")
}

func TestASavedPlaceOpensTheSame(t *testing.T) {
	t.Parallel()
	s := open(t, simstudio.Options{})
	expect(t, s, `part.Position = Vector3.one part:SetAttribute("A", 1) part:AddTag("T")
		Instance.new("ObjectValue", module).Value = part
		Instance.new("Folder", part).Archivable = false`, "")
	place, err := s.Save()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, open(t, simstudio.Options{Place: place}),
		`return part.Position, part:GetAttribute("A"), part:HasTag("T"), module.Value.Value == part, #part:GetChildren()`, "1, 1, 1 1 true true 0")
}

func TestSerialization(t *testing.T) {
	const service = `local S = game:GetService("SerializationService") `
	expectEach(t, simstudio.Options{}, [][2]string{
		{service + `part.Size = Vector3.one * 3 Instance.new("ObjectValue", module).Value = part
			local copies = S:DeserializeInstancesAsync(S:SerializeInstancesAsync({ part, module }))
			return copies[1].Size, copies[1].Parent, copies[2].Value.Value == copies[1]`, "3, 3, 3 nil true"},
		{service + `S:SerializeInstancesAsync({ workspace })`, "!cannot be serialized"},
	})
}

func TestCodeThatSpinsIsEndedAndStudioGoesOn(t *testing.T) {
	t.Parallel()
	logged := make(chan string, 10)
	s := open(t, simstudio.Options{ScriptTimeout: 500 * time.Millisecond, Log: func(line engine.Log) { logged <- line.Message }})
	expect(t, s, `task.defer(function() while true do end end) task.wait() return "alive"`, "alive")
	if message := <-logged; !strings.Contains(message, "Script timeout") {
		t.Errorf("logged %q", message)
	}
}

func TestClocksAreReal(t *testing.T) {
	t.Parallel()
	s := open(t, simstudio.Options{})
	before := time.Now()
	expect(t, s, `task.wait() task.wait(0.1)`, "")
	if waited := time.Since(before); waited < 100*time.Millisecond {
		t.Errorf("a wait of 0.1 s took %v", waited)
	}
	expect(t, s, fmt.Sprintf("return math.abs(os.time() - %d) < 120", time.Now().Unix()), "true")
}

// A copy of this plugin runs the code in a test's args, and ends the test with what that gives.
const testPlugin = `_G.plugin = plugin
local tests, Run = game:GetService("StudioTestService"), game:GetService("RunService")
local function run(code)
	local module = Instance.new("ModuleScript")
	module.Source = "return function() " .. code .. " end"
	return tostring(select(2, pcall(require(module))))
end
if Run:IsEdit() then
elseif Run:IsClient() then
	game.ReplicatedStorage.Result:FireServer(run(game.ReplicatedStorage.Result:GetAttribute("Code")))
elseif Run:IsRunMode() then
	task.wait()
	tests:EndTest(run(tests:GetTestArgs()))
else
	local remote = Instance.new("RemoteEvent", game.ReplicatedStorage)
	remote.Name = "Result"
	remote:SetAttribute("Code", tests:GetTestArgs())
	tests:EndTest(select(2, remote.OnServerEvent:Wait()))
end`

func TestPlaytestRules(t *testing.T) {
	const tests = `local tests = game:GetService("StudioTestService") `
	const socket = `game.HttpService:CreateWebStreamClient(Enum.WebStreamClientType.WebSocket, { Url = 'echo' })`
	expectEach(t, simstudio.Options{Plugin: &tree.Instance{Name: "Main", Class: "Script", Properties: map[string]any{"Source": testPlugin}}}, [][2]string{
		{tests + `tests:ExecuteRunModeAsync(nil)`, "!Argument 1 missing or nil"},
		{tests + `tests:ExecuteMultiplayerTestAsync(9, {})`, "!between 1 and 8"},
		{tests + `tests:EndTest(1)`, "!can only be called from the server DataModel"},
		{tests + `task.spawn(tests.ExecuteRunModeAsync, tests, "") tests:ExecuteRunModeAsync("")`, "!Previous call to start play session"},
		{tests + `task.spawn(tests.ExecuteRunModeAsync, tests, "") return History:TryBeginRecording("A")`, "nil"},
		{tests + `part.Archivable = false return tests:ExecuteRunModeAsync("workspace.Module:Destroy() return workspace:FindFirstChild('Part')"), module.Parent`, "nil Workspace"},
		{tests + `return tests:ExecuteRunModeAsync("return loadstring('')"):match("not available")`, "not available"},
		{tests + `return tests:ExecutePlayModeAsync("` + socket + `")`, "Http requests can only be executed by game server"},
		{tests + `for _ = 1, 4 do tests:ExecuteRunModeAsync("return ` + socket + `") end socket()`, "!Too many WebStreamClients"},
		{tests + `module.Source = "return {}" Instance.new("Script", workspace).Source = "require(workspace.Module).live = true workspace.Name = 'Ran'"
			return tests:ExecuteRunModeAsync("return workspace.Name .. tostring(require(workspace.Module).live)")`, "Rannil"},
	})
}
