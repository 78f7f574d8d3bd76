package mcp

import (
	"context"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

type studioEntry struct {
	StudioID    string      `json:"studioId"`
	Target      string      `json:"target"`
	PlaceName   string      `json:"placeName"`
	PlaceID     int64       `json:"placeId,omitempty"`
	Mode        target.Mode `json:"mode"`
	PlayerNames []string    `json:"playerNames,omitempty"`
	ServerID    string      `json:"serverId,omitempty"` // the studioId of its playtest's server
	Headless    bool        `json:"headless"`
	Problem     string      `json:"problem,omitempty"`
}

type studiosReply struct {
	from
	Studios   []studioEntry `json:"studios"`
	Playtests string        `json:"playtests"` // on, or off when the user has turned agents' playtests off
	Project   string        `json:"project"`
	Note      string        `json:"note,omitempty"`
}

func listStudios(ctx context.Context, c *call, _ where) (studiosReply, error) {
	studios, err := c.playtests.Studios(ctx)
	reply := studiosReply{from: from{Target: "studio"}, Studios: []studioEntry{}, Playtests: "on", Project: c.ProjectFile()}
	for _, s := range studios {
		entry := studioEntry{s.ID, s.Target, s.PlaceName, s.PlaceID, s.Mode, s.Players, s.ServerID, s.Headless, ""}
		if s.Problem != nil {
			entry.Problem = s.Problem.Error()
		} else if s.Outdated {
			entry.Problem = "Its plugin is out of date. Ask the user to run `rbxls plugin install`, and to restart Studio."
		}
		reply.Studios = append(reply.Studios, entry)
	}
	if c.Settings.Permit() != nil {
		reply.Playtests = "off"
	}
	// This is the tool that an agent turns to when it cannot find its target, so that is no failure here.
	source, problem := c.playtests.Resolve(ctx, c.studio)
	if problem == nil {
		reply.from = fromSource(source)
		problem = c.playtests.Problem()
	}
	if problem != nil {
		reply.Note = problem.Error()
	}
	return reply, err
}

type measureArguments struct {
	where
	who
	Context event.Side `json:"context,omitempty"`
	paging
}

type scriptTime struct {
	Script       string  `json:"script"`
	File         string  `json:"file,omitempty"`
	Milliseconds float64 `json:"milliseconds"`
	Resumes      int     `json:"resumes"`
}

type measureReply struct {
	from
	Stats   map[string]float64 `json:"stats"`
	Scripts []scriptTime       `json:"scripts,omitempty"`
	paged
}

func measure(ctx context.Context, c *call, in measureArguments) (measureReply, error) {
	skip, limit, err := in.bounds(20)
	if err != nil {
		return measureReply{}, err
	}
	stats, err := c.playtests.Stats(ctx, c.studio, in.Context, in.Player)
	reply := measureReply{from: fromSource(stats.Source), Stats: stats.Figures}
	reply.OnServer = stats.OnServer
	for _, s := range stats.Scripts[min(skip, len(stats.Scripts)):min(skip+limit, len(stats.Scripts))] {
		reply.Scripts = append(reply.Scripts, scriptTime{s.Script, s.File, event.Milliseconds(s.Time), s.Resumes})
	}
	reply.Scripts, reply.paged = page(reply.Scripts, skip, skip+limit < len(stats.Scripts))
	return reply, err
}
