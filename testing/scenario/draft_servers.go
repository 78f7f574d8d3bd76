package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/target"
)

// follow waits for each player who has teleported since the last step, and takes their new Player and client.
func (d *Draft) follow(step Step) {
	if d.servers == nil {
		d.servers = map[string]int{}
	}
	for _, server := range step.Servers {
		for _, name := range server.Players {
			if cmp.Or(d.servers[name], 1) == server.Server {
				continue
			}
			d.servers[name] = server.Server
			d.Checks++
			d.linef("world:Eventually(function()")
			d.linef("\tlocal server = world:ServerOf(%s)", syntax.Quote(name))
			d.linef("\treturn server.Number == %d and server.Place == %s", server.Server, syntax.Quote(server.Place))
			d.linef("end)")
			delete(d.bound, name)
			d.bind(name)
		}
	}
}

// onItsServer returns a body that runs another on the step's server, since a scenario's own code runs on the first.
func onItsServer(step Step, body string) string {
	if step.OnClient || step.Server <= 1 {
		return body
	}
	if usesPlayer.MatchString(body) {
		find := "GetPlayers()[1]"
		if step.Player != "" {
			find = "FindFirstChild(" + syntax.Quote(step.Player) + ")"
		}
		body = `local player = game:GetService("Players"):` + find + "; " + body
	}
	at := slices.IndexFunc(step.Servers, func(server target.ServerState) bool { return server.Server == step.Server })
	call := fmt.Sprintf("world:Servers()[%d].Eval(%s)", at+1, longString(body))
	if returns.MatchString(body) {
		return "return " + call
	}
	return call
}
