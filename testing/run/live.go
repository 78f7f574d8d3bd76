package run

import (
	"context"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/event"
)

// Locator puts one playtest's console, and the errors of code that is run in it,
// in file terms. It is safe for concurrent use.
type Locator struct {
	options Options
	mu      sync.Mutex
	relay   relay
	judge   *judge
}

// NewLocator takes the files from options. With no Place it knows only simtarget.CodeChunk.
func NewLocator(options Options) *Locator {
	place := tree.Instance{Class: "DataModel"}
	if options.Place != nil {
		place = *options.Place
	}
	code := &tree.Instance{Name: simtarget.CodeChunk, Class: "ModuleScript", Origin: tree.Origin{File: simtarget.CodeChunk}}
	place.Children = append(slices.Clip(place.Children), code)
	l := &Locator{options: options, judge: newJudge(options)}
	l.relay.lookIn(&place, options)
	return l
}

// Log locates a console line. Errors must come in order, since one may explain the next.
func (l *Locator) Log(line target.Log) event.Log {
	l.mu.Lock()
	defer l.mu.Unlock()
	line = asGameLine(line)
	if line.Side != event.Edit {
		l.judge.hear(line)
	}
	return l.relay.locatedInGame(line)
}

// Inspect asks a running game in Studio what its console cannot tell, and returns the errors that this finds.
func (l *Locator) Inspect(eval Evaluator) (found []event.Log) {
	// On a copy, since the console goes on meanwhile.
	l.mu.Lock()
	asked := judge{options: l.options, warnedWaits: slices.Clone(l.judge.warnedWaits)}
	l.mu.Unlock()
	for _, line := range asked.inspect(eval) {
		found = append(found, l.Log(line))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.judge.nothingRan = asked.nothingRan
	return found
}

// Verdict returns how the playtest stands as a run, by all that Log has been given.
func (l *Locator) Verdict(ctx context.Context) event.SuiteEnd {
	end, _ := Report(ctx, func(event.Event) {}, func(stream *Stream) error { // the end has the error as its reason
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.judge.report(stream, &l.relay)
	})
	return end
}

// Caught is an error as plugin/runtime/Live.luau reports it.
type Caught struct{ failure }

// Error locates an error that was caught.
func (l *Locator) Error(caught Caught) event.Error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.relay.locate(caught.failure)
}

// FileOf returns the file of the script with a full name, or "".
func (l *Locator) FileOf(script string) string { return l.relay.locator.FileOf(script) }

// StartPlaytest starts a game on the locator's files, which lasts until Stop and has its time measured by script.
// console hears every line, during this and the playtest's methods.
func (l *Locator) StartPlaytest(ctx context.Context, session Session, console func(event.Log)) (*Playtest, error) {
	options := l.options
	options.Engine.Profile = true
	for _, warning := range options.Warnings {
		console(warningLog(warning))
	}
	p := newPlaytest(options)
	p.judge = l.judge
	return p, p.start(ctx, session, func(line target.Log) { console(l.Log(line)) })
}

// Live is for a playtest in the simulator.
func (p *Playtest) Live() simtarget.Live { return p.game.(simtarget.Live) }

// FunctionBody returns code in which a bare expression counts as returned, or its syntax error.
func FunctionBody(code Script) (string, *event.Error) {
	if expression := "return " + code.Source; syntaxError(Script{code.File, expression}) == nil {
		return expression, nil
	}
	return code.Source, syntaxError(code)
}
