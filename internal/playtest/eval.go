package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

const (
	defaultEvalTimeout = 30 * time.Second
	// inspectTimeout is how long a game gets to answer a question that rbxls asks for itself.
	inspectTimeout = 10 * time.Second
)

// Eval is code to run.
type Eval struct {
	// Code is Luau, in which `player` is the player and a bare expression counts as returned.
	Code string
	// Side is where it runs. Empty is edit, or the server when the studio id is a playtest's.
	// On the server and on clients it shares the game's modules, and their state.
	// In edit each run loads modules again, and what it changes in the place stays.
	Side event.Side
	// Player names the client, or on the server the value of `player`. Empty is the first.
	Player string
	// Server is a server's number. With 0 it is the player's, or else the oldest.
	Server int
	// Timeout is in game time. Zero is 30 seconds.
	Timeout time.Duration

	// Module, if set, is a module of plugin/runtime, such as "Bot" or "Bot.Move", to run instead
	// of Code. It returns function(args, player, code), where code is Code as a function
	// that it may call any number of times. It keeps its state for as long as its side lasts.
	Module string
	// Args reaches that function through JSON, or else reaches Code as `...`.
	Args any
}

// Result is how code ended.
type Result struct {
	target.Source
	Side event.Side
	event.OnServer
	// Values are what it returned, each as JSON. docs/agents.md gives the form of Roblox's types.
	Values []json.RawMessage
	// Output is what the code itself printed. The console also has what the modules that it called printed.
	Output []event.Log
	// Error is the code's syntax error, its uncaught error or its timeout.
	Error    *event.Error
	TimedOut bool
	// Truncated is true if the values or the output were cut to size.
	Truncated bool
	Elapsed   time.Duration // of game time
}

// Decode reads what a Module returned. Its errors are written for the user, and need no location.
func (r Result) Decode(into any) error {
	if r.Error != nil {
		return errors.New(r.Error.Message)
	}
	if len(r.Values) == 0 {
		return errors.New("the code returned nothing")
	}
	return json.Unmarshal(r.Values[0], into)
}

// liveRequest and liveReply are those of plugin/runtime/Live.luau.
type liveRequest struct {
	Timeout float64 `json:"timeout"`
	Player  string  `json:"player,omitempty"`
	Module  string  `json:"module,omitempty"`
	Args    any     `json:"args,omitempty"`
}

type liveReply struct {
	Values              []string
	Output              []target.Log
	Failure             *run.Caught
	Refusal             *studio.Error
	TimedOut, Truncated bool
	Elapsed             float64
}

// Eval runs code, and returns when it has. Threads that it starts go on. What is wrong
// with the code is in the result, and a syntax error is found before anything is sent.
// The error is for code that could not be run, or whose side went away.
func (m *Manager) Eval(ctx context.Context, id string, eval Eval) (Result, error) {
	session, err := m.session(ctx, id)
	if err != nil {
		return Result{}, err
	}
	source := session.Source()
	if id != "" && id != source.ID {
		eval.Side = cmp.Or(eval.Side, event.Server)
	}
	eval.Side = cmp.Or(eval.Side, event.Edit)
	if err := cmp.Or(checkSide(eval.Side), checkServer(session, eval.Server)); err != nil {
		return Result{}, err
	}
	log := sync.OnceValue(func() *run.GameLog {
		if test := m.console.latest(source.ID); test != nil && eval.Side != event.Edit {
			return m.logOf(test)
		}
		return m.loadLog(source)
	})
	if eval.Side == event.Edit {
		m.edited.Store(source.ID, log)
		if m.options.Agent && source.Capabilities.OwnPlace {
			m.guard.ranCode.Store(source.ID, true)
		}
	}

	result, err := evaluate(ctx, session, eval, log)
	if m.guard.takeStopped(source.ID) {
		return result, ErrStoppedByLock
	}
	if err == nil && eval.Side != event.Edit {
		_, err = settle(ctx, session, target.SessionState{})
	}
	return result, err
}

// evaluate is how all code runs in a session. log is called only if something must be located.
func evaluate(ctx context.Context, session target.Session, eval Eval, log func() *run.GameLog) (Result, error) {
	body, syntaxError := run.FunctionBody(run.Script{File: target.CodeChunk, Source: eval.Code})
	result := Result{Source: session.Source(), Side: eval.Side, Error: syntaxError}
	if syntaxError != nil {
		return result, nil
	}
	timeout := cmp.Or(eval.Timeout, defaultEvalTimeout)
	request, err := json.Marshal(liveRequest{timeout.Seconds(), eval.Player, eval.Module, eval.Args})
	if err != nil {
		return result, fmt.Errorf("the code's arguments cannot be sent: %w", err)
	}

	// The wrapper opens on the code's first line, so that lines keep their numbers.
	source := "return function(print, warn, player) return function(...) " + body + "\nend end"
	text, err := session.Eval(ctx, target.Code{
		Side: eval.Side, Player: eval.Player, Server: eval.Server, Source: source, Request: string(request), Timeout: timeout, OnlyLooks: eval.Module != "",
		Found: func(on event.OnServer) { result.OnServer = on },
	})
	if err != nil {
		return result, err
	}
	var reply liveReply
	if err := json.Unmarshal([]byte(text), &reply); err != nil {
		return result, fmt.Errorf("the code's result cannot be read: %w", err)
	}
	if reply.Refusal != nil {
		return result, reply.Refusal
	}

	result.TimedOut = reply.TimedOut
	result.Truncated = reply.Truncated
	result.Elapsed = time.Duration(reply.Elapsed * float64(time.Second))
	for _, value := range reply.Values {
		if !json.Valid([]byte(value)) {
			return result, fmt.Errorf("the code's result cannot be read: %.100q is not JSON", value)
		}
		result.Values = append(result.Values, json.RawMessage(value))
	}
	for _, line := range reply.Output {
		line.Side = eval.Side
		line.OnServer = result.OnServer
		result.Output = append(result.Output, log().Locate(line))
	}
	if reply.Failure != nil {
		_ = session.Advance(ctx, 0) // only the console has the error behind a failed require
		result.Error = new(log().Error(*reply.Failure, result.OnServer))
	}
	return result, nil
}

// moduleCaller ignores errors, since the game may have ended or a player may have left.
func moduleCaller(ctx context.Context, session target.Session) run.ModuleCaller {
	noFiles := func() *run.GameLog { return run.NewGameLog(run.Options{}) }
	return func(side event.Side, player, module string, args, into any) {
		ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
		defer cancel()
		if result, err := evaluate(ctx, session, Eval{Side: side, Player: player, Module: module, Args: args}, noFiles); err == nil {
			_ = result.Decode(into)
		}
	}
}
