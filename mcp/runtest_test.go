package mcp_test

import "testing"

func TestRunTestHasAVerdict(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		const file = "src/server/Faulty.server.luau"
		play := func(code string, seconds float64) reply {
			a.write(file, code)
			a.call("sync_to_studio", nil)
			return a.call("run_test", args{"duration": seconds, "mode": "Run"})
		}
		play("warn('careful')", 0.2).is("status", "pass")
		play("local _, problem = pcall(function()\nerror('boom') end)\nwarn(`Unhandled Promise rejection:\\n\\n{problem}\\n\\n`)", 0.2).
			is("status", "fail", "errors.0.file", file, "errors.0.line", "2")
		play("\nworkspace:WaitForChild('Boss')", 7).
			is("status", "fail", "errors.#", "1", "errors.0.file", file, "errors.0.line", "2").has("errors.0.message", "never ended")
		if a.target == "sim" {
			play("pcall(function() game:GetService('TeleportService'):ReserveServer(1) end)", 0.2).
				is("status", "fail").has("reason", file+":1: TeleportService.ReserveServer is not simulated")
			a.write("rbxls.toml", `warnings = "fail"`)
			play("warn('careful')", 0.2).is("status", "fail").has("reason", "careful")
		}
	})
}
