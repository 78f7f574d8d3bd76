package web

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// defineTeleportData has what a player takes along. No script holds the values that are kept here: each gets a copy.
func defineTeleportData(c *engine.Catalog) {
	c.Define("TeleportService", engine.Model{Members: engine.Members{
		"GetTeleportSetting": member.Query(func(c engine.Call) any { return copyOf(c.World, stateOf(c).table(c.World).GetField(c.Text(1))) }),
		"SetTeleportSetting": member.Action(func(c engine.Call) { stateOf(c).table(c.World).SetField(c.Text(1), portable(c, c.Arg(2))) }),
		"SetTeleportGui":     member.Action(func(c engine.Call) { stateOf(c).nextScreen = c.OptInstance(1) }),

		"GetArrivingTeleportGui":         member.Query(func(c engine.Call) any { return stateOf(c).arrivingScreen }),
		"GetLocalPlayerTeleportData":     member.Query(func(c engine.Call) any { return stateOf(c).data(c.World) }),
		"LocalPlayerArrivedFromTeleport": member.Modelled,
	}})
	c.Define("TeleportOptions", engine.Model{Members: engine.Members{
		"ReservedServerAccessCode": member.StoredOr("ReservedServerAccessCode", ""),
		"ServerInstanceId":         member.StoredOr("ServerInstanceId", ""),
		"ShouldReserveServer":      member.StoredOr("ShouldReserveServer", false),

		"GetTeleportData": member.Query(func(c engine.Call) any { return copyOf(c.World, engine.StateOf[optionsData](c.Self).value) }),
		"SetTeleportData": member.Action(func(c engine.Call) { engine.StateOf[optionsData](c.Self).value = portable(c, c.Arg(1)) }),
	}})
	c.Define("Player", engine.Model{Members: engine.Members{"GetJoinData": member.Query(joinData)}})
	c.OnPlayerJoined(fireArrived)
}

// optionsData is the state of a TeleportOptions.
type optionsData struct{ value vm.Value }

func (data *optionsData) Trace(m *vm.Marker) { m.Mark(data.value) }

// teleportState is the state of a side, and matters on a client.
type teleportState struct {
	settings                   *vm.Table
	nextScreen, arrivingScreen *engine.Instance
	// cameBy is nil unless the player came by teleport.
	cameBy *teleport
}

func stateOf(c engine.Call) *teleportState { return engine.SideState[teleportState](c.Self.Side()) }

func (s *teleportState) Trace(m *vm.Marker) {
	m.MarkTable(s.settings)
	m.Mark(s.nextScreen.Value())
	m.Mark(s.arrivingScreen.Value())
	if s.cameBy != nil {
		m.Mark(s.cameBy.data)
	}
}

// table returns the teleport settings.
func (s *teleportState) table(w *engine.World) *vm.Table {
	if s.settings == nil {
		s.settings = w.VM.NewTable(0, 0)
	}
	return s.settings
}

func (s *teleportState) data(w *engine.World) vm.Value {
	if s.cameBy == nil {
		return vm.Nil
	}
	return copyOf(w, s.cameBy.data)
}

func copyOf(w *engine.World, v vm.Value) vm.Value { return core.Transfer(w, []vm.Value{v})[0] }

// portable copies a value without what cannot leave its side, and notes each such loss.
func portable(c engine.Call, v vm.Value) vm.Value {
	w, notes := c.World, 0
	var strip func(vm.Value) vm.Value
	strip = func(v vm.Value) vm.Value {
		switch v.Kind() {
		case vm.KindTable:
			for key, item := range v.AsTable().All {
				v.AsTable().Set(key, strip(item))
			}
		case vm.KindBuffer:
			return w.VM.NewBufferOf(v.AsBuffer().Bytes)
		case vm.KindFunction, vm.KindThread, vm.KindUserdata:
			if data, isDataType := w.Types.FromLuau(v); isDataType && engine.InstanceOf(v) == nil {
				return w.ToLuau(data)
			}
			notes++
			if notes <= core.MaxNotesPerCall {
				notesAt(c)("teleport data: a value of the type " + w.VM.TypeName(v) + " arrives as nil")
			}
			return vm.Nil
		}
		return v
	}
	return strip(copyOf(w, v))
}

// saveScreen returns nil for no loading screen.
func saveScreen(gui *engine.Instance) *tree.Instance {
	if gui != nil {
		if saved := engine.Save(gui); len(saved) > 0 {
			return saved[0]
		}
	}
	return nil
}

// arrival is what one player brings to a server.
type arrival struct {
	*teleport
	settings *vm.Table
	screen   *tree.Instance
}

func (t *teleport) arrivalOf(client *network.Client) arrival {
	state := engine.SideState[teleportState](client.Side)
	return arrival{t, state.table(t.cloud.world), cmp.Or(t.screen, saveScreen(state.nextScreen))}
}

func (a arrival) prepare(client *network.Client) {
	state := engine.SideState[teleportState](client.Side)
	state.cameBy = a.teleport
	state.settings = a.settings
	if a.screen != nil {
		state.arrivingScreen = client.Side.Build(a.screen)
	}
	if a.spawn != "" {
		engine.StateOf[players.ArrivalSpawn](client.Player).Name = a.spawn
	}
	if a.byServer {
		engine.StateOf[joinedBy](client.Player).teleport = a.teleport
	}
}

func fireArrived(player *engine.Instance) {
	client := network.ClientOf(player)
	if client == nil {
		return
	}
	if state := engine.SideState[teleportState](client.Side); state.cameBy != nil {
		client.Side.Guard(func(*vm.Thread) {
			member.Emit(client.Side.Service("TeleportService"), "LocalPlayerArrivedFromTeleport", state.arrivingScreen, state.data(player.World()))
		})
	}
}

// joinedBy is the state of a server's Player whom another server sent. What a client sent is not trusted.
type joinedBy struct{ teleport *teleport }

func (j *joinedBy) Trace(m *vm.Marker) { m.Mark(j.teleport.data) }

func joinData(c engine.Call) any {
	w, joined := c.World, engine.FindState[joinedBy](c.Self)
	if joined == nil {
		return member.Dictionary(w)
	}
	t, members := joined.teleport, vm.Nil
	if len(t.members) > 0 {
		members = member.List(w, t.members)
	}
	return member.Dictionary(w, "SourceGameId", t.source.GameID, "SourcePlaceId", t.source.ID, "Members", members, "TeleportData", copyOf(w, t.data))
}
