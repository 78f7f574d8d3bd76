package run

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// GameLog reads the console of one playtest. It finds each line's file, and keeps
// what the verdict needs. It is safe for concurrent use.
type GameLog struct {
	options Options
	stubs   *target.Job // nil for none

	mu    sync.Mutex
	relay relay
	judge *judge
	// handle does the rest with a line once the judge has it, and returns it located.
	handle func(target.Log) event.Log
}

// NewGameLog takes the files from options. With no Place it knows only target.CodeChunk.
func NewGameLog(options Options) *GameLog {
	g := &GameLog{options: options, judge: newJudge(options)}
	g.handle = g.relay.locatedInGame
	place := tree.Instance{Class: "DataModel"}
	if options.Stubs != nil {
		g.stubs = new(newLaunch(options.Place, event.Server, job{Kind: stubsJob, Live: true}, options).targetJob(options))
		place = *g.stubs.Place
	} else if options.Place != nil {
		place = *options.Place
	}
	code := &tree.Instance{Name: target.CodeChunk, Class: "ModuleScript", Origin: tree.Origin{File: target.CodeChunk}}
	g.relay.lookIn(&place, options, code)
	return g
}

// Place returns the project's tree, or nil. If the game has other places, they are its last children.
func (g *GameLog) Place() *tree.Instance {
	if len(g.options.Engine.Places) == 0 {
		return g.options.Place
	}
	all := *g.options.Place
	all.Children = slices.Clip(all.Children)
	for _, place := range g.options.Engine.Places {
		all.Children = append(all.Children, g.relay.places.named(place.Name).root)
	}
	return &all
}

// Warnings returns the project's own.
func (g *GameLog) Warnings() (logs []event.Log) {
	for _, warning := range slices.Concat(g.options.Warnings, g.options.placeWarnings()) {
		logs = append(logs, warningLog(warning))
	}
	return logs
}

// PlayOptions returns those that come from the project.
func (g *GameLog) PlayOptions() target.PlayOptions {
	return target.PlayOptions{
		Place: g.options.Place, Timeout: g.options.Timeout, Engine: g.options.Engine, Stubs: g.stubs,
		StubsError: func(text string) error {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.relay.Emit(text)
			return g.relay.fault
		},
	}
}

// Add takes a console line, and returns it located. Errors must come in order, since one may explain the next.
func (g *GameLog) Add(line target.Log) event.Log {
	g.mu.Lock()
	defer g.mu.Unlock()
	line = asGameLine(line)
	if line.Side != event.Edit {
		g.judge.add(line)
	}
	return g.options.Compiled.Log(g.handle(line))
}

// Count passes the lines to send until flush is called. Each error and warning
// is sent once, with its count, and so only at the end.
func (g *GameLog) Count(send func(event.Log)) (flush func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	repeats := newTally(g.relay.locatedInGame, send)
	repeats.anyOrder = true
	g.handle = repeats.add
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		repeats.flush()
		g.handle = g.relay.locatedInGame
	}
}

// End takes what the target knows once the playtest has ended.
func (g *GameLog) End(summary target.Summary) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.options.Place != nil {
		g.judge.noteScripts(summary.NoScriptRan)
	}
}

// Verdict returns how the playtest stands as a run, by the lines so far.
func (g *GameLog) Verdict() event.SuiteEnd {
	end, _ := Report(context.Background(), func(event.Event) {}, func(stream *Stream) error { // the error is also the end's reason
		g.mu.Lock()
		defer g.mu.Unlock()
		stream.MapToSource(g.options.Compiled)
		return g.judge.report(stream, &g.relay)
	})
	return end
}

// Caught is an error as plugin/runtime/Live.luau reports it.
type Caught struct{ failure }

// Error locates an error that was caught.
func (g *GameLog) Error(caught Caught, on event.OnServer) event.Error {
	g.mu.Lock()
	defer g.mu.Unlock()
	located := g.relay.onServer(on).locate(caught.failure)
	located.OnServer = on
	return g.options.Compiled.Error(located)
}

// Locate finds the file of a line that the console has too, and so does not count it.
func (g *GameLog) Locate(line target.Log) event.Log {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.options.Compiled.Log(g.relay.locatedInGame(asGameLine(line)))
}

// FileOf returns the file of the script with a full name, or "" if there is none or the game's places differ in it.
func (g *GameLog) FileOf(script string) string {
	file := g.relay.locator.FileOf(script)
	for _, place := range g.options.Engine.Places {
		other := g.relay.places.named(place.Name).FileOf(script)
		if file != "" && other != "" && other != file {
			return ""
		}
		file = cmp.Or(file, other)
	}
	return g.options.Compiled.SourceFile(file)
}
