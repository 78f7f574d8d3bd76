package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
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
	// watchedBot is the bot's module that also returns what changed.
	watchedBot = "Bot.Changes"
	// notStreamedIn is in the bot's error for an object that only the server may have.
	notStreamedIn = "Streaming is on"
)

// leftTheGame matches each target's error for a client that closed during a call.
var leftTheGame = regexp.MustCompile(`left the game|was teleported`)

// Step is the result of something that is done in a playtest, with what happened meanwhile.
type Step struct {
	Result
	Effects
	// Left is true if a bot's player was kicked or teleported, and so the command has no result.
	Left bool
}

// recorder may add a step to the playtest's draft. present is who is in the game after it.
type recorder func(result Step, draft *scenario.Draft, step scenario.Step, present []string)

// step runs code. If it could be run in a playtest, record is called. The effects are set even with an error.
func (m *Manager) step(ctx context.Context, id string, eval Eval, record recorder) (done Step, err error) {
	if eval.Side == event.Edit {
		done.Result, err = m.Eval(ctx, id, eval)
		return done, err
	}
	before, err := m.Peek(ctx, id)
	if err != nil {
		return done, err
	}
	cursor, addActivities := m.console.position(), m.activities.count()
	done.Result, err = m.Eval(ctx, before.ID, eval)
	addActivities(&done.Effects)
	test := m.console.latest(before.ID)
	if test == nil || before.Mode == target.ModeEdit {
		return done, err
	}
	after := before.SessionState
	if session, findErr := m.session(ctx, before.ID); findErr == nil {
		// This also gives the console every line so far.
		if now, stateErr := advance(ctx, session, 0); stateErr == nil && now.Mode != target.ModeEdit {
			after = now
		}
	}
	m.console.addProblems(test, cursor, &done.Effects)
	done.Left = err != nil && eval.Module == watchedBot && leftTheGame.MatchString(err.Error())
	if err != nil && !done.Left {
		return done, err
	}
	test.draftLock.Lock()
	defer test.draftLock.Unlock()
	record(done, &test.draft, scenario.Step{
		Players: before.Players, Player: eval.Player, OnClient: eval.Side == event.Client,
		Server: done.Server, Servers: before.Servers, Device: before.Device,
		Began: before.Seconds, Ended: before.Seconds + done.Elapsed.Seconds(),
	}, after.Players)
	return done, nil
}

// bodyOf returns "" for code that does not parse.
func bodyOf(code string) string {
	body, syntaxError := run.FunctionBody(run.Script{Source: code})
	if syntaxError != nil {
		return ""
	}
	return body
}

var (
	checks  = regexp.MustCompile(`\b(assert|expect|WaitUntil|Eventually)\b`)
	returns = regexp.MustCompile(`\breturn\b`)
)

// failedACheck reports whether code raised on a line of its own that has a check. Any other error is a mistake.
func failedACheck(code string, result Result) bool {
	if result.Error == nil || result.TimedOut || bodyOf(code) == "" {
		return false
	}
	lines := strings.Split(code, "\n")
	return slices.ContainsFunc(result.Error.Stack, func(frame event.Frame) bool {
		return cmp.Or(frame.File, frame.Script) == target.CodeChunk && frame.Line >= 1 && frame.Line <= len(lines) && checks.MatchString(lines[frame.Line-1])
	})
}

func recordCode(eval Eval) recorder {
	return func(result Step, draft *scenario.Draft, step scenario.Step, present []string) {
		body, failed := bodyOf(eval.Code), failedACheck(eval.Code, result.Result)
		isMistake := result.Error != nil && !failed
		switch {
		case body == "" || result.TimedOut:
			return
		case eval.Side == target.World:
			draft.World(step, body, present, isMistake)
		case !isMistake:
			draft.Code(step, body)
		}
		if !isMistake && checks.MatchString(body) {
			draft.Checks++
		}
		if failed {
			draft.FailedChecks++
		}
	}
}

// RunCode is Eval as a recorded step. Its side is by default that of SideOrDefault, but it
// never falls back to edit while the caller may think that a playtest is still running.
func (m *Manager) RunCode(ctx context.Context, id string, eval Eval) (Step, error) {
	if eval.Side == target.World {
		source, err := m.Resolve(ctx, id)
		if err == nil && !source.Capabilities.Scenarios {
			err = &diag.Diagnostic{Message: "only the simulator has a world", Fix: `Start a playtest with the studioId "sim", and use that id.`}
		}
		if err != nil {
			return Step{}, err
		}
	}
	side, err := m.SideOrDefault(ctx, id, eval.Side)
	if err != nil {
		return Step{}, err
	}
	if eval.Side == "" && side == event.Edit && m.playing.Load() {
		return Step{}, &diag.Diagnostic{
			Message: "the playtest has ended, so the code was not run",
			Fix:     `Start another playtest, or pass context "edit" to change the place itself.`,
		}
	}
	eval.Side = side
	return m.step(ctx, id, eval, recordCode(eval))
}

// WaitFor tries condition.Code every interval seconds, until it is true or timeout seconds have passed.
// The result is that of plugin/runtime/Bot/Await.luau. The condition is recorded as a check, even if it was not met.
func (m *Manager) WaitFor(ctx context.Context, id string, condition Eval, timeout, interval float64) (Step, error) {
	body := bodyOf(condition.Code)
	if body != "" && !returns.MatchString(body) {
		return Step{}, &diag.Diagnostic{
			Message: "the condition returns nothing, so it could never be met",
			Fix:     "Give an expression, or use return. To compare, write == and not =.",
		}
	}
	condition.Module = "Bot.Await"
	condition.Args = map[string]float64{"timeout": timeout, "poll": interval}
	condition.Timeout = time.Duration(timeout*float64(time.Second)) + conditionTimeout
	return m.step(ctx, id, condition, func(result Step, draft *scenario.Draft, step scenario.Step, _ []string) {
		var waited struct{ Met bool }
		if result.Decode(&waited) != nil {
			return
		}
		draft.Wait(step, body, timeout)
		if !waited.Met {
			draft.FailedChecks++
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
	eval := Eval{Side: event.Client, Player: player, Module: watchedBot, Args: c, Timeout: botTimeout}
	if c.OnlyLooks() {
		eval.Module = "Bot"
	}
	return eval
}

// OnlyLooks reports whether a command changes nothing.
func (c BotCommand) OnlyLooks() bool {
	return c.Type == "observe" || c.Command == "getVisibleUI" || c.Command == "readText"
}

// Bot has a player's bot run a command, which is recorded unless it only looks.
func (m *Manager) Bot(ctx context.Context, id, player string, c BotCommand) (Step, error) {
	record := func(result Step, draft *scenario.Draft, step scenario.Step, _ []string) {
		if result.Error == nil && !c.OnlyLooks() {
			var trip struct{ Reached bool }
			_ = result.Decode(&trip) // only a move has it
			draft.Command(step, c.Type, c.Command, c.Args, trip.Reached)
		}
		if result.Left {
			draft.Taken(step)
		}
	}
	result, err := m.step(ctx, id, c.eval(player), record)
	isFarAway := err == nil && c.Command == "moveToObject" && result.Error != nil && strings.Contains(result.Error.Message, notStreamedIn)
	if isFarAway && m.approach(ctx, id, player, c) {
		result, err = m.step(ctx, id, c.eval(player), record)
	}
	if err == nil && len(result.Values) == 2 {
		err = json.Unmarshal(result.Values[1], &result.Changes)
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
	// FailedChecks counts those that did not hold in the playtest.
	FailedChecks int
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
	return Recording{test.Source, test.draft.Source(summary), test.draft.Checks, test.draft.FailedChecks}, nil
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
