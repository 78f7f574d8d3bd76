package engine

import (
	"slices"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// A service keeps its own data, by type, on an instance, a side or a world, and
// it is freed with that owner. If a T holds Luau values, *T implements vm.Tracer.

// StateOf returns an instance's T, making it on first use. Clone does not copy it.
func StateOf[T any](i *Instance) *T {
	state := FindState[T](i)
	if state == nil {
		state = new(T)
		AddState(i, state)
	}
	return state
}

// AddState gives an instance a T, which it must lack.
func AddState[T any](i *Instance, state *T) {
	if free := slices.Index(i.states[:], nil); free >= 0 {
		i.states[free] = state
	} else {
		i.ownExtras()
		i.moreStates = append(i.moreStates, state)
	}
	i.charge(int(unsafe.Sizeof(*state) + unsafe.Sizeof(i.states[0])))
}

// charge counts bytes towards the memory limit while the instance lives.
// It leaves out the place's own instances: the limit is there to stop
// a script that runs away, and not a large map with many players.
func (i *Instance) charge(bytes int) {
	if !i.fromPlace {
		i.extraBytes += int32(bytes)
		i.World().VM.Charge(bytes)
	}
}

// FindState is StateOf, but returns nil instead of making one.
func FindState[T any](i *Instance) *T {
	if found, ok := i.states[0].(*T); ok {
		return found
	}
	if found, ok := i.states[1].(*T); ok {
		return found
	}
	return findState[T](i.moreStates)
}

// SideState returns a side's T, making it on first use. It also works while the side is being built.
func SideState[T any](s *Side) *T { return ensureState[T](&s.states) }

// WorldState returns the T that all of a world's sides share, making it on first use.
func WorldState[T any](w *World) *T { return ensureState[T](&w.states) }

// Put sets a key of a map, which it makes on first use.
func Put[M ~map[K]V, K comparable, V any](m *M, key K, v V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = v
}

func findState[T any](states []any) *T {
	for _, state := range states {
		if found, ok := state.(*T); ok {
			return found
		}
	}
	return nil
}

func ensureState[T any](states *[]any) *T {
	state := findState[T](*states)
	if state == nil {
		state = new(T)
		*states = append(*states, state)
	}
	return state
}

func traceStates(m *vm.Marker, states []any) {
	for _, state := range states {
		if tracer, ok := state.(vm.Tracer); ok {
			tracer.Trace(m)
		}
	}
}
