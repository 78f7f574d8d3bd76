package mcp

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

func (s *server) addRecordingTools() {
	add(s, tool{"save_scenario", "Save a regression test", adds, "Writes the latest playtest's steps so far as Scenarios/NAME.luau, and plays that in the simulator to tell whether it passes. " +
		"The steps are the bot's commands, code run on the server or a client, and each bot_wait_for that was met, which are its checks. It overwrites nothing."}, saveScenario)
}

// recorder holds the steps of each studio's latest playtest that had any.
type recorder struct {
	mu       sync.Mutex
	byStudio map[string]*recording
}

type recording struct {
	cursor int64 // of the playtest's start, which tells it from the next
	scenario.Draft
}

// step runs code, and returns with the result a way to record it. Code in edit is no step of a playtest.
func (c *call) step(ctx context.Context, eval playtest.Eval) (result playtest.Result, record func(func(*scenario.Draft, scenario.Step)), err error) {
	var state playtest.State
	if eval.Side != event.Edit {
		state, err = c.desk.Peek(ctx, c.studio)
		if err != nil {
			return result, nil, err
		}
	}
	result, err = c.desk.Eval(ctx, cmp.Or(state.ID, c.studio), eval)
	return result, func(write func(*scenario.Draft, scenario.Step)) {
		if eval.Side != event.Edit {
			c.recorder.write(state, write, scenario.Step{
				Players: state.Players, Player: eval.Player, OnClient: eval.Side == event.Client,
				Began: state.Seconds, Ended: state.Seconds + result.Elapsed.Seconds(),
			})
		}
	}, err
}

func (r *recorder) write(state playtest.State, write func(*scenario.Draft, scenario.Step), step scenario.Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byStudio == nil {
		r.byStudio = map[string]*recording{}
	}
	if last := r.byStudio[state.ID]; last == nil || last.cursor != state.Cursor {
		r.byStudio[state.ID] = &recording{cursor: state.Cursor}
	}
	write(&r.byStudio[state.ID].Draft, step)
}

// source returns the scenario, and how many checks it has.
func (r *recorder) source(state playtest.State, summary string) (string, int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch last := r.byStudio[state.ID]; {
	case last == nil || last.cursor != state.Cursor:
		return "", 0, mistake("Start a playtest, use the bot_ tools, and check the outcome with bot_wait_for. Then save.", "the bot has done nothing in the latest playtest")
	case last.Steps > scenario.MaxSteps:
		return "", 0, mistake("Start a new playtest, and take only the steps that matter.", "the playtest has had %d steps, and a saved scenario holds at most %d", last.Steps, scenario.MaxSteps)
	default:
		return last.Source(summary), last.Checks, nil
	}
}

// bodyOf is for code that has run, and so parses.
func bodyOf(code string) string {
	body, _ := run.FunctionBody(run.Script{Source: code})
	return body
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
	state, err := c.desk.Peek(ctx, c.studio)
	if err != nil {
		return saveReply{}, err
	}
	if c.studio == "" && state.Mode == playtest.Edit && c.recorder.isNewer(playtest.SimID, state.ID) {
		state, err = c.desk.Peek(ctx, playtest.SimID)
		if err != nil {
			return saveReply{}, err
		}
	}
	source, checks, err := c.recorder.source(state, fmt.Sprintf("%s: %s", in.Name, cmp.Or(in.Summary, "the steps of a playtest.")))
	if err != nil {
		return saveReply{}, err
	}
	saved, err := c.SaveScenario(in.Name, source)
	if err != nil {
		return saveReply{}, err
	}

	reply := saveReply{from: fromSource(state.Source), File: saved.File, Source: clip(source, maxListBytes)}
	if checks == 0 {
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

// isNewer reports whether one studio's recording began after another's. All studios share one console, and so its cursors.
func (r *recorder) isNewer(id, other string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byStudio[id] != nil && (r.byStudio[other] == nil || r.byStudio[id].cursor > r.byStudio[other].cursor)
}
