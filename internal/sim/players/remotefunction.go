package players

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

func defineRemoteFunction(c *engine.Catalog) {
	c.Define("RemoteFunction", engine.Model{Members: engine.Members{
		"InvokeServer":   member.Limited(member.Method(invokeServer), "unsupported in specs and `exec`, where no server script runs"),
		"InvokeClient":   member.Method(invokeClient),
		"OnServerInvoke": remoteCallback("OnServerInvoke", engine.Server),
		"OnClientInvoke": remoteCallback("OnClientInvoke", engine.Client),
	}})
	c.OnPlayerLeaving(failCallsTo)
}

// remoteCall is an invocation that has reached the side that is to answer it.
type remoteCall struct {
	caller engine.Waiter
	// client is the one that calls, or is called.
	client *network.Client
	args   []vm.Value
}

// remoteCalls is the state of a RemoteFunction: those that wait for it to have a callback.
type remoteCalls []remoteCall

func (waiting *remoteCalls) Trace(m *vm.Marker) {
	for _, each := range *waiting {
		each.caller.Trace(m)
		m.MarkAll(each.args)
	}
}

// callers is the state of a server's Player: the threads whose InvokeClient it has yet to answer.
type callers []engine.Waiter

func (waiting *callers) Trace(m *vm.Marker) { vm.MarkEach(m, *waiting) }

const playerGone = "InvokeClient: the player has left the game"

func failCallsTo(player *engine.Instance) {
	w, waiting := player.World(), engine.StateOf[callers](player)
	w.After(0, func() {
		for _, caller := range *waiting {
			w.WakeWithError(caller, playerGone)
		}
		*waiting = nil
	}, player.Value())
}

func invokeServer(c engine.Call) vm.Result {
	side := c.Self.Side()
	requireRole(side, engine.Client, "InvokeServer can only be called from the %s")
	client := network.ClientAt(side)
	if client == nil || !client.Server.Side.Live {
		c.World.Refuse("RemoteFunction.InvokeServer has no server script to answer it here.", "Supply it with a stub, or test this in a scenario.")
	}
	p := beginSending(c)
	sent, original := p.pack(c.Args(), nil), network.Counterpart(c.Self, client.Server.Side)
	p.report(c.Thread.Stack)
	caller, result := c.World.Park(c.Thread)
	if original != nil {
		p.sendToServer(original, sent, func(remote *engine.Instance, args []vm.Value) {
			receiveCall(remote, remoteCall{caller, client, args})
		}, c.Thread.Value())
	}
	return result
}

func invokeClient(c engine.Call) vm.Result {
	requireRole(c.Self.Side(), engine.Server, "InvokeClient can only be called from the %s")
	client := network.ClientOf(playerArg(c, "InvokeClient"))
	if client == nil {
		c.World.Fail(playerGone)
	}
	p, args := beginSending(c), slices.Clone(c.Args()[1:])
	var caller engine.Waiter
	if !c.Thread.CanYield() {
		return c.Thread.Yield() // which raises, before anything is sent
	}
	p.sendToClient(c.Self, client, p.pack(args, client), func(replica *engine.Instance, args []vm.Value) {
		receiveCall(replica, remoteCall{caller, client, args})
	})
	p.report(c.Thread.Stack)
	caller, result := c.World.Park(c.Thread)
	waiting := engine.StateOf[callers](client.Player)
	*waiting = append(*waiting, caller)
	return result
}

func remoteCallback(name string, role engine.Role) engine.Behaviour {
	return engine.Behaviour{Set: func(remote *engine.Instance, v any) {
		requireRole(remote.Side(), role, name+" can only be implemented on the %s")
		remote.Store(name, v)
		if engine.FindState[remoteCalls](remote) != nil {
			remote.World().Later(func() { answerCalls(remote) }, remote.Value())
		}
	}}
}

func receiveCall(remote *engine.Instance, arrived remoteCall) {
	waiting := engine.StateOf[remoteCalls](remote)
	*waiting = append(*waiting, arrived)
	answerCalls(remote)
}

func answerCalls(remote *engine.Instance) {
	name := "OnServerInvoke"
	if remote.Side().Role == engine.Client {
		name = "OnClientInvoke"
	}
	for waiting := engine.StateOf[remoteCalls](remote); len(*waiting) > 0; {
		callback := engine.Get[*engine.Callback](remote, name)
		if callback == nil || callback.Context.Stopped() {
			return
		}
		next := (*waiting)[0]
		(*waiting)[0] = remoteCall{} // or the array would keep its client
		*waiting = (*waiting)[1:]
		next.answer(remote, callback)
	}
}

// answer runs the callback. As in Roblox, its error shows on its own side and is raised in the caller.
func (r remoteCall) answer(remote *engine.Instance, callback *engine.Callback) {
	side, w := remote.Side(), remote.World()
	var job *engine.Job
	job = callback.Context.NewJob(callback.Function, func(outcome *engine.Outcome) {
		p, failure := newPacker(side), outcome.Failure
		var results *payload
		if failure == nil {
			failure = callback.Context.Protect(func(*vm.Thread) { results = p.pack(outcome.Results, r.client) })
		}
		if failure == nil {
			p.observe(remote, results)
			p.report(func() []vm.Frame { return []vm.Frame{vm.Describe(callback.Function)} })
			r.reply(side, func(to *engine.Side) {
				values := results.open(to)
				engine.Emit(to, engine.RemoteAnswered{Results: values})
				w.Wake(r.caller, values...)
			}, results.values.Value())
			return
		}
		message := failure.Error()
		if failure.Abort == "" {
			message = job.Report(failure)
		}
		r.reply(side, func(to *engine.Side) {
			engine.Emit(to, engine.RemoteAnswered{Error: message})
			w.WakeWithError(r.caller, message)
		})
	})
	job.Holds = []vm.Value{r.caller.Value()}
	job.Start(r.args...)
}

func (r remoteCall) reply(from *engine.Side, wake func(*engine.Side), holds ...vm.Value) {
	holds = append(holds, r.caller.Value())
	if from.Role == engine.Server {
		network.ToClient(r.client.Player, wake, holds...)
		return
	}
	network.ToServer(from, func(player *engine.Instance) {
		waiting := engine.StateOf[callers](player)
		*waiting = slices.DeleteFunc(*waiting, func(caller engine.Waiter) bool { return caller == r.caller })
		wake(player.Side())
	}, holds...)
}
