package mcp_test

import "testing"

func TestTheIDOfAPlaytestThatHasEndedIsRefused(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		old := a.call("playtest", args{"op": "run"}).text("studioId")
		a.call("execute_luau", args{"studioId": old, "code": "print('of the old one')"}).is("context", "server")
		a.call("playtest", args{"op": "stop"})
		refusesAll := func() {
			for tool, arguments := range map[string]args{
				"execute_luau": {"code": "workspace:ClearAllChildren()"}, "run_code": {"code": "workspace:ClearAllChildren()"},
				"bot_query_server": {"code": "1"}, "bot_wait_for": {"condition": "true"}, "bot_observe": {}, "playtest": {"op": "stop"},
				"tree": {}, "performance": {}, "screenshot": {}, "run_test": {}, "run_specs": {}, "sync_to_studio": {},
			} {
				arguments["studioId"] = old
				a.refused(tool, arguments, "playtest "+old+" has ended")
			}
		}
		refusesAll()
		a.call("playtest", args{"op": "run"})
		a.call("execute_luau", args{"code": "print('of the new one')"})
		refusesAll()
		a.call("console", args{"studioId": old, "pattern": "^of the"}).is("lines.#", "1", "lines.0.message", "of the old one").has("note", "has ended")
		a.call("run_code", args{"code": "workspace:FindFirstChild('Counter', true) ~= nil"}).is("result", "true")
	})
}

func TestCodeForAPlaytestThatEndedUnseenDoesNotRunInEdit(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("playtest", args{"op": "run"})
		a.try("execute_luau", args{"code": `game:GetService("StudioTestService"):EndTest(1)`})
		a.await("the end", func() bool { return a.reply("list_studios", nil).text("studios.0.mode") == "edit" })
		a.refused("execute_luau", args{"code": "workspace:ClearAllChildren()"}, "the playtest has ended")
		a.call("playtest", args{"op": "state"})
		a.call("execute_luau", args{"code": "1"}).is("context", "edit")
	})
}

func TestTheEditorAndThePlaytestEachHaveTheirOwnLog(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	a.openStudio()
	a.call("run_code", args{"code": "print('said before')"})
	started := a.call("playtest", args{"op": "play"})
	for _, side := range []string{"edit", "server", "client"} {
		a.call("execute_luau", args{"context": side, "code": "print('said in " + side + "')"})
	}
	read := func(id string) reply { return a.call("console", args{"studioId": id, "pattern": "^said"}) }
	read(started.text("windowId")).is("lines.#", "2", "lines.0.message", "said before", "lines.1.message", "said in edit").has("note", started.text("studioId"))
	read(started.text("studioId")).is("lines.#", "2", "lines.0.side", "server", "lines.1.side", "client")
	read("").is("lines.#", "3", "placeName", "Place1")
}

func TestStopGivesThePlaytestsVerdict(t *testing.T) {
	onBothTargets(t, func(a *agent) {
		a.call("playtest", args{"op": "run"})
		a.call("playtest", args{"op": "stop"}).is("status", "pass")

		a.write("src/server/Stuck.server.luau", "\nworkspace:WaitForChild('Never')")
		a.call("playtest", args{"op": "run"})
		a.call("execute_luau", args{"code": "task.wait(5.5)"})
		a.call("playtest", args{"op": "stop"}).is("status", "fail").has("reason", map[string]string{"sim": "console", "studio": "Stuck.server.luau:2"}[a.target])
	})
}
