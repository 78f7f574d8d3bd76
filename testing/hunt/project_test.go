package hunt_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
)

const projectFile = `{"name": "Game", "tree": {"$className": "DataModel",
	"ServerScriptService": {"Server": {"$path": "Server.server.luau"}},
	"StarterPlayer": {"StarterPlayerScripts": {"Client": {"$path": "Client.client.luau"}}},
	"Workspace": {"Floor": {"$className": "Part", "$properties": {"Anchored": true, "Size": [200, 1, 200], "Position": [0, -0.5, 0]}}}}}`

// serverPrelude and clientPrelude are each one line, so a script's own first line is line 2.
const (
	serverPrelude = `local Players = game:GetService("Players") local function remote(name, class) local r = Instance.new(class or "RemoteEvent") r.Name = name r.Parent = game.ReplicatedStorage return r end` + "\n"
	clientPrelude = `local player = game.Players.LocalPlayer local gui = Instance.new("ScreenGui") gui.Name = "Hud" gui.ResetOnSpawn = false gui.Parent = player:WaitForChild("PlayerGui") ` +
		`local function button(name, click, class) local b = Instance.new(class or "TextButton") b.Name = name b.Size = UDim2.fromOffset(80, 30) b.Position = UDim2.fromOffset(200, 40 * #gui:GetChildren()) b.Parent = gui if click then b.Activated:Connect(click) end return b end ` +
		`local function remote(name) return game.ReplicatedStorage:WaitForChild(name) end` + "\n"
)

// project is a game with one script on each side.
type project struct {
	*testing.T
	*workspace.Workspace
}

func newProject(t *testing.T, server, client string) project {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "default.project.json"), []byte(projectFile), 0o666); err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Open(workspace.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	p := project{t, ws}
	p.setScripts(server, client)
	return p
}

func (p project) setScripts(server, client string) {
	p.write("Server.server.luau", serverPrelude+server)
	p.write("Client.client.luau", clientPrelude+client)
}

func (p project) write(file, text string) {
	p.Helper()
	if err := os.MkdirAll(filepath.Dir(p.Abs(file)), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(p.Abs(file), []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p project) read(file string) string {
	p.Helper()
	text, err := os.ReadFile(p.Abs(file))
	if err != nil {
		p.Fatal(err)
	}
	return string(text)
}

// outcome is the events of one hunt.
type outcome struct {
	findings []event.Finding
	reach    event.Reach
	logs     []event.Log
	end      event.SuiteEnd
	err      error
}

func (p project) huntWith(ctx context.Context, request workspace.HuntRequest) (o outcome) {
	o.end, o.err = p.Hunt(ctx, request, func(e event.Event) {
		switch e := e.(type) {
		case event.Finding:
			e.Run = ""
			o.findings = append(o.findings, e)
		case event.Reach:
			e.Run = ""
			o.reach = e
		case event.Log:
			o.logs = append(o.logs, e)
		}
	})
	return o
}

func (p project) hunt(runs int) outcome {
	p.Helper()
	o := p.huntWith(p.Context(), workspace.HuntRequest{Limits: hunt.Limits{Runs: runs}})
	if o.err != nil || len(o.logs) > 0 {
		p.Fatalf("the hunt gave %v, and logged %v", o.err, o.logs)
	}
	return o
}

// run plays a scenario as `rbxls run` does, and returns its case and its log.
func (p project) run(source string) (result event.Case, log []string) {
	p.Helper()
	p.write("Scenarios/Kept/Here.luau", source)
	scenarios, err := p.Scenarios("Kept/Here")
	if err != nil {
		p.Fatal(err)
	}
	_, err = p.PlayScenarios(p.Context(), scenarios, workspace.Settings{}, func(e event.Event) {
		switch e := e.(type) {
		case event.Case:
			result = e
		case event.Log:
			log = append(log, e.Message)
		}
	})
	if err != nil {
		p.Fatal(err)
	}
	return result, log
}
