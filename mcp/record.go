package mcp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/scenario"
)

func (s *server) addRecordingTools() {
	add(s, tool{"save_scenario", "Save a regression test", adds, "Writes the latest playtest's steps as Scenarios/NAME.luau, and returns its status in the simulator. It overwrites nothing. " +
		"It keeps bot commands, code, and each bot_wait_for and assert. One that failed keeps the scenario red until the game is fixed."}, saveScenario)
}

type saveArguments struct {
	where
	Name    string `json:"name" jsonschema:"As in BuySword."`
	Summary string `json:"summary,omitempty" jsonschema:"One sentence."`
}

type saveReply struct {
	from
	File   string       `json:"file"`
	Source string       `json:"source"`
	Status event.Status `json:"status"` // how it ended in the simulator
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
	} else if recording.FailedChecks > 0 {
		reply.Note = fmt.Sprintf("%d of its checks failed in the playtest. If one was a mistake, delete it from the file.", recording.FailedChecks)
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
