package mcp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

func (s *server) addRecordingTools() {
	add(s, tool{"save_scenario", "Save a regression test", adds, "Writes the latest playtest's steps so far as Scenarios/NAME.luau, and plays that in the simulator to tell whether it passes. " +
		"The steps are the bot's commands, code run on the server or a client, and each bot_wait_for that was met, which are its checks. It overwrites nothing."}, saveScenario)
}

type saveArguments struct {
	where
	Name    string `json:"name" jsonschema:"Letters, digits, _ and -, starting with a letter, as in BuySword."`
	Summary string `json:"summary,omitempty" jsonschema:"One sentence on what it shows."`
}

type saveReply struct {
	from
	File   string       `json:"file"`
	Source string       `json:"source"`
	Status event.Status `json:"status" jsonschema:"how it ended in the simulator"`
	Error  string       `json:"error,omitempty"`
	Note   string       `json:"note,omitempty"`
}

func saveScenario(ctx context.Context, c *call, in saveArguments) (saveReply, error) {
	recording, err := c.playtests.Recording(ctx, c.studio, fmt.Sprintf("%s: %s", in.Name, cmp.Or(in.Summary, "the steps of a playtest.")))
	if err != nil {
		return saveReply{}, err
	}
	saved, err := c.SaveScenario(in.Name, recording.Text)
	if err != nil {
		return saveReply{}, err
	}

	reply := saveReply{from: fromSource(recording.Source), File: saved.File, Source: clip(recording.Text, maxListBytes)}
	if recording.Checks == 0 {
		reply.Note = "It checks only that nothing raises. Add an assert, or use bot_wait_for before saving."
	}
	settings := c.Settings
	settings.On = simulator.Target
	end, err := c.PlayScenarios(ctx, []scenario.Scenario{saved}, settings, func(e event.Event) {
		if result, ok := e.(event.Case); ok && result.Error != nil {
			reply.Error = errorText(*result.Error)
		}
	})
	reply.Status = end.Status
	if err != nil {
		reply.Error = err.Error()
	}
	return reply, nil
}
