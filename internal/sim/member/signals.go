package member

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// NamedSignals is the signals that a method gives out, one for each name. An instance's state embeds it.
type NamedSignals struct{ byName map[string]*engine.Signal }

// Trace keeps the signals alive.
func (s *NamedSignals) Trace(m *vm.Marker) {
	for name, signal := range s.byName {
		m.Count(len(name))
		m.Mark(signal.Value())
	}
}

// Find returns nil for a name that nobody has asked for.
func (s *NamedSignals) Find(name string) *engine.Signal { return s.byName[name] }

// Ensure returns a name's signal, making it on first use.
func (s *NamedSignals) Ensure(name string, create func(name string) *engine.Signal) *engine.Signal {
	if s.byName[name] == nil {
		engine.Put(&s.byName, name, create(name))
	}
	return s.byName[name]
}
