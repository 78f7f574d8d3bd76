package core

import (
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// defaultServices exist in every place, so scripts reach them as game.Name.
var defaultServices = []string{
	"Players", "Lighting", "MaterialService", "ReplicatedFirst", "ReplicatedStorage", "ServerScriptService",
	"ServerStorage", "StarterGui", "StarterPack", "StarterPlayer", "SoundService", "Chat", "TextChatService",
	"Debris", "HttpService", "CollectionService", "TweenService", "MarketplaceService", "TestService",
}

func defineDataModel(c *engine.Catalog) {
	c.Define("ServiceProvider", engine.Model{Members: engine.Members{
		"GetService":  member.Query(func(c engine.Call) any { return service(c, (*engine.Side).Service) }),
		"FindService": member.Query(func(c engine.Call) any { return service(c, (*engine.Side).FindService) }),
	}.With(member.Modelled, "ServiceAdded", "ServiceRemoving", "Close")})
	c.Define("DataModel", engine.Model{Members: engine.Members{
		"Workspace":            serviceProperty("Workspace"),
		"RunService":           serviceProperty("RunService"),
		"lighting":             serviceProperty("Lighting"),
		"GameId":               member.Computed(func(i *engine.Instance) any { return i.Side().Place.GameID }),
		"PlaceId":              member.Computed(func(i *engine.Instance) any { return i.Side().Place.ID }),
		"CreatorType":          member.Computed(func(*engine.Instance) any { return member.EnumItem("CreatorType", "User") }),
		"CreatorId":            member.Constant(0),
		"PlaceVersion":         member.Constant(0),
		"PrivateServerOwnerId": member.Constant(0),
		"VIPServerOwnerId":     member.Constant(0),
	}.With(member.Computed(func(i *engine.Instance) any { return i.Side().PrivateServerID }), "PrivateServerId", "VIPServerId")})
	c.Define("ServerScriptService", engine.Model{ServerOnly: true})
	c.Define("ServerStorage", engine.Model{ServerOnly: true})
}

// SetUpServices creates the services that every place has.
func SetUpServices(side *engine.Side) {
	for _, class := range defaultServices {
		side.Service(class)
	}
}

func serviceProperty(class string) engine.Behaviour {
	return member.Computed(func(i *engine.Instance) any { return i.Side().Service(class) })
}

func service(c engine.Call, get func(*engine.Side, string) *engine.Instance) *engine.Instance {
	name := c.Text(1)
	switch class := api.Class(name); {
	case class == nil:
		c.World.Fail("'%s' is not a valid Service name", name)
	case class.Service:
		return get(c.Self.Side(), name)
	}
	return nil
}
