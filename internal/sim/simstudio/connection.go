package simstudio

import (
	"slices"
	"strconv"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// connections is the state of a PluginConnectionService.
type connections struct {
	open []*engine.Instance
	made int
}

func (c *connections) Trace(m *vm.Marker) { vm.MarkEach(m, c.open) }

// connection is the state of a PluginConnection, which is one end.
type connection struct {
	kind     string // an item of Enum.PluginConnectionTargetType
	targetID string
	other    *engine.Instance // nil once it has dropped
	// inbox is a BindableEvent, whose Event the one callback is connected to.
	inbox   *engine.Instance
	waiting []string // for a callback
}

func (c *connection) Trace(m *vm.Marker) { m.Mark(c.inbox.Value()) }

func connectionsOf(side *engine.Side) *connections {
	return engine.StateOf[connections](side.Service("PluginConnectionService"))
}

func defineConnections(c *engine.Catalog) {
	kindArg := func(c engine.Call) string { return member.ItemArg(c, 1, "PluginConnectionTargetType", "") }
	field := func(get func(*connection) any) engine.Behaviour {
		return engine.Behaviour{Get: func(i *engine.Instance) any { return get(engine.StateOf[connection](i)) }}
	}
	c.Override("PluginConnectionService", engine.Model{Members: engine.Members{
		"Connected":             member.Modelled,
		"CanHaveConnectionType": member.Query(func(c engine.Call) any { return (kindArg(c) == "Test") == (c.Self.Side().Role == engine.Edit) }),
		"GetPluginConnectionsOfType": member.Query(func(c engine.Call) any {
			kind := kindArg(c)
			return c.World.List(slices.DeleteFunc(slices.Clone(connectionsOf(c.Self.Side()).open), func(end *engine.Instance) bool {
				return engine.StateOf[connection](end).kind != kind
			}))
		}),
	}})
	c.Override("PluginConnection", engine.Model{Members: engine.Members{
		"Connected":   field(func(c *connection) any { return c.other != nil }),
		"TargetId":    field(func(c *connection) any { return c.targetID }),
		"Type":        field(func(c *connection) any { return member.EnumItem("PluginConnectionTargetType", c.kind) }),
		"SendMessage": member.Action(sendMessage),
		"BindToMessage": member.Query(func(c engine.Call) any {
			end := engine.StateOf[connection](c.Self)
			if end.inbox.Event("Event").Listeners() > 0 {
				c.World.Fail("A callback is already bound to this PluginConnection")
			}
			c.World.Later(end.deliver, c.Self.Value())
			return end.inbox.Event("Event").Connect(c.Callback(1))
		}),
	}})
}

func sendMessage(c engine.Call) {
	other := engine.StateOf[connection](c.Self).other
	text := c.Text(1)
	if other == nil {
		c.World.Fail("The PluginConnection is not connected")
	}
	end := engine.StateOf[connection](other)
	end.waiting = append(end.waiting, text)
	c.World.Later(end.deliver, other.Value())
}

func (c *connection) deliver() {
	for len(c.waiting) > 0 && c.inbox.Event("Event").Listeners() > 0 {
		text := c.waiting[0]
		c.waiting = c.waiting[1:]
		c.inbox.Fire("Event", vm.String(text))
	}
}

func connectPlugins(edit, test *engine.Side) {
	all := connectionsOf(edit)
	all.made++
	here, there := edit.New("PluginConnection"), test.New("PluginConnection")
	*engine.StateOf[connection](here) = connection{kind: "Test", targetID: "test" + strconv.Itoa(all.made), other: there, inbox: edit.New("BindableEvent")}
	*engine.StateOf[connection](there) = connection{kind: "Edit", targetID: "edit", other: here, inbox: test.New("BindableEvent")}
	all.open = append(all.open, here)
	connectionsOf(test).open = []*engine.Instance{there}
	edit.Service("PluginConnectionService").Fire("Connected", here.Value())
}

func disconnectPlugins(edit *engine.Side) {
	for _, end := range connectionsOf(edit).open {
		engine.StateOf[connection](end).other = nil
	}
	connectionsOf(edit).open = nil
}
