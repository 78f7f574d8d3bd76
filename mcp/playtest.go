package mcp

import (
	"context"
	"encoding/json"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const aboutTheLock = " If the user has turned agents' playtests off, ask them: never bypass that. Their being on is permission, not an order."

func (s *server) addPlaytestTools() {
	add(s, tool{"run_test", "Play the game briefly", runsGame, "Starts a playtest, lets it run and stops it. Returns status (pass or fail), reason, and errors, warnings and prints with their files and lines." + aboutTheLock}, runTest)
	add(s, tool{"playtest", "Control a playtest", runsGame, "Starts a playtest and returns while it runs: play has one player, run none, multiplayer several. " +
		"addPlayers joins more to a multiplayer one. stop discards its changes, and gives its status. state also sees the user's playtests. " +
		"The reply's studioId reaches only this playtest. lastResult is what the game gave StudioTestService:EndTest. " +
		"In Studio, writes to real data stores are not undone." + aboutTheLock}, controlPlaytest)
	add(s, tool{"console", "Read the console", reads, "Returns every side's lines from the start of the latest playtest, with errors' files, lines and stacks. " +
		"Pass the returned cursor to get only what is new. A playtest's studioId gives its log, even after it ends, and a window's the editor's log."}, readConsole)
}

type (
	operation string
	device    string
)

func init() {
	enum[operation]("play", "run", "multiplayer", "addPlayers", "stop", "state")
	enum[device]("desktop", "phone", "tablet", "console")
}

type playtestArguments struct {
	where
	Op      operation `json:"op"`
	Device  device    `json:"device,omitempty"`
	Args    any       `json:"args,omitempty" jsonschema:"For StudioTestService:GetTestArgs()."`
	Players *int      `json:"players,omitempty" jsonschema:"How many (2, or 1 to add)."`
}

type playtestReply struct {
	from
	Mode         target.Mode          `json:"mode"` // edit, play, run or multiplayer
	Changed      bool                 `json:"changed"`
	Players      int                  `json:"players"`
	PlayerNames  []string             `json:"playerNames"`
	Servers      []target.ServerState `json:"servers,omitempty"`
	StudioID     string               `json:"studioId,omitempty"` // that of the test's server, once it has connected
	LastResult   any                  `json:"lastResult"`         // what the last playtest gave StudioTestService:EndTest
	NotSimulated []string             `json:"notSimulated,omitempty"`
	Note         string               `json:"note,omitempty"`
	Status       event.Status         `json:"status,omitempty"` // after a stop: pass or fail, by the rule of rbxls play
	Reason       string               `json:"reason,omitempty"`
	Timeline     string               `json:"timeline,omitempty"`
}

func controlPlaytest(ctx context.Context, c *call, in playtestArguments) (playtestReply, error) {
	players := 0
	if in.Players != nil && *in.Players < 1 {
		return playtestReply{}, mistake("Give a number from 1 up.", "players cannot be %d", *in.Players)
	} else if in.Players != nil && in.Op != "play" && in.Op != "run" {
		players = *in.Players
	}
	var (
		outcome playtest.Outcome
		err     error
	)
	switch in.Op {
	case "addPlayers":
		outcome.State, err = c.playtests.AddPlayers(ctx, c.studio, players)
	case "stop":
		outcome, err = c.playtests.Finish(ctx, c.studio)
	case "state":
		outcome.State, err = c.playtests.State(ctx, c.studio)
	default:
		args, _ := json.Marshal(in.Args) // it came as JSON
		outcome.State, err = c.playtests.Start(ctx, c.studio, playtest.Start{Mode: target.Mode(in.Op), Players: players, Args: args, Device: string(in.Device)})
	}
	result, _ := briefValue(outcome.LastResult)
	return playtestReply{
		fromSource(outcome.Source), outcome.Mode, outcome.Changed, len(outcome.Players), listed(outcome.Players), outcome.Servers,
		outcome.ServerID, result, outcome.NotSimulated, outcome.Note, outcome.Verdict.Status, clip(outcome.Verdict.Reason, maxMessage), c.timelineOf(outcome),
	}, err
}
