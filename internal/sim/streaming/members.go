package streaming

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// requestSeconds is how long RequestStreamAroundAsync keeps an area. Roblox says only that it is temporary.
const requestSeconds = 10

// Define adds this package's members to a catalog.
func Define(c *engine.Catalog) {
	c.Define("Player", engine.Model{
		Members: engine.Members{
			"GameplayPaused":           member.StoredOr("GameplayPaused", false),
			"AddReplicationFocus":      setsFocus(true),
			"RemoveReplicationFocus":   setsFocus(false),
			"RequestStreamAroundAsync": member.Method(requestStream),
		},
		LocalProperties: []string{"GameplayPaused"},
	})
	c.Define("Model", engine.Model{Members: engine.Members{
		"AddPersistentPlayer":    setsPersistent(true),
		"RemovePersistentPlayer": setsPersistent(false),
		"GetPersistentPlayers":   member.Query(getPersistentPlayers),
	}})
	c.Define("Workspace", engine.Model{Members: engine.Members{"PersistentLoaded": member.Modelled}})
	c.OnPlayerJoined(firePersistentLoaded)
	c.OnPlayerLeaving(finishRequests)
}

// firePersistentLoaded comes after the client's scripts have started, so that they can wait for it.
func firePersistentLoaded(player *engine.Instance) {
	if streamerOf(player.Side()) == nil {
		return
	}
	network.ToClient(player, func(client *engine.Side) {
		network.ToServer(client, func(*engine.Instance) { member.Emit(player.Side().Service("Workspace"), "PersistentLoaded", player) })
		member.Emit(client.Service("Workspace"), "PersistentLoaded", players.LocalPlayer(client))
	})
}

func setsFocus(present bool) engine.Behaviour {
	return member.Action(func(c engine.Call) {
		part := member.ClassArg(c, 1, "BasePart")
		if s := streamerOf(c.Self.Side()); s != nil {
			f := engine.StateOf[focus](c.Self)
			f.extra = member.SetListed(f.extra, part, present)
			s.task.Wake()
		}
	})
}

// requestStream returns once the area has reached the client, or the call's timeout has passed.
func requestStream(c engine.Call) vm.Result {
	position, timeout := parts.VecArg(c, 1), c.OptNumber(2, 0)
	side, client := c.Self.Side(), network.ClientOf(c.Self)
	request, result := member.NewRequest(c)
	done := false
	finish := func() {
		if !done {
			done = true
			request.Finish(func() []any { return nil })
		}
	}
	if client == nil || streamerOf(client.Server.Side) == nil || !position.Finite() || side != client.Side && side != client.Server.Side {
		request.After(0, finish)
		return result
	}
	if timeout > 0 {
		request.After(engine.TicksOf(timeout), finish)
	}
	if side == client.Side {
		network.ToServer(side, func(player *engine.Instance) {
			streamAround(client, position)
			network.ToClient(player, func(*engine.Side) { finish() }, request.Holding...)
		}, request.Holding...)
		return result
	}
	streamAround(client, position)
	waiting := engine.StateOf[waitingRequests](client.Player)
	*waiting = append(*waiting, finish)
	network.ToClient(client.Player, func(side *engine.Side) {
		network.ToServer(side, func(*engine.Instance) { waiting.finishFirst() }, request.Holding...)
	}, request.Holding...)
	return result
}

// waitingRequests is the state of a server's Player: the calls that wait for the client to say that an area has arrived.
type waitingRequests []func()

func (waiting *waitingRequests) finishFirst() {
	if len(*waiting) > 0 {
		finish := (*waiting)[0]
		*waiting = (*waiting)[1:]
		finish()
	}
}

// finishRequests is for a player who leaves, and so will never answer.
func finishRequests(player *engine.Instance) {
	if waiting := engine.FindState[waitingRequests](player); waiting != nil {
		for len(*waiting) > 0 {
			waiting.finishFirst()
		}
	}
}

func streamAround(client *network.Client, position geometry.Vec) {
	s, f := streamerOf(client.Server.Side), engine.StateOf[focus](client.Player)
	f.requests = append(f.requests, sphere{position, s.minRadius})
	if client.Loaded() {
		s.updateClient(client, nil)
	}
	s.side.World.After(engine.TicksOf(requestSeconds), func() {
		f.requests = f.requests[1:]
		s.task.Wake()
	})
}

// persistentPlayers is the state of a server's Model.
type persistentPlayers []*engine.Instance

func (list *persistentPlayers) Trace(m *vm.Marker) { vm.MarkEach(m, *list) }

func isPersistentFor(model, player *engine.Instance) bool {
	mode := modeOf(model)
	list := engine.FindState[persistentPlayers](model)
	return mode == "Persistent" || mode == "PersistentPerPlayer" && list != nil && slices.Contains(*list, player)
}

func setsPersistent(present bool) engine.Behaviour {
	return member.Action(func(c engine.Call) {
		player := member.ClassArg(c, 1, "Player")
		list := engine.StateOf[persistentPlayers](c.Self)
		*list = member.SetListed(*list, player, present)
		if s := streamerOf(c.Self.Side()); s != nil {
			s.markChanged(c.Self)
		}
	})
}

// getPersistentPlayers gives a client at most its own player.
func getPersistentPlayers(c engine.Call) any {
	side, model := c.Self.Side(), c.Self
	if original := network.Counterpart(model, network.ServerSide(side)); original != nil {
		model = original
	}
	var found []*engine.Instance
	for _, player := range *engine.StateOf[persistentPlayers](model) {
		if own := network.Counterpart(player, side); own != nil && own.InGame() && (side.Role != engine.Client || own == players.LocalPlayer(side)) {
			found = append(found, own)
		}
	}
	return c.World.List(found)
}
