package sim

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// teleportHost is an Experience as web.Servers.
type teleportHost struct{ *Experience }

func (e teleportHost) Running(place engine.Place) (running []web.Server) {
	for _, g := range e.servers {
		if g.Running() && g.Server.Place.Name == place.Name {
			running = append(running, teleportServer{g})
		}
	}
	return running
}

func (e teleportHost) Start(place engine.Place, privateID string) (web.Server, error) {
	if e.ended {
		return nil, nil
	}
	g, err := e.start(place, privateID)
	if err != nil {
		return nil, err
	}
	return teleportServer{g}, nil
}

// teleportServer is a Game as a web.Server.
type teleportServer struct{ *Game }

func (g teleportServer) Side() *engine.Side { return g.Server }

// HasRoomFor knows a limit only if the place has one. Most keep it on Roblox's site, where the simulator cannot see it.
func (g teleportServer) HasRoomFor(count int) bool {
	for _, service := range g.place.Children {
		if service.Class == "Players" && (service.Properties["MaxPlayers"] != nil || service.Properties["MaxPlayersInternal"] != nil) {
			return len(g.Clients())+count <= int(member.NumberOf(g.Server.Service("Players"), "MaxPlayers"))
		}
	}
	return true
}

func (g teleportServer) Arrive(who Identity, prepare func(*network.Client)) error {
	_, err := g.join(who, prepare)
	return err
}
