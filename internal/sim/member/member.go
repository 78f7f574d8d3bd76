// Package member has the helpers with which the simulator's packages define the
// members of Roblox classes: the kinds of method and property, readers of
// arguments, and calls that yield. It defines no class itself.
package member

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

var (
	// Modelled suits an event that a service fires, or a callback that it calls.
	Modelled = engine.Behaviour{}
	// Inert is for a member whose effect is only seen, heard or physical.
	Inert       = engine.Behaviour{Fidelity: engine.Inert}
	Unsupported = engine.Behaviour{Fidelity: engine.Unsupported}
)

// Method is for one that yields, or has several results.
func Method(run func(engine.Call) vm.Result) engine.Behaviour { return engine.Behaviour{Call: run} }

// Query is a method with one result, which World.ToLuau converts.
func Query(run func(engine.Call) any) engine.Behaviour {
	return Method(func(c engine.Call) vm.Result { return c.Give(run(c)) })
}

// Action is a method with no result.
func Action(run func(engine.Call)) engine.Behaviour {
	return Method(func(c engine.Call) vm.Result {
		run(c)
		return c.Return()
	})
}

// Answer is a method that always gives the same result.
func Answer(result any) engine.Behaviour { return Query(func(engine.Call) any { return result }) }

// Computed is a property that is worked out when it is read.
func Computed(get func(*engine.Instance) any) engine.Behaviour { return engine.Behaviour{Get: get} }

// Constant is a property that always has the same value.
func Constant(v any) engine.Behaviour { return Computed(func(*engine.Instance) any { return v }) }

// Limited notes, for the documentation, what a member leaves out.
func Limited(b engine.Behaviour, limit string) engine.Behaviour {
	b.Limit = limit
	return b
}

// EntryOf returns what a map holds for a key, making both on first use.
func EntryOf[M ~map[K]*V, K comparable, V any](m *M, key K) *V {
	if (*m)[key] == nil {
		engine.Put(m, key, new(V))
	}
	return (*m)[key]
}

// SetListed adds an item that a list lacks, or takes one out. A loop over the old list is not disturbed.
func SetListed[T comparable](list []T, item T, present bool) []T {
	if present {
		return append(list, item)
	}
	at := slices.Index(list, item)
	return slices.Concat(list[:at], list[at+1:])
}

// NoteInertOn is NoteInert for when no script is running.
func NoteInertOn(side *engine.Side, name string) {
	side.Guard(func(*vm.Thread) { side.World.NoteInert(name) })
}

// StoredOr is a property that is only data, but read-only or with a first value that the API table lacks.
func StoredOr(name string, fallback any) engine.Behaviour {
	return Computed(func(i *engine.Instance) any {
		if v, known := i.Lookup(name); known {
			return v
		}
		return fallback
	})
}

// WithStored adds read-only properties that NewRecord gives values to.
func WithStored(m engine.Members, names ...string) engine.Members {
	for _, name := range names {
		m[name] = StoredOr(name, nil)
	}
	return m
}

// Tuple is a method with several results, which World.ToLuau converts.
func Tuple(run func(engine.Call) []any) engine.Behaviour {
	return Method(func(c engine.Call) vm.Result { return c.Return(LuauValues(c.World, run(c)...)...) })
}

// AsInert keeps what a member does, and has the run's summary name it all the same.
func AsInert(b engine.Behaviour, limit string) engine.Behaviour {
	b.Fidelity, b.Limit = engine.Inert, limit
	return b
}
