package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

// playInStudio opens a Studio on a game of one server script and one client script.
func playInStudio(t *testing.T, server, client string) (testProject, func(flags ...string) *exec.Cmd) {
	d := newProject(t)
	d.write(t, "default.project.json", playableProject)
	d.write(t, "server/Main.server.luau", server)
	d.write(t, "client/Hud.client.luau", client)
	d.Bridge(t)
	d.Studio(t, studiotest.Options{Place: d.place(t)})
	return d, func(flags ...string) *exec.Cmd {
		return d.command(t, "", append([]string{"play", "--on", "studio"}, flags...)...)
	}
}

func TestARejectionInStudioIsAnError(t *testing.T) {
	t.Parallel()
	d, play := playInStudio(t, "local _, problem = pcall(function()\nerror('boom') end)\nwarn(`Unhandled Promise rejection:\\n\\n{problem}\\n\\n{debug.traceback()}`)", "")
	expectOutput(t, play("--duration", "0.5"), 1, "error: server/Main.server.luau:2: Unhandled Promise rejection: boom")

	d.write(t, "Scenarios/Empty.luau", "return function() end")
	expectOutput(t, d.command(t, "", "test", "--on", "studio", "--json"), 2, "only in the simulator")
}

func TestOnlyTheGamesWarningsFailInStudio(t *testing.T) {
	t.Parallel()
	_, play := playInStudio(t, `warn("rbxls: as the plugin warns")`, `warn("careful")`)
	expectOutput(t, play("--duration", "0.5", "--warnings", "fail", "--mode", "run"), 0, "1 warning")
	expectOutput(t, play("--duration", "0.5", "--warnings", "fail"), 1, "warnings are set to fail")
}

func TestALongFailureInStudioIsNotLost(t *testing.T) {
	t.Parallel()
	_, play := playInStudio(t, `local run = game:GetService("StudioTestService"):GetTestArgs().run
		print('TEST {"run":"' .. run .. '","event":"case","name":"short","status":"pass"}')
		print('TEST {"event":"case","name":"long","status":"fail","error":{"message":"' .. string.rep("x", 9000) .. '"},"run":"' .. run .. '"}')
		print('TEST {"run":"' .. run .. '","event":"suite_end","status":"pass"}')`, "")
	expectOutput(t, play("--duration", "3600", "--collect"), 1, "cut at 8 KB")
}

func TestAWaitInStudioFailsOnlyWhileItsChildIsMissing(t *testing.T) {
	t.Parallel()
	// The scripts give Roblox's warning themselves, which saves its five seconds. Removing Far stands for streaming it out.
	const warnOf = "local function warnOf(parent, name) warn(`Infinite yield possible on '{parent}:WaitForChild(\"{name}\")'`) end\n"
	d, play := playInStudio(t,
		warnOf+`Instance.new("Folder", workspace).Name = "Far" Instance.new("Folder", workspace).Name = "A.b]=]"
			warnOf("Workspace", "Far") warnOf("Workspace.Gone", "Door") warnOf("Workspace.A.b]=]", "Boss")`,
		warnOf+`workspace:WaitForChild("Far"):Destroy() warnOf("Workspace", "Far") warnOf("Players.Player1", "Stats")`)
	output, err := play("--duration", "2").CombinedOutput()
	if code, _ := exitStatus(err); code != 1 || strings.Count(string(output), "never ended") != 2 ||
		!strings.Contains(string(output), `Workspace.A.b]=] has no child named "Boss"`) ||
		!strings.Contains(string(output), `[client:Player1] error: WaitForChild never ended: Players.Player1 has no child named "Stats"`) {
		t.Errorf("exit code %d:\n%s", code, output)
	}
	d.write(t, "rbxls.toml", `allow = ["WaitForChild:Boss", "WaitForChild:Stats"]`)
	expectOutput(t, play("--duration", "2"), 0, "0 errors")
}

func TestAGameWithNoScriptsInStudio(t *testing.T) {
	t.Parallel()
	d := newProject(t)
	d.Bridge(t)
	s := d.Studio(t, studiotest.Options{Place: d.place(t)})
	expectOutput(t, d.command(t, "", "play", "--on", "studio", "--duration", "0.1"), 2, "none of the game's scripts ran")
	s.Run(t, `Instance.new("Script", game.ServerScriptService).Source = "print('only in Studio')"`)
	expectOutput(t, d.command(t, "", "play", "--on", "studio", "--duration", "0.1"), 0, "0 errors")
}
