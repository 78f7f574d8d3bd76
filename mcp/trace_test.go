package mcp_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestTraceReadsTheLastFailureOrThePlaytest(t *testing.T) {
	t.Parallel()
	dir := copyOfExample(t)
	check(t, os.Rename(filepath.Join(dir, "faulty.project.json"), filepath.Join(dir, "default.project.json")))
	a := newAgent(t, dir)
	a.refused("trace", nil, "no such timeline")
	a.call("run_specs", args{"paths": []string{"Scenarios/ServerHop.luau"}}).is("status", "fail")
	first := a.call("trace", args{"limit": 5}).
		is("title", "ServerHop", "failure.locals.hers", "1", "staleReads.0.on", "server 1 main", "records.#", "5", "more", "true").
		has("staleReads.0.at", "faulty/WalletStore.luau:").has("page", "timeline.html")
	a.call("trace", args{"cursor": first.number("cursor")}).is("records.0.id", "6", "more", "false", "failure", "null")
	a.call("trace", args{"lane": "server 2", "kinds": []string{"store"}, "pattern": "^Set"}).
		is("total", "1", "records.0.id", first.text("staleReads.0.missedWrite")).has("records.0.replaced", "Sword = 1")
	a.call("trace", args{"lane": "Omar", "from": 1, "to": 2}).is("records", "[]")
	a.refused("trace", args{"lane": "Nobody"}, "no lane", "Wallets")
	a.refused("trace", args{"pattern": "("}, "pattern")
	a.refused("trace", args{"test": "Shopping"}, "no such timeline")

	a.call("playtest", args{"op": "play"})
	a.call("execute_luau", args{"context": "client", "code": "game.ReplicatedStorage.Checkout:InvokeServer({Potion = 1})"})
	a.call("trace", args{"kinds": []string{"remote"}}).
		is("title", "Playtest", "status", "null", "records.0.text", "Checkout:InvokeServer({Potion = 1})", "records.1.lane", "server").
		has("records.2.text", "gets the answer")
	a.call("trace", args{"of": "failure"}).is("title", "ServerHop")
	a.call("playtest", args{"op": "stop"})
	a.call("trace", args{"kinds": []string{"player"}}).is("status", "pass", "records.1.text", "leaves: shutdown")
	a.call("run_specs", args{"paths": []string{"Scenarios/Duplication.luau"}})
	a.call("trace", nil).is("title", "Duplication", "staleReads.#", "1")
	a.call("trace", args{"test": "Hop"}).is("title", "ServerHop")

	a.write("src/server/Broken.server.luau", "local left = 3\nerror('no')")
	file := a.call("run_test", args{"duration": 0.1}).is("status", "fail").text("timeline")
	_, err := os.Stat(filepath.Join(dir, file))
	check(t, err)
	a.call("trace", nil).is("status", "fail", "failure.at", "src/server/Broken.server.luau:2", "failure.locals.left", "3")
}

func TestWatchLine(t *testing.T) {
	t.Parallel()
	a := newAgent(t, copyOfExample(t))
	const file = "src/shared/Sums.spec.luau"
	a.write(file, `return function()
		it("adds", function()
			local sum, left = 0, {"a", "b", "c", "d"}
			while #left > 0 do
				-- The next line has the statement.
				sum += #left
				table.remove(left)
			end
			expect(sum).to.equal(11)
		end)
	end`)
	watch := func(more args, expressions ...string) args {
		all := args{"file": file, "line": 5, "test": file, "expressions": expressions}
		maps.Copy(all, more)
		return all
	}
	a.call("watch_line", watch(args{"limit": 3}, "sum", "left[#left]", "sum.x")).
		is("line", "6", "runs", "4", "hits.#", "3", "hits.2.values.sum", "7", "hits.1.values.left[#left]", `"c"`, "more", "true", "cursor", "3", "status", "fail").
		has("hits.0.values", "attempt to index number").has("failure", file+":9")
	a.call("watch_line", watch(args{"cursor": 1, "condition": "#left <= 2"}, "left")).is("hits.#", "1", "hits.0.values.left", `{"a"}`, "more", "false")
	a.refused("watch_line", watch(nil, "table.insert(left, if sum == 0 then 'e' else nil)"), "another way")
	a.refused("watch_line", watch(nil, "sum +"), "not a Luau expression")
	a.refused("watch_line", watch(args{"condition": "sum.x"}, "sum"), "condition raised")
	a.refused("watch_line", watch(args{"line": 99}, "sum"), "no statement")
	a.refused("watch_line", watch(args{"file": "nope.luau"}, "sum"), "does not exist")
	a.refused("watch_line", watch(args{"file": "rbxls.toml"}, "sum"), "no Luau")
	a.refused("watch_line", watch(args{"scenario": "Shopping"}, "sum"), "either")

	a.write("src/client/Hello.client.luau", "local name = game.Players.LocalPlayer.Name\nprint(name)")
	a.call("watch_line", args{"file": "src/client/Hello.client.luau", "line": 2, "scenario": "ServerHop", "expressions": []string{"name"}}).
		is("hits.1.side", "Client Omar", "hits.1.values.name", `"Omar"`, "status", "pass")
}
