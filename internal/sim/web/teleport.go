package web

import (
	"encoding/base64"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// This file reads TeleportService's calls. teleport_trip.go carries a teleport out,
// and teleport_data.go has what the player takes along.

func defineTeleports(c *engine.Catalog) {
	members := engine.Members{
		"TeleportAsync":               member.Method(teleportAsync),
		"TeleportPartyAsync":          member.Method(teleportParty),
		"TeleportToPrivateServer":     member.Action(teleportToPrivateServer),
		"Teleport":                    member.Action(func(c engine.Call) { teleportOne(c, newTeleport(c), 2, 3) }),
		"TeleportToPlaceInstance":     member.Action(teleportToPlaceInstance),
		"TeleportToSpawnByName":       member.Action(teleportToSpawn),
		"GetPlayerPlaceInstanceAsync": member.AsyncMethod(playerPlaceInstance),
	}.With(member.AsyncMethod(reserveServer), "ReserveServer", "ReserveServerAsync")
	for name, method := range members {
		members[name] = member.Limited(method, "in a scenario or a playtest, among the game's own places")
	}
	c.Define("TeleportService", engine.Model{Members: members.With(member.Modelled, "TeleportInitFailed")})
	c.Define("Player", engine.Model{Members: engine.Members{"OnTeleport": member.Modelled}})
	c.Define("TeleportAsyncResult", engine.Model{Members: member.WithStored(engine.Members{}, "PrivateServerId", "ReservedServerAccessCode")})
}

// maxParty is how many players one call may teleport.
const maxParty = 50

// reservation is what an access code opens.
type reservation struct {
	placeID   int64
	privateID string
}

func methodName(c engine.Call) string { return strings.Replace(c.Method(), ":", ".", 1) }

func serversFor(c engine.Call) Servers {
	servers := CloudOf(c.World).Servers
	if servers == nil {
		c.World.Refuse(methodName(c)+" is not simulated here.", "Call it in a scenario or a playtest, or supply it with a stub.")
	}
	return servers
}

func onlyServersMayCall(c engine.Call) {
	member.OnlyOnServer(c, c.Method()+" can only be called from the server")
}

// placeArg reads the first argument. An unknown place is unsupported, so that a pcall does not hide it.
func placeArg(c engine.Call) engine.Place {
	servers, id := serversFor(c), member.IDArg(c, 1)
	if id < 0 {
		c.World.Fail("Invalid placeId")
	}
	place, err := servers.PlaceWithID(id)
	if err != nil {
		c.World.Refuse(methodName(c)+" is not simulated for this place:", err.Error()+".")
	}
	return place
}

func newTeleport(c engine.Call) *teleport {
	return &teleport{cloud: CloudOf(c.World), place: placeArg(c), source: *c.Self.Side().Place, byServer: c.Self.Side().Role != engine.Client}
}

// carry reads the older calls' teleport data, and the loading screen that follows it.
func (t *teleport) carry(c engine.Call, n int) {
	t.data = portable(c, c.Arg(n))
	t.screen = saveScreen(c.OptInstance(n + 1))
}

// partyArg reads a list of players.
func (t *teleport) partyArg(c engine.Call, n int) (party []*network.Client) {
	list := member.TableArg(c, n, "Objects")
	if list.Len() == 0 {
		c.World.Fail("Invalid list of players for teleport: it is empty.")
	} else if list.Len() > maxParty {
		c.World.Fail("Invalid list of players for teleport: no more than %d players can be teleported with one call.", maxParty)
	}
	for at := 1; at <= list.Len(); at++ {
		client := clientToTeleport(c, engine.InstanceOf(list.GetInt(at)))
		if client != nil {
			party = append(party, client)
			t.members = append(t.members, userIDOf(client.Player))
		}
	}
	return party
}

// clientToTeleport returns nil for a player who has left.
func clientToTeleport(c engine.Call, player *engine.Instance) *network.Client {
	if player == nil || !player.IsA("Player") || player.Side() != c.Self.Side() {
		c.World.Fail("Invalid player to teleport.")
	}
	return network.ClientOf(player)
}

// teleportOne is for the calls that a client may make too. They have the player and the data at these positions.
func teleportOne(c engine.Call, t *teleport, playerAt, dataAt int) {
	side, player := c.Self.Side(), c.OptInstance(playerAt)
	t.carry(c, dataAt)
	if t.byServer {
		if client := clientToTeleport(c, player); client != nil {
			t.begin(client, t.decide(client))
		}
		return
	}
	if player != nil && player != players.LocalPlayer(side) {
		c.World.Fail("A client can only teleport its own player.")
	}
	network.ToServer(side, func(player *engine.Instance) {
		if client := network.ClientOf(player); client != nil {
			t.begin(client, t.decide(client))
		}
	}, t.data)
}

func teleportToPlaceInstance(c engine.Call) {
	t := newTeleport(c)
	t.jobID = c.Text(2)
	t.needsJob = true
	t.spawn = member.TextOr(c, 4, "")
	teleportOne(c, t, 3, 5)
}

func teleportToSpawn(c engine.Call) {
	t := newTeleport(c)
	t.spawn = c.Text(2)
	teleportOne(c, t, 3, 4)
}

func teleportToPrivateServer(c engine.Call) {
	onlyServersMayCall(c)
	t := newTeleport(c)
	t.accessCode = c.Text(2)
	if t.accessCode == "" {
		c.World.Fail("Invalid reserved server access code: it is empty.")
	}
	party := t.partyArg(c, 3)
	t.spawn = member.TextOr(c, 4, "")
	t.carry(c, 5)
	for _, client := range party {
		t.begin(client, t.decide(client))
	}
}

// beginAsync starts a party's teleport, and answers the caller in the next frame. If the call raises, nobody goes.
func (t *teleport) beginAsync(c engine.Call, party []*network.Client, answer member.Reply) vm.Result {
	method := c.Method()
	request, result := member.NewRequest(c)
	var outcomes []engine.TeleportOutcome
	for _, client := range party {
		outcome := t.decide(client)
		if outcome.Raises && outcome.Failure != "" {
			t.recordRefusal(party, outcome.Failure)
			answer = func() []any {
				c.World.Fail("%s failed: %s", method, teleportMessages[outcome.Failure])
				return nil
			}
			outcomes = nil
			break
		}
		outcomes = append(outcomes, outcome)
	}
	for n, outcome := range outcomes {
		t.begin(party[n], outcome)
	}
	request.After(0, func() {
		if c.World.Awaits(request.Waiter) {
			request.Finish(answer)
		}
	})
	return result
}

func teleportAsync(c engine.Call) vm.Result {
	onlyServersMayCall(c)
	t := newTeleport(c)
	party := t.partyArg(c, 2)
	if !c.Arg(3).IsNil() {
		t.readOptions(c, member.ClassArg(c, 3, "TeleportOptions"))
	}
	return t.beginAsync(c, party, func() []any {
		privateID := t.cloud.reservations[t.accessCode].privateID
		return member.Results(member.NewRecord(c.Self.Side(), "TeleportAsyncResult", "PrivateServerId", privateID, "ReservedServerAccessCode", t.accessCode))
	})
}

func (t *teleport) readOptions(c engine.Call, options *engine.Instance) {
	t.accessCode = engine.Get[string](options, "ReservedServerAccessCode")
	t.jobID = engine.Get[string](options, "ServerInstanceId")
	t.data = engine.StateOf[optionsData](options).value
	reserves := engine.Get[bool](options, "ShouldReserveServer")
	if t.accessCode != "" && t.jobID != "" || reserves && (t.accessCode != "" || t.jobID != "") {
		c.World.Fail("Incompatible Parameters: set only one of ReservedServerAccessCode, ServerInstanceId and ShouldReserveServer.")
	}
	if reserves {
		t.accessCode = t.cloud.reserve(c.Self.Side(), t.place)
	}
}

// teleportParty chooses the server before it returns, since it gives that server's JobId.
func teleportParty(c engine.Call) vm.Result {
	onlyServersMayCall(c)
	t := newTeleport(c)
	party := t.partyArg(c, 2)
	t.carry(c, 3)
	side := c.Self.Side()
	c.World.After(0, func() { t.destination(side.ServerNumber) })
	return t.beginAsync(c, party, func() []any { return member.Results(t.jobID) })
}

// reserve returns a new access code.
func (cloud *Cloud) reserve(by *engine.Side, place engine.Place) string {
	random := by.Random("reserved server")
	code := base64.RawURLEncoding.EncodeToString([]byte(engine.NewGUID(random)))
	cloud.world.VM.Charge(reservationSize)
	engine.Put(&cloud.reservations, code, reservation{place.ID, engine.NewGUID(random)})
	return code
}

// reservationSize is what a reservation counts for in the memory limit.
const reservationSize = 160

func reserveServer(c engine.Call) member.Reply {
	onlyServersMayCall(c)
	cloud := CloudOf(c.World)
	code := cloud.reserve(c.Self.Side(), placeArg(c))
	return func() []any { return member.Results(code, cloud.reservations[code].privateID) }
}

func playerPlaceInstance(c engine.Call) member.Reply {
	onlyServersMayCall(c)
	serversFor(c)
	id := member.IDArg(c, 1)
	return func() []any {
		player := playerAnywhere(c.World, id)
		if player == nil {
			c.World.Fail("GetPlayerPlaceInstanceAsync failed: user %d is not in this game.", id)
		}
		server := player.Side()
		return member.Results(server == c.Self.Side(), "", server.Place.ID, server.JobID())
	}
}
