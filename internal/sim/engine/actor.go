package engine

import "github.com/rbxls/rbxls/internal/luau/vm"

// actorState is what an Actor's scripts share with each other and with no other script, since
// in Roblox each Actor has a VM of its own.
type actorState struct {
	globalTable, sharedTable vm.Value // _G and shared
	modules                  map[*Instance]*module
}

func (a *actorState) Trace(m *vm.Marker) {
	m.Mark(a.globalTable)
	m.Mark(a.sharedTable)
	for script, loaded := range a.modules {
		m.Mark(script.Value())
		loaded.Trace(m)
	}
}

// Actor returns the instance if it is an Actor, or else the nearest Actor above it, or nil.
func (i *Instance) Actor() *Instance {
	for i != nil && i.class.name != "Actor" {
		i = i.parent
	}
	return i
}

// Actor returns the Actor that the context's code runs in, or nil. A module runs in that of its requirer.
func (c *Context) Actor() *Instance { return c.actor }

// enterActor makes a new context's code run in an Actor, unless that is nil.
func (c *Context) enterActor(actor *Instance) {
	if actor == nil {
		return
	}
	state := StateOf[actorState](actor)
	if state.globalTable.IsNil() {
		state.globalTable = actor.World().VM.NewTable(0, 0).Value()
		state.sharedTable = actor.World().VM.NewTable(0, 0).Value()
	}
	c.actor = actor
	c.SetGlobal("_G", state.globalTable)
	c.SetGlobal("shared", state.sharedTable)
}

// moduleInActor returns an Actor's own copy of a module.
func moduleInActor(actor, script *Instance) *module {
	state := StateOf[actorState](actor)
	if state.modules[script] == nil {
		Put(&state.modules, script, &module{})
	}
	return state.modules[script]
}

// NewTopic returns a signal for an Actor's messages, whose handlers never run before the sender has yielded.
// Whoever keeps it must trace its Value.
func (i *Instance) NewTopic(name string) *Signal {
	topic := i.NewSignal(name)
	topic.isTopic = true
	return topic
}

// ConnectParallel is Connect for a handler that runs in the parallel phase.
func (s *Signal) ConnectParallel(callback *Callback) vm.Value {
	c := s.listen(s.owner.World().VM.Running(), &Connection{handler: callback.Function, parallel: true})
	return c.userdata.Value()
}
