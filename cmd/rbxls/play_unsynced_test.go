package main

import "testing"

func TestStudioDoesNotPassOnOtherCode(t *testing.T) {
	t.Parallel()
	d, play := playInStudio(t, `print("old")`, "")
	d.write(t, "server/Main.server.luau", `error("broken")`)
	const outdated = "does not have the saved code of 1 script: server/Main.server.luau"
	expectOutput(t, play("--duration", "0.1"), 2, outdated)
	expectOutput(t, d.command(t, "1+1", "exec", "-", "--on", "studio"), 0, outdated)
	expectOutput(t, d.command(t, "20+22", "exec", "-", "--on", "studio"), 0, "42\n")
}
