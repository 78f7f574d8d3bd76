package core

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineBindables(c *engine.Catalog) {
	c.Define("BindableEvent", engine.Model{Members: engine.Members{
		"Event": member.Modelled,
		"Fire": member.Action(func(c engine.Call) {
			args := Transfer(c.World, c.Args())
			c.Self.Event("Event").FireEach(func() []vm.Value { return Transfer(c.World, args) })
		}),
	}})
	c.Define("BindableFunction", engine.Model{Members: engine.Members{
		"Invoke":   member.Method(invokeBindable),
		"OnInvoke": {Set: setOnInvoke},
	}})
}

// invocations is the calls of a BindableFunction that wait for it to have a callback.
type invocations []invocation

type invocation struct {
	waiter engine.Waiter
	args   []vm.Value
}

func (waiting *invocations) Trace(m *vm.Marker) {
	for _, each := range *waiting {
		each.waiter.Trace(m)
		m.MarkAll(each.args)
	}
}

// newInvocation returns a job that calls back, and copies the results.
func newInvocation(callback *engine.Callback) *engine.Job {
	w := callback.Context.Side.World
	return callback.Context.NewJob(callback.Function, func(outcome *engine.Outcome) {
		if outcome.Failure == nil {
			outcome.Failure = callback.Context.Protect(func(*vm.Thread) { outcome.Results = Transfer(w, outcome.Results) })
		}
	})
}

func invokeBindable(c engine.Call) vm.Result {
	args := Transfer(c.World, c.Args())
	if callback := engine.Get[*engine.Callback](c.Self, "OnInvoke"); callback != nil {
		return newInvocation(callback).Call(c.Thread, args...)
	}
	waiter, result := c.World.Park(c.Thread)
	waiting := engine.StateOf[invocations](c.Self)
	*waiting = append(*waiting, invocation{waiter, args})
	return result
}

func setOnInvoke(i *engine.Instance, v any) {
	i.Store("OnInvoke", v)
	callback, _ := v.(*engine.Callback)
	for waiting := engine.StateOf[invocations](i); callback != nil && len(*waiting) > 0; {
		next := (*waiting)[0]
		*waiting = (*waiting)[1:]
		newInvocation(callback).CallFor(next.waiter, next.args...)
	}
}
