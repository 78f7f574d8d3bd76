package mcp

import (
	"context"
	"encoding/json"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const aboutTheLock = " The user can turn agents' playtests off, and then starting one is refused; no tool lifts that. " +
	"Do not bypass the lock with code, a shell or its file: ask the user. " +
	"Their being on is permission, not an order: the project's own instructions about playtesting still apply."

func (s *server) addPlaytestTools() {
	add(s, tool{"run_test", "Play the game briefly", runsGame, "Starts a playtest, lets it run, stops it, and returns its console, with errors and warnings at their files and lines. " +
		"status is pass or fail by the rule of `rbxls play`, and reason says why where errors does not. " +
		"With background it stays running, for the bot_ tools, until playtest's op stop." + aboutTheLock}, runTest)
	add(s, tool{"playtest", "Control a playtest", runsGame, "Starts a playtest and returns while it runs: play has one player, run none, multiplayer several. " +
		"addPlayers joins more to a multiplayer one. stop discards all that the playtest changed, and gives its status: pass or fail. state also sees playtests that the user started. " +
		"changed tells whether the call was seen to take effect. The reply's studioId is that of the playtest's server: pass it to other tools to reach this playtest and no other. " +
		"lastResult is what the last playtest gave StudioTestService:EndTest, so a test script can read args with GetTestArgs, end the test, and return its result: poll state for it. " +
		"In Studio the game may write to its real data stores, which stop does not undo." + aboutTheLock}, controlPlaytest)
	add(s, tool{"console", "Read the console", reads, "Returns the console, oldest first. With no studioId it has every side, from the start of the latest playtest. " +
		"A playtest's studioId gives the log of its server and clients, also after it has ended, and a window's id gives the editor's own log. " +
		"Errors have their files, lines and stacks. Pass the returned cursor to get only what is new."}, readConsole)
}

type operation string

func init() { enum[operation]("play", "run", "multiplayer", "addPlayers", "stop", "state") }

type playtestArguments struct {
	where
	Op      operation `json:"op"`
	Args    any       `json:"args,omitempty" jsonschema:"What the server's StudioTestService:GetTestArgs() returns."`
	Players *int      `json:"players,omitempty" jsonschema:"How many: 2 by default for multiplayer, and 1 for addPlayers."`
}

type playtestReply struct {
	from
	Mode         target.Mode  `json:"mode" jsonschema:"edit, play, run or multiplayer"`
	Changed      bool         `json:"changed"`
	Players      int          `json:"players"`
	PlayerNames  []string     `json:"playerNames"`
	StudioID     string       `json:"studioId,omitempty" jsonschema:"that of the test's server, once it has connected"`
	LastResult   any          `json:"lastResult" jsonschema:"what the last playtest gave StudioTestService:EndTest"`
	NotSimulated []string     `json:"notSimulated,omitempty"`
	Note         string       `json:"note,omitempty"`
	Status       event.Status `json:"status,omitempty" jsonschema:"after a stop: pass or fail, by the rule of rbxls play"`
	Reason       string       `json:"reason,omitempty"`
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
		outcome.State, err = c.playtests.Start(ctx, c.studio, playtest.Start{Mode: target.Mode(in.Op), Players: players, Args: args})
	}
	result, _ := briefValue(outcome.LastResult)
	return playtestReply{
		fromSource(outcome.Source), outcome.Mode, outcome.Changed, len(outcome.Players), listed(outcome.Players),
		outcome.ServerID, result, outcome.NotSimulated, outcome.Note, outcome.Verdict.Status, clip(outcome.Verdict.Reason, maxMessage),
	}, err
}
