package member

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// A Request is a call that goes over the web in Roblox, and so yields. Its work
// is done when the answer is due, even if its caller has gone by then.
type Request struct {
	Caller  *engine.Context
	Waiter  engine.Waiter
	Holding []vm.Value
	// Abandoned keeps the caller from going on.
	Abandoned bool
}

// Reply makes a request's results, which World.ToLuau converts. It may raise.
type Reply func() []any

func Results(values ...any) []any { return values }

// NewRequest parks the caller. The method must return the result.
func NewRequest(c engine.Call) (*Request, vm.Result) {
	holding := slices.Concat(c.Args(), []vm.Value{c.Self.Value(), c.Thread.Value()})
	waiter, result := c.World.Park(c.Thread)
	return &Request{Caller: c.Context(), Waiter: waiter, Holding: holding}, result
}

func (r *Request) After(delay engine.Ticks, run func()) {
	r.Caller.Side.World.AnswerAfter(delay, r.Waiter, run, r.Holding...)
}

// Finish gives the caller a reply's results, or its error.
func (r *Request) Finish(answer Reply) { r.FinishWith(answer, nil) }

// FinishWith is Finish, and calls ended, unless it is nil, just before the caller goes on.
func (r *Request) FinishWith(answer Reply, ended func(*engine.Outcome)) {
	w := r.Caller.Side.World
	body := w.VM.NewFunction("", func(t *vm.Thread) vm.Result { return t.Return(LuauValues(w, answer()...)...) }, r.Holding...)
	if job := r.Caller.NewJob(body, ended); !r.Abandoned && w.Awaits(r.Waiter) {
		job.CallFor(r.Waiter)
	} else {
		job.Start()
	}
}

// AsyncMethod is a method that reads its arguments now, and answers in the next frame.
func AsyncMethod(read func(engine.Call) Reply) engine.Behaviour {
	return Method(func(c engine.Call) vm.Result {
		answer := read(c)
		r, result := NewRequest(c)
		r.After(0, func() { r.Finish(answer) })
		return result
	})
}

// AsyncQuery is a AsyncMethod with one result, which is known at once.
func AsyncQuery(run func(engine.Call) any) engine.Behaviour {
	return AsyncMethod(func(c engine.Call) Reply {
		result := run(c)
		return func() []any { return Results(result) }
	})
}

// AsyncAnswer is a request whose result is always the same.
func AsyncAnswer(result any) engine.Behaviour {
	return AsyncQuery(func(engine.Call) any { return result })
}
