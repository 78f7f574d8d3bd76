package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

const defaultEvalTimeout = 30 * time.Second

// evaluation is code on its way to a stage.
type evaluation struct {
	simtarget.Code
	timeout time.Duration
	locator func() *run.Locator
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
func (d *Desk) Eval(ctx context.Context, id string, eval Eval) (Result, error) {
	s, err := d.stage(ctx, id)
	if err != nil {
		return Result{}, err
	}
	result := Result{Source: s.source()}
	if eval.Side == "" {
		eval.Side = event.Edit
		if id != "" && id != result.ID {
			eval.Side = event.Server
		}
	}
	if err := checkSide(eval.Side); err != nil {
		return result, err
	}
	body, fault := run.FunctionBody(run.Script{File: CodeFile, Source: eval.Code})
	result.Error = fault
	if fault != nil {
		return result, nil
	}
	eval.Timeout = cmp.Or(eval.Timeout, defaultEvalTimeout)
	request, err := json.Marshal(liveRequest{eval.Timeout.Seconds(), eval.Player, eval.Module, eval.Args})
	if err != nil {
		return result, fmt.Errorf("the code's arguments cannot be sent: %w", err)
	}

	// It opens on the code's first line, so that lines keep their numbers.
	source := "return function(print, warn, player) return function(...) " + body + "\nend end"
	locator := sync.OnceValue(func() *run.Locator { return d.locatorFor(result.Source, eval.Side) })
	text, err := s.eval(ctx, evaluation{simtarget.Code{Side: eval.Side, Player: eval.Player, Source: source, Request: string(request)}, eval.Timeout, locator})
	if d.studios.guard.takeNotice(result.ID) != "" {
		return result, ErrStoppedByLock
	} else if err != nil {
		return result, err
	}
	var reply liveReply
	if err := json.Unmarshal([]byte(text), &reply); err != nil {
		return result, fmt.Errorf("the code's result cannot be read: %w", err)
	} else if reply.Refusal != nil {
		return result, reply.Refusal
	}

	result.TimedOut, result.Truncated, result.Elapsed = reply.TimedOut, reply.Truncated, time.Duration(reply.Elapsed*float64(time.Second))
	for _, value := range reply.Values {
		if !json.Valid([]byte(value)) {
			return result, fmt.Errorf("the code's result cannot be read: %.100q is not JSON", value)
		}
		result.Values = append(result.Values, json.RawMessage(value))
	}
	for _, line := range reply.Output {
		line.Side = eval.Side
		result.Output = append(result.Output, locator().Log(line))
	}
	if reply.Failure != nil {
		if w, inStudio := s.(*window); inStudio {
			_ = w.catchUp(ctx) // only the console has the error behind a failed require
		}
		result.Error = new(locator().Error(*reply.Failure))
	}
	return result, nil
}

func (d *Desk) locatorFor(source Source, side event.Side) *run.Locator {
	if test := d.console.latest(source.ID); test != nil && side != event.Edit {
		return test.locator
	}
	files, _ := d.options.Load(source.Target) // with a broken project, the frames keep Roblox's own names
	return run.NewLocator(files)
}
