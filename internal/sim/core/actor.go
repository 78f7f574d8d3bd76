package core

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineActors(c *engine.Catalog) {
	c.Define("Actor", engine.Model{Members: engine.Members{
		"BindToMessage":         member.Query(func(c engine.Call) any { return topicToBind(c, "BindToMessage").Connect(c.Callback(2)) }),
		"BindToMessageParallel": member.Query(func(c engine.Call) any { return topicToBind(c, "BindToMessageParallel").ConnectParallel(c.Callback(2)) }),
		"SendMessage":           member.Action(sendMessage),
	}})
	c.Define("SharedTableRegistry", engine.Model{Members: engine.Members{
		"GetSharedTable": member.Query(getSharedTable),
		"SetSharedTable": member.Action(setSharedTable),
	}})
}

// topics is the state of an Actor.
type topics struct{ member.NamedSignals }

func topicToBind(c engine.Call, method string) *engine.Signal {
	if c.Context().Actor() != c.Self {
		c.World.Fail("Calling %s on an Actor is only allowed in scripts that are a descendent of that Actor", method)
	}
	return engine.StateOf[topics](c.Self).Ensure(c.Text(1), c.Self.NewTopic)
}

// sendMessage reaches only the callbacks that are bound by now.
func sendMessage(c engine.Call) {
	topic := engine.StateOf[topics](c.Self).Find(c.Text(1))
	walk := TableWalk{World: c.World, refusesFunctions: true}
	args := walk.copyAll(c.Args()[1:])
	topic.FireEach(func() []vm.Value { return Transfer(c.World, args) })
}

// sharedTables is the state of a SharedTableRegistry.
type sharedTables map[string]vm.Value

func (tables *sharedTables) Trace(m *vm.Marker) {
	for name, table := range *tables {
		m.Count(len(name))
		m.Mark(table)
	}
}

func getSharedTable(c engine.Call) any {
	tables, name := engine.StateOf[sharedTables](c.Self), c.Text(1)
	if (*tables)[name].IsNil() {
		engine.Put(tables, name, c.World.Types.NewSharedTable())
	}
	return (*tables)[name]
}

func setSharedTable(c engine.Call) {
	tables, name := engine.StateOf[sharedTables](c.Self), c.Text(1)
	switch kind := c.World.VM.TypeName(c.Arg(2)); kind {
	case "nil":
		delete(*tables, name)
	case "SharedTable":
		engine.Put(tables, name, c.Arg(2))
	default:
		c.FailArgument(2, "Unable to cast %s to SharedTable", kind)
	}
}
