package worldapi

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// A scenario's server is a plain table with the server's Number, so keeping one keeps no closed server in memory.

//go:embed Servers.luau
var serversSource string

func init() {
	register(extension{source: serversSource, calls: map[string]func(call) vm.Result{
		"startServer":     startServer,
		"firstServer":     func(c call) vm.Result { return c.Return(vm.Int(c.game.Server.ServerNumber)) },
		"servers":         runningServers,
		"serverOf":        serverOf,
		"describeServer":  describeServer,
		"jobId":           func(c call) vm.Result { return c.Return(vm.String(c.numbered(c.Arg(1)).Server.JobID())) },
		"isOpen":          func(c call) vm.Result { return c.Return(vm.Bool(c.openServer(c.Arg(1)) != nil)) },
		"beginShutdown":   ifOpen((*sim.Game).BeginShutdown),
		"crash":           ifOpen((*sim.Game).Crash),
		"FailTeleport":    do(failTeleport),
		"SetTeleportTime": do(setTeleportTime),
	}})
}

// openServer returns the server with a number, or nil if it has closed.
func (c call) openServer(number vm.Value) *sim.Game {
	return c.experience.ServerNumbered(int(c.whole(number, "a server's Number")))
}

// numbered refuses a server that has closed, unless it is the first, whose side stays.
func (c call) numbered(number vm.Value) *sim.Game {
	if g := c.openServer(number); g != nil {
		return g
	}
	if n := int(c.whole(number, "a server's Number")); n != c.game.Server.ServerNumber {
		c.refuse("server %d has closed", n)
	}
	return c.game
}

// server takes a scenario's server.
func (c call) server(v vm.Value) *sim.Game {
	c.need(v.AsTable() != nil && v.AsTable().GetField("Number").Kind() == vm.KindNumber, "a server, such as world:StartServer() returns", v)
	return c.numbered(v.AsTable().GetField("Number"))
}

// side takes a scenario's server or client. The client's player may have left.
func (c call) side(v vm.Value) *engine.Side {
	if view := viewOf(v); view != nil {
		return view.client.Side
	}
	return c.server(v).Server
}

func ifOpen(action func(*sim.Game)) func(call) vm.Result {
	return do(func(c call) {
		if g := c.openServer(c.Arg(1)); g != nil {
			action(g)
			c.world.Drain()
		}
	})
}

func startServer(c call) vm.Result {
	c.name = "world:StartServer"
	name := ""
	if place, given := c.options(c.Arg(1), "Place")["Place"]; given {
		name = c.placeName(place)
	}
	g, err := c.experience.StartServer(name)
	c.check(err)
	return c.Return(vm.Int(g.Server.ServerNumber))
}

// placeName takes a place's name or its PlaceId.
func (c call) placeName(v vm.Value) string {
	if v.Kind() != vm.KindNumber {
		return c.text(v, "the Place's name")
	}
	place, err := c.experience.PlaceWithID(c.whole(v, "a PlaceId"))
	c.check(err)
	return place.Name
}

func runningServers(c call) vm.Result {
	return c.Return(member.ArrayOf(c.world, c.experience.Servers(), func(g *sim.Game) any { return g.Server.ServerNumber }))
}

// serverOf follows the player of a client that has left, which no other call does.
func serverOf(c call) vm.Result {
	c.name = "world:ServerOf"
	who := c.Arg(1)
	if view := viewOf(who); view != nil {
		who = view.client.Player.Value()
	}
	if client := c.clientOf(who); client != nil {
		return c.Return(vm.Int(client.Side.ServerNumber))
	}
	return c.Return(vm.Nil)
}

func describeServer(c call) vm.Result {
	side := c.numbered(c.Arg(1)).Server
	return c.Return(member.Dictionary(c.world,
		"Number", side.ServerNumber, "Place", side.Place.Name, "PlaceId", side.Place.ID, "PrivateServerId", side.PrivateServerID))
}

// teleportFailures are the items of Enum.TeleportResult, less Success.
var teleportFailures = []string{"Failure", "GameNotFound", "GameEnded", "GameFull", "Unauthorized", "Flooded", "IsTeleporting"}

func failTeleport(c call) {
	options := c.options(c.Arg(1), "result", "times", "raises")
	fault := engine.TeleportFault{Failure: "Failure", Times: c.times(options), Raises: c.flag(options, "raises")}
	if result, given := options["result"]; given {
		fault.Failure = strings.TrimPrefix(plain(c.Thread, result), "Enum.TeleportResult.")
		c.need(slices.Contains(teleportFailures, fault.Failure), "a result among "+strings.Join(teleportFailures, ", "), result)
	}
	c.world.Conditions.TeleportFaults = append(c.world.Conditions.TeleportFaults, fault)
}

func setTeleportTime(c call) {
	outcome := engine.TeleportOutcome{Delay: engine.TicksOf(c.seconds(c.Arg(1)))}
	if !c.Arg(2).IsNil() {
		outcome.Travel = engine.TicksOf(c.seconds(c.Arg(2)))
	}
	c.world.Conditions.Teleport = outcome
}
