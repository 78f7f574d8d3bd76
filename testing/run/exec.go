package run

import (
	"context"

	"github.com/rbxls/rbxls/internal/contain"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// ExecResult is how a piece of code ended.
type ExecResult struct {
	// Values are what it returned, each as text.
	Values []string
	Status event.Status
	// Error is why Status is not Pass. It is among the logs only if other output followed it.
	Error        *event.Error
	NotSimulated []string
}

// FunctionBody is the one rule for a snippet: a bare expression counts as returned.
// It returns the code to run, or its syntax error.
func FunctionBody(code Script) (string, *event.Error) {
	if expression := "return " + code.Source; syntaxError(Script{code.File, expression}) == nil {
		return expression, nil
	}
	return code.Source, syntaxError(code)
}

// Exec runs code on one side of a place in which no other script starts. The
// sink receives its output. An error in the code is part of the result.
func Exec(ctx context.Context, options Options, code Script, side event.Side, sink event.Sink) (ExecResult, error) {
	for _, warning := range options.Warnings {
		sink(warningLog(warning))
	}
	body, fault := FunctionBody(code)
	if fault != nil {
		return ExecResult{Status: event.Fail, Error: fault}, nil
	}

	var result ExecResult
	output := lastErrors{sink: sink}
	var failedChecks []failure
	r := &relay{onLog: output.add}
	r.onLine = func(line target.Log) {
		if isFailedCheck(line) && len(failedChecks) == 0 {
			failedChecks = append(failedChecks, failureAt(line))
		}
	}
	r.onMessage = func(m message) {
		result.Values = m.Values
		result.Status, result.Error = r.verdict(append(m.Failures, failedChecks...), site{File: code.File})
	}
	err := contain.Panic(func() (err error) {
		place, at := mountModule(options.Place, code, side)
		place = at.edit(place, func(module *tree.Instance) { module.Properties = with(module.Properties, "Source", body) })
		place = wrap(place, at, "ModuleScript", "return ", "")
		result.NotSimulated, err = r.run(ctx, newLaunch(place, side, job{Kind: evalJob, Entry: at}, options), options)
		return err
	})
	if e := result.Error; e == nil || !output.are(e.Message, e.File, e.Line) {
		output.flush()
	}
	return result, err
}

// maxHeldErrors allows for a module's error, and its repeat in each module that required it.
const maxHeldErrors = 16

// lastErrors holds back the errors at the end of the output, which the result may repeat.
type lastErrors struct {
	sink event.Sink
	held []event.Log
}

func (l *lastErrors) are(message, file string, line int) bool {
	return len(l.held) > 0 && l.held[0].Repeats(message, file, line)
}

func (l *lastErrors) add(log event.Log) {
	if log.Level != event.LevelError || !l.are(log.Message, log.File, log.Line) || len(l.held) == maxHeldErrors {
		l.flush()
	}
	if log.Level == event.LevelError {
		l.held = append(l.held, log)
	} else {
		l.sink(log)
	}
}

func (l *lastErrors) flush() {
	for _, log := range l.held {
		l.sink(log)
	}
	l.held = nil
}
