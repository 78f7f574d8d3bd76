package service

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// A request is a call that leaves the machine in Roblox, and so yields. Its work
// is done when the answer is due, even if its caller has gone by then.
type request struct {
	caller  *engine.Context
	waiter  engine.Waiter
	holding []vm.Value
}

// reply makes a request's results, which World.ToLuau converts. It may raise.
type reply func() []any

func results(values ...any) []any { return values }

// newRequest parks the caller. The method must return the result.
func newRequest(c call) (*request, vm.Result) {
	holding := slices.Concat(c.Args(), []vm.Value{c.Self.Value(), c.Thread.Value()})
	waiter, result := c.World.Park(c.Thread)
	return &request{c.Context(), waiter, holding}, result
}

func (r *request) after(delay engine.Ticks, run func()) {
	r.caller.Side.World.AnswerAfter(delay, r.waiter, run, r.holding...)
}

// finish gives the caller a reply's results, or its error.
func (r *request) finish(answer reply) {
	w := r.caller.Side.World
	body := w.VM.NewFunction("", func(t *vm.Thread) vm.Result {
		var values []vm.Value
		for _, result := range answer() {
			values = append(values, w.ToLuau(result))
		}
		return t.Return(values...)
	}, r.holding...)
	r.caller.NewJob(body, nil).CallFor(r.waiter)
}

// remoteMethod is a method that reads its arguments now, and answers in the next frame.
func remoteMethod(read func(call) reply) behaviour {
	return method(func(c call) vm.Result {
		answer := read(c)
		r, result := newRequest(c)
		r.after(0, func() { r.finish(answer) })
		return result
	})
}

// remoteQuery is a remoteMethod with one result, which is known at once.
func remoteQuery(run func(call) any) behaviour {
	return remoteMethod(func(c call) reply {
		result := run(c)
		return func() []any { return results(result) }
	})
}
