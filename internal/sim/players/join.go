package players

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

func defineJoining(c *engine.Catalog) {
	c.Define("DataModel", engine.Model{Members: engine.Members{
		"IsLoaded": member.Query(func(c engine.Call) any { return !engine.StateOf[loading](c.Self).inProgress }),
		"Loaded":   member.Modelled,
	}})
	c.DefineEach([]string{"Camera", "PlayerScripts"}, engine.Model{Local: true})
	for class, property := range map[string]string{
		"Workspace": "CurrentCamera",
		"BasePart":  "LocalTransparencyModifier",
		"Decal":     "LocalTransparencyModifier",
	} {
		c.Define(class, engine.Model{LocalProperties: []string{property}})
	}
}

// ArrivalSpawn is the state of a server's Player whose teleport named a SpawnLocation, until their first character spawns.
type ArrivalSpawn struct{ Name string }

// loading is the state of a client's DataModel.
type loading struct{ inProgress bool }

// Join connects a player to a server, which was opened on this place. The client
// has loaded when it returns, and if runsScripts its scripts have started.
func Join(server *network.Server, place *tree.Instance, who Identity, runsScripts bool) *network.Client {
	return JoinWith(server, place, who, runsScripts, nil)
}

// JoinWith is Join for a player who may come by teleport. Then arrive gives the new client what the player brings.
func JoinWith(server *network.Server, place *tree.Instance, who Identity, runsScripts bool, arrive func(*network.Client)) (client *network.Client) {
	joined := engine.Emit(server.Side, engine.PlayerJoined{User: who.User(), Teleported: arrive != nil})
	server.Side.World.CausedBy(joined, func() {
		client = server.Connect(server.Side.NewClient(who.Name, emptyPlace(place)), newPlayer(server.Side, who))
		*engine.SideState[Identity](client.Side) = who
		device.Set(client.Side, who.Device)
		if arrive != nil {
			arrive(client)
		}
		enter(client, runsScripts)
	})
	return client
}

func enter(client *network.Client, runsScripts bool) {
	player := client.Player
	w, service := player.World(), player.Side().Service("Players")
	player.SetParent(service)
	fireOnOtherClients(player, "PlayerAdded")
	service.Fire("PlayerAdded", player.Value())
	w.Drain()

	// A script may have taken the player out of Players already. It then leaves in the next frame.
	if player.Parent() == service {
		load(client, runsScripts)
	}
	if player.Parent() == service {
		w.PlayerJoined(player)
		w.Drain()
	}
}

// emptyPlace is what a client is made from: the services with their settings, and its own camera.
func emptyPlace(place *tree.Instance) *tree.Instance {
	empty := &tree.Instance{Name: place.Name, Class: place.Class}
	for _, child := range place.Children {
		if class := api.Class(child.Class); class == nil || !class.Service {
			continue
		}
		service := &tree.Instance{Name: child.Name, Class: child.Class, Properties: child.Properties}
		for _, camera := range child.Children {
			if child.Class == "Workspace" && camera.Class == "Camera" {
				service.Children = append(service.Children, camera)
			}
		}
		empty.Children = append(empty.Children, service)
	}
	return empty
}

// load follows the order that Roblox documents: ReplicatedFirst and its scripts,
// the rest of the game, Loaded, and the other scripts.
func load(client *network.Client, runsScripts bool) {
	side := client.Side
	state := engine.StateOf[loading](side.Game)
	state.inProgress = true
	client.Load([]string{"ReplicatedFirst", "Players"}, func() {
		side.Service("Players").Store("LocalPlayer", client.LocalPlayer())
		member.EnsureChild(client.LocalPlayer(), "PlayerScripts")
		if runsScripts {
			core.StartScripts(side.Service("ReplicatedFirst"))
		}
	})
	fillPlayerScripts(client.LocalPlayer())
	state.inProgress = false
	side.Game.Fire("Loaded")
	side.World.Drain()
	if runsScripts {
		StartSide(side)
	}
}

// StartSide starts a side's scripts, ReplicatedFirst's first, and lets those that come later start.
func StartSide(side *engine.Side) {
	side.Live = true
	core.StartScripts(side.Service("ReplicatedFirst"))
	core.StartScripts(side.Game)
}

// fireOnOtherClients fires one of Players' events on each client but the player's own.
func fireOnOtherClients(player *engine.Instance, event string, more ...vm.Value) {
	own := network.ClientOf(player)
	network.ToReplicas(player, func(replica *engine.Instance) {
		if side := replica.Side(); side != own.Side {
			side.Service("Players").Fire(event, append([]vm.Value{replica.Value()}, more...)...)
		}
	})
}
