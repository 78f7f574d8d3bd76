package players

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
)

func defineTeams(c *engine.Catalog) {
	c.Define("Teams", engine.Model{Members: engine.Members{"GetTeams": member.Query(func(c engine.Call) any { return c.World.List(teams(c.Self.Side())) })}})
	c.Define("Team", engine.Model{
		Members: engine.Members{"GetPlayers": member.Query(func(c engine.Call) any { return c.World.List(teammates(c.Self)) })}.With(member.Modelled, "PlayerAdded", "PlayerRemoved"),
		Moved: func(team *engine.Instance) {
			if !slices.Contains(teams(team.Side()), team) {
				for _, player := range teammates(team) {
					player.Assign("Team", nil)
				}
			}
		},
	})
	c.Define("Player", engine.Model{
		Members: engine.Members{
			"Team":      teamProperty("Team", setTeam),
			"TeamColor": teamProperty("TeamColor", setTeamColor),
			"Neutral":   teamProperty("Neutral", func(player *engine.Instance, v any) { player.Set("Neutral", v) }),
		},
		Moved: func(player *engine.Instance) {
			if player.Parent() != nil && player.Side().Role == engine.Server && player.Get("Team") == nil {
				assignTeam(player)
			}
			announceTeam(player)
		},
	})
}

// teamProperty leaves the other two properties alone on a client, to which the server sends all three.
func teamProperty(name string, set func(*engine.Instance, any)) engine.Behaviour {
	return engine.Behaviour{Set: func(player *engine.Instance, v any) {
		if network.Receiving(player.Side()) {
			player.Set(name, v)
		} else {
			set(player, v)
		}
		announceTeam(player)
	}}
}

func teams(side *engine.Side) []*engine.Instance {
	if service := side.FindService("Teams"); service != nil {
		return member.ChildrenOfClass(service, "Team")
	}
	return nil
}

func teamOf(player *engine.Instance) *engine.Instance {
	if player.Get("Neutral") == true || player.Parent() == nil {
		return nil
	}
	return engine.Get[*engine.Instance](player, "Team")
}

func teammates(team *engine.Instance) []*engine.Instance {
	return slices.DeleteFunc(List(team.Side().Service("Players")), func(player *engine.Instance) bool { return teamOf(player) != team })
}

func setTeam(player *engine.Instance, v any) {
	team, _ := v.(*engine.Instance)
	if team != nil {
		player.Set("TeamColor", team.Get("TeamColor"))
	} else {
		player.Set("TeamColor", value.BrickColorFromName("White"))
	}
	player.Set("Team", team)
	player.Set("Neutral", team == nil)
}

func setTeamColor(player *engine.Instance, color any) {
	for _, team := range teams(player.Side()) {
		if team.Get("TeamColor") == color {
			setTeam(player, team)
			return
		}
	}
	player.Set("TeamColor", color)
	player.Set("Team", nil)
}

func assignTeam(player *engine.Instance) {
	open := slices.DeleteFunc(teams(player.Side()), func(team *engine.Instance) bool { return team.Get("AutoAssignable") != true })
	if len(open) > 0 {
		setTeam(player, slices.MinFunc(open, func(a, b *engine.Instance) int { return len(teammates(a)) - len(teammates(b)) }))
	}
}

// announcedTeam is the state of a Player: the team that scripts last saw it join.
type announcedTeam struct{ team *engine.Instance }

func announceTeam(player *engine.Instance) {
	announced := engine.StateOf[announcedTeam](player)
	old, team := announced.team, teamOf(player)
	if old == team {
		return
	}
	announced.team = team
	if old != nil {
		member.Emit(old, "PlayerRemoved", player)
	}
	if team != nil {
		member.Emit(team, "PlayerAdded", player)
	}
}
