package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStudioDoesNotPassOnOtherCode(t *testing.T) {
	t.Parallel()
	d, play := playInStudio(t, `print("old")`, "")
	d.write(t, "server/Main.server.luau", `error("broken")`)
	const outdated = "does not have the saved code of 1 script: server/Main.server.luau"
	expectOutput(t, play("--duration", "0.1"), 2, outdated)
	expectOutput(t, d.command(t, "1+1", "exec", "-", "--on", "studio"), 0, outdated)
	expectOutput(t, d.command(t, "20+22", "exec", "-", "--on", "studio"), 0, "42\n")
}

func TestAFailedPlaytestInStudioKeepsTheGamesState(t *testing.T) {
	t.Parallel()
	d, play := playInStudio(t, `Instance.new("IntValue", workspace).Value = 7`, `error("no gui")`)
	expectOutput(t, play("--duration", "1"), 1, "no gui")
	files, _ := filepath.Glob(filepath.Join(d.dir, ".rbxls", "runs", "*", "*state.txt"))
	if len(files) != 1 {
		t.Fatalf("the states are %q", files)
	}
	state, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(state), "==== server", "Value (IntValue) Value = 7", "==== client:Player1")
}
