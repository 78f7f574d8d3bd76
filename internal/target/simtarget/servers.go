package simtarget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// This file says which server of a playtest a call means.

// serverOf names a side's server, if the game has had more than one.
func serverOf(side *engine.Side) event.OnServer {
	if !side.World.SeveralServers {
		return event.OnServer{}
	}
	return event.OnServer{Server: side.ServerNumber, Place: side.Place.Name}
}

// readPlayers keeps players in the order in which they first joined, wherever they have gone since.
func (s *session) readPlayers() {
	s.state.Players = nil
	s.state.Servers = nil
	for _, game := range s.game.Experience.Servers() {
		server := target.ServerState{OnServer: serverOf(game.Server), PlaceID: game.Server.Place.ID, Reserved: game.Server.PrivateServerID != ""}
		for _, client := range game.Clients() {
			server.Players = append(server.Players, client.Side.Player)
			s.joined[client.Side.Player] = engine.Get[int64](client.Player, "UserId")
		}
		s.state.Players = append(s.state.Players, server.Players...)
		if server.Server > 0 {
			s.state.Servers = append(s.state.Servers, server)
		}
	}
	slices.SortStableFunc(s.state.Players, func(a, b string) int { return cmp.Compare(s.joined[a], s.joined[b]) })
}

// side returns a server or a client. With no number the server is the player's, and with no name the player is that server's first.
func (s *session) side(side event.Side, player string, number int) (*engine.Side, error) {
	servers := s.game.Experience.Servers()
	players := s.state.Players
	server := s.game.Game
	where := "in the game"
	if number != 0 {
		server = s.game.Experience.ServerNumbered(number)
		if server == nil {
			return nil, &diag.Diagnostic{Message: fmt.Sprintf("no server %d is running", number), Fix: "Use " + s.describeServers() + "."}
		}
		players = nil
		for _, client := range server.Clients() {
			players = append(players, client.Side.Player)
		}
		where = fmt.Sprintf("on server %d", number)
	} else if len(servers) > 0 {
		server = servers[0]
	}
	switch {
	case player != "" && !slices.Contains(players, player) && slices.Contains(s.state.Players, player):
		on := serverOf(s.game.Experience.ClientNamed(player).Side)
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("%s is on %s, not %s", player, on.ServerName(), where), Fix: "Leave out the server or the player."}
	case len(players) == 0 && (player != "" || side == event.Client):
		return nil, &diag.Diagnostic{Message: "no player is " + where, Fix: "Add one, or run the code on the server."}
	case player != "" && !slices.Contains(players, player):
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("no player named %q is %s", player, where), Fix: "Use one of " + strings.Join(players, ", ") + "."}
	case len(players) == 0:
		return server.Server, nil
	}
	client := s.game.Experience.ClientNamed(cmp.Or(player, players[0])).Side
	if side == event.Client {
		return client, nil
	}
	return client.Server, nil
}

func (s *session) hasPlayers(server *engine.Side) bool {
	game := s.game.Experience.ServerNumbered(server.ServerNumber)
	return game != nil && len(game.Clients()) > 0
}

func (s *session) describeServers() string {
	var names []string
	for _, game := range s.game.Experience.Servers() {
		names = append(names, fmt.Sprintf("%d (%s)", game.Server.ServerNumber, game.Server.Place.Name))
	}
	return cmp.Or(strings.Join(names, " or "), "a new playtest")
}
