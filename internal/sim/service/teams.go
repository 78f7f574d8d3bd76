package service

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/network"
)

func init() { register(defineTeams) }

func defineTeams(c *catalog) {
	c.Define("Teams", model{Members: members{"GetTeams": query(func(c call) any { return c.World.List(teams(c.Self.Side())) })}})
	c.Define("Team", model{
		Members: members{"GetPlayers": query(func(c call) any { return c.World.List(teammates(c.Self)) })}.With(modelled, "PlayerAdded", "PlayerRemoved"),
		Moved: func(team *instance) {
			if !slices.Contains(teams(team.Side()), team) {
				for _, player := range teammates(team) {
					player.Assign("Team", nil)
				}
			}
		},
	})
	c.Define("Player", model{
		Members: members{
			"Team":      teamProperty("Team", setTeam),
			"TeamColor": teamProperty("TeamColor", setTeamColor),
			"Neutral":   teamProperty("Neutral", func(player *instance, v any) { player.Set("Neutral", v) }),
		},
		Moved: func(player *instance) {
			if player.Parent() != nil && player.Side().Role == engine.Server && player.Get("Team") == nil {
				assignTeam(player)
			}
			announceTeam(player)
		},
	})
}

// teamProperty leaves the other two properties alone on a client, to which the server sends all three.
func teamProperty(name string, set func(*instance, any)) behaviour {
	return behaviour{Set: func(player *instance, v any) {
		if network.Receiving(player.Side()) {
			player.Set(name, v)
		} else {
			set(player, v)
		}
		announceTeam(player)
	}}
}

func teams(side *engine.Side) []*instance {
	if service := side.FindService("Teams"); service != nil {
		return childrenOfClass(service, "Team")
	}
	return nil
}

func teamOf(player *instance) *instance {
	if player.Get("Neutral") == true || player.Parent() == nil {
		return nil
	}
	return engine.Get[*instance](player, "Team")
}

func teammates(team *instance) []*instance {
	return slices.DeleteFunc(players(team.Side().Service("Players")), func(player *instance) bool { return teamOf(player) != team })
}

func setTeam(player *instance, v any) {
	team, _ := v.(*instance)
	if team != nil {
		player.Set("TeamColor", team.Get("TeamColor"))
	} else {
		player.Set("TeamColor", value.BrickColorFromName("White"))
	}
	player.Set("Team", team)
	player.Set("Neutral", team == nil)
}

func setTeamColor(player *instance, color any) {
	for _, team := range teams(player.Side()) {
		if team.Get("TeamColor") == color {
			setTeam(player, team)
			return
		}
	}
	player.Set("TeamColor", color)
	player.Set("Team", nil)
}

func assignTeam(player *instance) {
	open := slices.DeleteFunc(teams(player.Side()), func(team *instance) bool { return team.Get("AutoAssignable") != true })
	if len(open) > 0 {
		setTeam(player, slices.MinFunc(open, func(a, b *instance) int { return len(teammates(a)) - len(teammates(b)) }))
	}
}

// announcedTeam is the state of a Player: the team that scripts last heard it join.
type announcedTeam struct{ team *instance }

func announceTeam(player *instance) {
	announced := engine.StateOf[announcedTeam](player)
	old, team := announced.team, teamOf(player)
	if old == team {
		return
	}
	announced.team = team
	if old != nil {
		emit(old, "PlayerRemoved", player)
	}
	if team != nil {
		emit(team, "PlayerAdded", player)
	}
}
