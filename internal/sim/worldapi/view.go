package worldapi

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

// view is the state of a client: what the scenario knows of it. Once the player has
// left, only the scenario's own table leads here, so the side is freed with that table.
type view struct {
	client   *network.Client
	table    *vm.Table // nil until the scenario asks for it
	received []reception
}

var viewType = &vm.UserType{Name: "Client"}

func (v *view) Trace(m *vm.Marker) {
	m.MarkTable(v.table)
	m.Count(len(v.received) * receptionSize)
	for _, each := range v.received {
		m.MarkTable(each.args)
	}
}

// view returns the scenario's table for a client, to which World.luau adds the functions.
func (c call) view(client *network.Client) vm.Value {
	v := engine.SideState[view](client.Side)
	if v.table == nil {
		v.client = client
		v.table = member.Dictionary(c.world, "LocalPlayer", client.LocalPlayer().Value()).AsTable()
		v.table.SetMetatable(member.Dictionary(c.world, "view", c.world.VM.NewUserdata(viewType, v).Value()).AsTable())
	}
	return v.table.Value()
}

// viewOf returns the view whose table a value is, or nil. Its player may have left.
func viewOf(v vm.Value) *view {
	if v.AsTable() == nil || v.AsTable().Metatable() == nil {
		return nil
	}
	link := v.AsTable().Metatable().GetField("view").AsUserdata()
	if link == nil || link.Type != viewType {
		return nil
	}
	return link.Data.(*view)
}
