package web

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// defineTeleports models all that leads up to a teleport, so that a test has only the teleport itself to stub.
func defineTeleports(c *engine.Catalog) {
	c.Define("TeleportService", engine.Model{Members: engine.Members{
		"GetTeleportSetting": member.Query(func(c engine.Call) any { return teleportDataOf(c).GetField(c.Text(1)) }),
		"SetTeleportSetting": member.Action(func(c engine.Call) { teleportDataOf(c).SetField(c.Text(1), c.Arg(2)) }),
	}.With(member.Limited(member.Answer(nil), "nobody arrives by teleport"), "GetLocalPlayerTeleportData", "GetArrivingTeleportGui").
		With(member.Inert, "SetTeleportGui", "TeleportInitFailed", "LocalPlayerArrivedFromTeleport")})
	c.Define("TeleportOptions", engine.Model{Members: engine.Members{
		"ReservedServerAccessCode": member.StoredOr("ReservedServerAccessCode", ""),
		"ServerInstanceId":         member.StoredOr("ServerInstanceId", ""),
		"ShouldReserveServer":      member.StoredOr("ShouldReserveServer", false),
		"GetTeleportData": member.Query(func(c engine.Call) any {
			return core.Transfer(c.World, []vm.Value{teleportDataOf(c).GetField("data")})[0]
		}),
		"SetTeleportData": member.Action(func(c engine.Call) {
			teleportDataOf(c).SetField("data", core.Transfer(c.World, []vm.Value{c.Arg(1)})[0])
		}),
	}})
}

// teleportData is the state of a TeleportService or TeleportOptions: the values that would go along.
type teleportData struct{ table *vm.Table }

func (data *teleportData) Trace(m *vm.Marker) { m.MarkTable(data.table) }

func teleportDataOf(c engine.Call) *vm.Table {
	data := engine.StateOf[teleportData](c.Self)
	if data.table == nil {
		data.table = c.World.VM.NewTable(0, 0)
	}
	return data.table
}
