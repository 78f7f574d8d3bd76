package main

import (
	"strings"
	"testing"
)

// expectRefusal wants a pull to stop, and to name the place and the flag.
func (p puller) expectRefusal() {
	p.Helper()
	command := p.command("pull")
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), `has synced to "Place1"`) || !strings.Contains(string(output), "--yes") {
		p.Fatalf("the pull was not refused:\n%s", output)
	}
}

func TestPullAsksBeforeItTakesAnotherProjectsPlace(t *testing.T) {
	first := newPuller(t, map[string]string{"src/First.luau": "1", "src/Kept.luau": "1"})
	second := first
	second.dir = t.TempDir()
	second.write("default.project.json", `{"name": "Second", "tree": {"$className": "DataModel", "ReplicatedStorage": {"$path": "src"}}}`)
	second.write("src/Second.luau", "2")

	const changes = "remove src/Second.luau, create src/First.luau, create src/Kept.luau"
	second.expectRefusal()
	second.expect(changes, "--dry-run")
	second.expect(changes, "--yes")

	// A project's own place is no different, once another project has written to it.
	first.studio.Run(t, `game.ServerStorage:SetAttribute("rbxls_0123456789ab", "ab:1") game.ReplicatedStorage.First.Source = "edited"`)
	first.expect("update src/First.luau")
	first.studio.Run(t, `game.ServerStorage:SetAttribute("rbxls_patch", "theirs") game.ReplicatedStorage.Kept:Destroy()`)
	first.expectRefusal()
}
