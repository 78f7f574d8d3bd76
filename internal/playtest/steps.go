package playtest

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

// This file has what can be done in a playtest and is recorded, so that it can be saved as a scenario.

const (
	// botTimeout is more than the bot's own limits, so that it is the bot that says what ran out.
	botTimeout = 6 * time.Minute
	// conditionTimeout is how long past its timeout one try of a condition may yield.
	conditionTimeout = 5 * time.Second
	// notStreamedIn is in the bot's error for an object that only the server may have.
	notStreamedIn = "Streaming is on"
)

// step runs code. If that succeeds in a playtest, record may add it to the playtest's draft.
func (m *Manager) step(ctx context.Context, id string, eval Eval, record func(Result, *scenario.Draft, scenario.Step)) (Result, error) {
	if eval.Side == event.Edit {
		return m.Eval(ctx, id, eval)
	}
	before, err := m.Peek(ctx, id)
	if err != nil {
		return Result{}, err
	}
	result, err := m.Eval(ctx, before.ID, eval)
	if test := m.console.latest(before.ID); test != nil && err == nil && result.Error == nil {
		test.draftLock.Lock()
		defer test.draftLock.Unlock()
		record(result, &test.draft, scenario.Step{
			Players: before.Players, Player: eval.Player, OnClient: eval.Side == event.Client,
			Server: result.Server, Servers: before.Servers,
			Began: before.Seconds, Ended: before.Seconds + result.Elapsed.Seconds(),
		})
	}
	return result, err
}

// bodyOf is for code that has run, and so parses.
func bodyOf(code string) string {
	body, _ := run.FunctionBody(run.Script{Source: code})
	return body
}

// RunCode is Eval as a recorded step. Its side is by default that of SideOrDefault, but it
// never falls back to edit while the caller may think that a playtest is still running.
func (m *Manager) RunCode(ctx context.Context, id string, eval Eval) (Result, error) {
	side, err := m.SideOrDefault(ctx, id, eval.Side)
	if err != nil {
		return Result{}, err
	}
	if eval.Side == "" && side == event.Edit && m.playing.Load() {
		return Result{}, &diag.Diagnostic{
			Message: "the playtest has ended, so the code was not run",
			Fix:     `Start another playtest, or pass context "edit" to change the place itself.`,
		}
	}
	eval.Side = side
	return m.step(ctx, id, eval, func(_ Result, draft *scenario.Draft, step scenario.Step) { draft.Code(step, bodyOf(eval.Code)) })
}

// WaitFor tries condition.Code every interval seconds, until it is true or timeout seconds have passed.
// The result is that of plugin/runtime/Bot/Await.luau. A condition that was met is recorded as a check.
func (m *Manager) WaitFor(ctx context.Context, id string, condition Eval, timeout, interval float64) (Result, error) {
	condition.Module = "Bot.Await"
	condition.Args = map[string]float64{"timeout": timeout, "poll": interval}
	condition.Timeout = time.Duration(timeout*float64(time.Second)) + conditionTimeout
	return m.step(ctx, id, condition, func(result Result, draft *scenario.Draft, step scenario.Step) {
		var waited struct{ Met bool }
		if result.Decode(&waited) == nil && waited.Met {
			draft.Wait(step, bodyOf(condition.Code), timeout)
		}
	})
}

// BotCommand is a request for plugin/runtime/Bot.
type BotCommand struct {
	Type    string         `json:"type"`
	Command string         `json:"command"`
	Args    map[string]any `json:"args,omitempty"`
}

func (c BotCommand) eval(player string) Eval {
	return Eval{Side: event.Client, Player: player, Module: "Bot", Args: c, Timeout: botTimeout}
}

// Bot has a player's bot run a command, which is recorded unless it only looks.
func (m *Manager) Bot(ctx context.Context, id, player string, c BotCommand) (Result, error) {
	record := func(result Result, draft *scenario.Draft, step scenario.Step) {
		if c.Type != "observe" && c.Command != "getVisibleUI" && c.Command != "readText" {
			var trip struct{ Reached bool }
			_ = result.Decode(&trip) // only a move has it
			draft.Command(step, c.Type, c.Command, c.Args, trip.Reached)
		}
	}
	result, err := m.step(ctx, id, c.eval(player), record)
	isFarAway := err == nil && c.Command == "moveToObject" && result.Error != nil && strings.Contains(result.Error.Message, notStreamedIn)
	if isFarAway && m.approach(ctx, id, player, c) {
		return m.step(ctx, id, c.eval(player), record)
	}
	return result, err
}

// approach walks towards where the server has a command's object, so that it streams in. It reports whether the server has it.
func (m *Manager) approach(ctx context.Context, id, player string, c BotCommand) bool {
	name, _ := c.Args["name"].(string)
	objectName, _ := c.Args["objectName"].(string)
	found, err := m.Eval(ctx, id, Eval{Side: event.Server, Player: player, Module: "Bot.Locate", Args: cmp.Or(name, objectName)})
	var position any
	if err != nil || found.Decode(&position) != nil {
		return false
	}
	_, err = m.Eval(ctx, id, BotCommand{"move", "moveTo", map[string]any{"position": position, "timeout": c.Args["timeout"]}}.eval(player))
	return err == nil
}

// Recording is a playtest's steps, as the text of a scenario.
type Recording struct {
	target.Source
	Text   string
	Checks int
}

// Recording returns the steps of a session's latest playtest. With no id and
// no playtest running, it takes the simulator's if those are newer.
func (m *Manager) Recording(ctx context.Context, id, summary string) (Recording, error) {
	state, err := m.Peek(ctx, id)
	if err != nil {
		return Recording{}, err
	}
	test := m.console.latest(state.ID)
	if inSim := m.console.latest(SimID); id == "" && state.Mode == target.ModeEdit && inSim.steps() > 0 {
		if test.steps() == 0 || inSim.cursor > test.cursor {
			test = inSim
		}
	}
	switch steps := test.steps(); {
	case steps == 0:
		return Recording{}, &diag.Diagnostic{
			Message: "the bot has done nothing in the latest playtest",
			Fix:     "Start a playtest, use the bot_ tools, and check the outcome with bot_wait_for. Then save.",
		}
	case steps > scenario.MaxSteps:
		return Recording{}, &diag.Diagnostic{
			Message: fmt.Sprintf("the playtest has had %d steps, and a saved scenario holds at most %d", steps, scenario.MaxSteps),
			Fix:     "Start a new playtest, and take only the steps that matter.",
		}
	}
	test.draftLock.Lock()
	defer test.draftLock.Unlock()
	return Recording{test.Source, test.draft.Source(summary), test.draft.Checks}, nil
}

// steps accepts nil.
func (p *Playtest) steps() int {
	if p == nil {
		return 0
	}
	p.draftLock.Lock()
	defer p.draftLock.Unlock()
	return p.draft.Steps
}
