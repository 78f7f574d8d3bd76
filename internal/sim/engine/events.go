package engine

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
)

type signalKey struct {
	kind signalKind
	name string
}

type signalKind uint8

const (
	eventSignal signalKind = iota
	propertySignal
	attributeSignal
)

type keyedSignal struct {
	key signalKey
	*Signal
}

// findSignal returns nil if no script has asked for the signal.
func (i *Instance) findSignal(key signalKey) *Signal {
	for at := range i.signals {
		if each := &i.signals[at]; each.key == key {
			return each.Signal
		}
	}
	return nil
}

// signal returns one of the instance's signals. The first time, prepare sets it up.
func (i *Instance) signal(key signalKey, prepare func(*Signal)) *Signal {
	s := i.findSignal(key)
	if s == nil {
		s = i.NewSignal(key.name)
		prepare(s)
		i.ownExtras()
		i.signals = append(i.signals, keyedSignal{key, s})
	}
	return s
}

// Event returns the signal of one of the instance's events.
func (i *Instance) Event(name string) *Signal {
	return i.signal(signalKey{eventSignal, name}, func(s *Signal) {
		m := i.class.member(name)
		s.Deferred = s.Deferred || i.side.signals == AncestryDeferred && slices.Contains(ancestryEvents, name)
		s.OnListen = func(waits bool) {
			if m.Listen != nil {
				m.Listen(i, waits)
			}
			i.World().checkSupported(m)
		}
	})
}

var ancestryEvents = []string{"AncestryChanged", "ChildAdded", "ChildRemoved", "DescendantAdded", "DescendantRemoving"}

// listened returns an event's signal, or nil if no script has asked for it.
func (i *Instance) listened(event string) *Signal {
	return i.findSignal(signalKey{eventSignal, event})
}

// Fire fires one of the instance's events.
func (i *Instance) Fire(event string, args ...vm.Value) { i.listened(event).Fire(args...) }

// PropertySignal returns the signal that fires when a property changes, or nil
// if scripts know no such property.
func (i *Instance) PropertySignal(name string) *Signal {
	m := i.class.member(name)
	if m == nil || m.Kind != api.Property || m.NotScriptable {
		return nil
	}
	return i.signal(signalKey{propertySignal, m.name}, func(s *Signal) {
		s.name += "Changed"
		if m.Fidelity == Unsupported {
			s.OnListen = func(bool) { i.World().NoteInert(m.fullName()) }
		} else if m.Listen != nil {
			s.OnListen = func(waits bool) { m.Listen(i, waits) }
		}
	})
}

// AttributeSignal returns the signal that fires when an attribute changes.
func (i *Instance) AttributeSignal(name string) *Signal {
	return i.signal(signalKey{attributeSignal, name}, func(s *Signal) { s.name += "Changed" })
}

// Watched reports whether any script has asked for one of the instance's signals.
func (i *Instance) Watched() bool { return i.signals != nil }

// Changed fires the events for properties that have new values.
func (i *Instance) Changed(properties ...string) {
	if i.signals == nil {
		return
	}
	for _, name := range properties {
		i.findSignal(signalKey{propertySignal, name}).Fire()
		switch changed := i.listened("Changed"); {
		case changed == nil:
		case i.class.changedCarries == "":
			changed.Fire(vm.String(name))
		case i.class.changedCarries == name:
			changed.Fire(i.World().ToLuau(i.Get(name)))
		}
	}
}
