package web

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// Servers is what teleports need of the host that runs a game's servers.
type Servers interface {
	// PlaceWithID returns one of the game's places. Its error says how to add one.
	PlaceWithID(id int64) (engine.Place, error)
	// Running returns the servers of a place that take players, oldest first.
	Running(place engine.Place) []Server
	// Start starts a server and its scripts. It returns nil and no error once the whole game has been stopped.
	Start(place engine.Place, privateID string) (Server, error)
}

// Server is one that a teleport may end on.
type Server interface {
	Side() *engine.Side
	HasRoomFor(count int) bool
	// Arrive joins a player, and gives prepare the new client before any script sees it.
	Arrive(who players.Identity, prepare func(*network.Client)) error
}

// teleportMessages has the message for each item of Enum.TeleportResult that is a failure.
var teleportMessages = map[string]string{
	"Failure":       "The teleport failed for an unknown reason.",
	"GameNotFound":  "The place could not be found.",
	"GameEnded":     "The server has shut down.",
	"GameFull":      "The server is full.",
	"Unauthorized":  "The player is not allowed to join that server.",
	"Flooded":       "Too many teleports were requested.",
	"IsTeleporting": "The player is already being teleported.",
}

// teleport is one call's request, which its players share. It holds no side.
type teleport struct {
	cloud         *Cloud
	source, place engine.Place
	byServer      bool
	// At most one of accessCode and jobID is set. A party's jobID is set when its server is chosen.
	accessCode, jobID string
	// needsJob makes the teleport fail, and not go to another server, if none has the jobID.
	needsJob bool
	// members has the UserIds of a call that takes a list. Of those, going
	// counts the ones that the Decider lets go, and arrived the ones that have joined.
	members        []int64
	going, arrived int

	spawn  string
	data   vm.Value
	screen *tree.Instance
}

// teleporting is the state of a server's Player, which is true while a teleport of theirs is under way.
type teleporting bool

func (t *teleport) event(client *network.Client) engine.Teleport {
	return engine.Teleport{User: players.IdentityOf(client).User(), PlaceID: t.place.ID, Reserved: t.accessCode != ""}
}

func (t *teleport) decide(client *network.Client) engine.TeleportOutcome {
	return t.cloud.world.Decider.TeleportOutcome(client.Server.Side, t.event(client))
}

// recordRefusal records a call that raised.
func (t *teleport) recordRefusal(party []*network.Client, result string) {
	for _, client := range party {
		server, event := client.Server.Side, t.event(client)
		server.World.CausedBy(engine.Emit(server, event), func() { engine.Emit(server, engine.TeleportFailed{Teleport: event, Result: result}) })
	}
}

// begin starts one player's teleport. No script hears of it before the next frame.
func (t *teleport) begin(client *network.Client, outcome engine.TeleportOutcome) {
	w, busy := t.cloud.world, engine.StateOf[teleporting](client.Player)
	w.CausedBy(engine.Emit(client.Server.Side, t.event(client)), func() {
		if *busy {
			w.After(0, func() { t.fail(client, "IsTeleporting") }, t.data)
			return
		}
		*busy = true
		if outcome.Failure == "" {
			t.going++
		}
		w.After(0, func() {
			if t.byServer {
				t.enterState(client, "RequestedFromServer")
			}
			t.enterState(client, "Started")
			t.enterState(client, "WaitingForServer")
		})
		w.After(outcome.Delay, func() {
			if failure := t.depart(client, outcome); failure != "" {
				*busy = false
				t.enterState(client, "Failed")
				t.fail(client, failure)
			}
		}, t.data)
	})
}

// onBothSides calls fire with the server's Player and with the client's own, while the player is there.
func onBothSides(client *network.Client, fire func(player *engine.Instance)) {
	for _, player := range []*engine.Instance{client.Player, client.LocalPlayer()} {
		if player != nil && client.Connected() {
			fire(player)
		}
	}
}

func (t *teleport) enterState(client *network.Client, state string) {
	onBothSides(client, func(player *engine.Instance) {
		member.Emit(player, "OnTeleport", member.EnumItem("TeleportState", state), t.place.ID, t.spawn)
	})
}

// fail fires TeleportInitFailed, with options that lead to the same server.
func (t *teleport) fail(client *network.Client, result string) {
	if !client.Connected() {
		return
	}
	w := t.cloud.world
	w.ContinueFrom(engine.Emit(client.Server.Side, engine.TeleportFailed{Teleport: t.event(client), Result: result}))
	onBothSides(client, func(player *engine.Instance) {
		side := player.Side()
		options := member.NewRecord(side, "TeleportOptions", "ReservedServerAccessCode", t.accessCode, "ServerInstanceId", t.jobID)
		engine.StateOf[optionsData](options).value = t.data
		member.Emit(side.Service("TeleportService"), "TeleportInitFailed",
			player, member.EnumItem("TeleportResult", result), teleportMessages[result], t.place.ID, options)
	})
}

// depart takes the player off their server, or returns why it cannot. The old
// server does what it does for any leaver, and the new one does not wait for that.
func (t *teleport) depart(client *network.Client, outcome engine.TeleportOutcome) (failure string) {
	// A teleport that BindToClose asked for goes on without its server.
	if reason := players.ReasonForLeaving(client); reason != "" && reason != engine.ServerShutDown {
		return ""
	}
	who, from := players.IdentityOf(client), client.Side.ServerNumber
	if outcome.Failure != "" {
		// A retry must lead to the rest of the party, so their server is chosen now.
		if t.going > 0 {
			t.destination(from)
		}
		return outcome.Failure
	}
	if t.cloud.CheckBan(who, t.place) != nil {
		return "Unauthorized"
	}
	if _, failure = t.destination(from); failure != "" {
		return failure
	}
	t.enterState(client, "InProgress")
	t.cloud.world.Drain()
	arrival := t.arrivalOf(client)
	players.LeaveBecause(client, engine.Teleported)
	if reason := players.ReasonForLeaving(client); reason == engine.Kicked || reason == engine.Banned {
		return ""
	}

	arrive := func() {
		// The server is looked for again, since it may have closed or filled up. With none, the player is out of the game.
		if server, failure := t.destination(from); failure == "" && server.Arrive(who, arrival.prepare) == nil {
			t.arrived++
		}
	}
	if outcome.Travel == 0 {
		arrive()
	} else {
		t.cloud.world.After(outcome.Travel, arrive, t.data, arrival.settings.Value())
	}
	return ""
}

// destination finds or starts the server for a player who is on the one with this number.
func (t *teleport) destination(from int) (server Server, failure string) {
	running := t.cloud.Servers.Running(t.place)
	find := func(matches func(*engine.Side) bool) Server {
		if at := slices.IndexFunc(running, func(s Server) bool { return matches(s.Side()) }); at >= 0 {
			return running[at]
		}
		return nil
	}
	reserved, isValid := t.cloud.reservations[t.accessCode]
	switch {
	case t.accessCode != "" && (!isValid || reserved.placeID != t.place.ID):
		return nil, "Unauthorized"
	case t.accessCode != "":
		server = find(func(side *engine.Side) bool { return side.PrivateServerID == reserved.privateID })
	case t.jobID != "" || t.needsJob:
		server = find(func(side *engine.Side) bool { return side.JobID() == t.jobID })
		if server == nil && t.needsJob {
			return nil, "GameEnded"
		} else if server != nil && server.Side().PrivateServerID != "" {
			return nil, "Unauthorized"
		}
	}
	if server == nil && t.accessCode == "" {
		server = t.chooseRunning(from)
	}
	if server == nil {
		return t.start(reserved.privateID)
	}
	if !server.HasRoomFor(1) {
		return nil, "GameFull"
	}
	return server, ""
}

// chooseRunning picks the oldest other public server with room for the rest of the party, or nil.
func (t *teleport) chooseRunning(from int) Server {
	for _, server := range t.cloud.Servers.Running(t.place) {
		if side := server.Side(); side.ServerNumber != from && side.PrivateServerID == "" && server.HasRoomFor(max(len(t.members)-t.arrived, 1)) {
			t.keepPartyOn(server)
			return server
		}
	}
	return nil
}

func (t *teleport) keepPartyOn(server Server) {
	if len(t.members) > 0 && t.accessCode == "" {
		t.jobID = server.Side().JobID()
	}
}

func (t *teleport) start(privateID string) (Server, string) {
	server, err := t.cloud.Servers.Start(t.place, privateID)
	if err != nil {
		t.cloud.world.Sides()[0].LogAt(engine.LevelError, "A teleport could not start a server of "+t.place.Name+": "+err.Error(), nil)
	}
	if server == nil {
		return nil, "Failure"
	}
	t.keepPartyOn(server)
	return server, ""
}
