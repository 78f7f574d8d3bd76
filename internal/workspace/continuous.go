package workspace

import (
	"context"
	"slices"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/affected"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// A rerun has to give what a fresh run would. What the specs used last time shows
// which of them a save can affect, but the new code may share state with others.
// So a rerun of specs is shown only once its own record proves that it left out
// none that it needed. Until then it is tried again, with those added.

// Rerun is one run that saved files call for.
type Rerun struct {
	// Saved lists the files whose code changed, and Files the test files to run.
	// When Files is nil, all that was asked for runs.
	Saved, Files []string
	// Standing, after Test, counts the failures that it reported again for other files.
	Standing int

	loop  *continuous
	state gameState
	// tests is Files as the graph knows them: as Luau, where Files has what that was compiled from.
	tests []string
	// edited is Saved, and the files of cancelled runs before this one.
	edited []string
	// buffered has the events of runAhead, for Test to send.
	buffered []event.Event
	finished bool
}

// continuous is one loop of TestContinuously. Only one of its runs, or its planning, is active at a time.
type continuous struct {
	workspace *Workspace
	request   TestRequest
	folder    affected.Folder
	graph     *affected.Graph
	// results is nil while only a whole run can be trusted.
	results *affected.Results
	jobs    int
	// sources is the map of the last run.
	sources *compiled.Map
}

// TestContinuously runs the requested tests, and after each save those that it
// could affect, until ctx ends. It gives each run to handle, one at a time.
// A save cancels the run in progress, whose tests join the next.
func (w *Watch) TestContinuously(ctx context.Context, request TestRequest, handle func(context.Context, *Rerun)) {
	c := &continuous{workspace: w.workspace.WithoutBuffers(), request: request, graph: affected.NewGraph()}
	var extra []string
	for _, file := range []string{request.Runner, request.Place} {
		if file != "" {
			extra = append(extra, c.workspace.absolute(file))
		}
	}

	var last *Rerun
	stop := func() {}
	// Only a run asks for consent.
	compileWith := request.Settings
	compileWith.Ask = nil
	compileWith.keepCompilerWarm = true
	for save := range w.saves(ctx, &compileWith, extra) {
		stop()
		last = c.plan(save, last)
		if last == nil {
			continue
		}
		running, cancel := context.WithCancel(ctx)
		ended := make(chan struct{})
		go func(rerun *Rerun) {
			defer close(ended)
			if rerun.runAhead(running) {
				handle(running, rerun)
			}
		}(last)
		stop = func() {
			cancel()
			<-ended
		}
	}
	stop()
}

// plan returns nil when there is nothing to run.
func (c *continuous) plan(save Save, last *Rerun) *Rerun {
	next := &Rerun{loop: c, state: save.state, Saved: savedByUser(save.Edited)}
	save.Edited = renamed(save.Edited, c.sources.OutputFile)
	next.edited = save.Edited
	isNewTest := func(file string) bool { return !c.graph.Knows(file) && c.isTestFile(file) }
	if c.results == nil || save.Broad || save.Added || len(save.Removed) > 0 || slices.ContainsFunc(save.Edited, isNewTest) {
		return next
	}
	tests := c.graph.Users(save.Edited)
	if last != nil && !last.finished {
		if last.Files == nil {
			return next
		}
		tests = append(tests, last.tests...)
		next.edited = slices.Concat(last.edited, save.Edited)
	}
	if len(tests) == 0 {
		return nil
	}
	next.choose(tests)
	return next
}

// savedByUser leaves out what the compiler wrote after a save of TypeScript.
func savedByUser(files []string) []string {
	if !slices.ContainsFunc(files, robloxts.IsSource) {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), run.IsLuauFile)
}

// renamed returns nil for nil, and otherwise the new names in order.
func renamed(files []string, rename func(string) string) []string {
	files = slices.Clone(files)
	for i, file := range files {
		files[i] = rename(file)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (c *continuous) isTestFile(file string) bool {
	outline, _ := c.workspace.Tests(c.workspace.Abs(file))
	return outline != nil
}

// choose sets Files to some tests and all that must run with them.
func (r *Rerun) choose(tests []string) {
	c := r.loop
	selection := c.graph.Select(tests)
	r.tests = selection.Tests
	r.Files = renamed(r.tests, c.sources.SourceFile)
	// An edit may move what a line or an id selects, and fewer files would be split between worlds in another way.
	isByPosition := len(c.request.IDs) > 0 || slices.ContainsFunc(c.request.Paths, lineSuffix.MatchString)
	isSplit := c.request.Shard.Count > 1 || c.jobs > 1 && selection.SharesState
	if isByPosition || isSplit || len(r.Files) == c.graph.Tests() {
		r.chooseAll()
	}
}

func (r *Rerun) chooseAll() {
	r.Files = nil
	r.tests = nil
}

func (r *Rerun) hasSpecs() bool {
	return slices.ContainsFunc(r.Files, func(file string) bool { return !isScenarioFile(file) })
}

// runAhead runs Files, adds to them until none is missing, and buffers the events. It reports false if it was cancelled.
func (r *Rerun) runAhead(ctx context.Context) bool {
	c := r.loop
	for r.hasSpecs() {
		var events []event.Event
		outcome, _, _ := r.run(ctx, func(e event.Event) { events = append(events, e) })
		if outcome == nil {
			return false
		}
		// A runner script may check the results of all specs together.
		if c.results == nil || c.graph.HasRunner() && outcome.PassesChanged {
			r.chooseAll()
			break
		}
		tests := r.tests
		if outcome.Fixed {
			// What tests leave running is checked only when none of them has failed.
			tests = slices.Concat(tests, c.graph.Users([]string{string(engine.Engine)}))
		}
		ran := r.Files
		r.choose(tests)
		if slices.Equal(ran, r.Files) {
			r.buffered = events
			break
		}
	}
	return true
}

// Test is Workspace.Test on the files as they were saved. It is called at most once.
// The failures and warnings of files that are not rerun are reported again.
func (r *Rerun) Test(ctx context.Context, sink event.Sink) (end event.SuiteEnd, err error) {
	defer func() { r.finished = ctx.Err() == nil }()
	if r.Files == nil {
		_, end, err = r.run(ctx, sink)
		return end, err
	}
	complete := r.loop.results.WithEarlierFailures(r.Files, func(e event.Event) {
		switch e := e.(type) {
		case event.Case:
			if _, wasRerun := slices.BinarySearch(r.Files, e.File); !wasRerun {
				r.Standing++
			}
		case event.SuiteEnd:
			end = e
		}
		sink(e)
	})
	if r.buffered == nil {
		_, _, err = r.run(ctx, complete)
	}
	for _, e := range r.buffered {
		complete(e)
	}
	return end, err
}

// run runs Files, and records what they used and how they ended. The outcome is nil if it was cancelled.
func (r *Rerun) run(ctx context.Context, sink event.Sink) (*affected.Outcome, event.SuiteEnd, error) {
	c := r.loop
	w := *c.workspace
	probe := &engine.Probe{KindOf: affected.KindOf}
	request := c.request
	request.Rerun = r.tests
	needed := c.graph.Select(r.tests).Needs
	adjusted := make(chan *snapshot, 1)
	w.loaded = &r.state.main
	w.loadedPlaces = r.state.places
	w.adjust = func(s *snapshot) error {
		probe.WarningsFail = s.options.FailOnWarnings
		s.options.Engine.Probe = probe
		c.fold(s, request.Rerun, needed)
		adjusted <- s
		return nil
	}
	var report affected.Report
	end, err := w.Test(ctx, request, func(e event.Event) {
		report.Add(e)
		sink(e)
	})
	if ctx.Err() != nil {
		return nil, end, err
	}

	if r.Files == nil {
		c.graph = affected.NewGraph()
		c.results = affected.NewResults()
	}
	if err != nil || r.Files == nil && len(probe.Worlds()) == 0 {
		c.results = nil
		return &affected.Outcome{}, end, err
	}
	options := (<-adjusted).options
	c.jobs = options.Jobs
	c.sources = options.Compiled
	c.graph.Forget(slices.Concat(r.edited, r.tests))
	c.graph.Record(affected.Run{Reported: renamed(report.Files(), c.sources.OutputFile), Worlds: probe.Worlds(), Dependencies: options.Dependencies})
	outcome := c.results.Record(r.Files, &report)
	if outcome.NeedsWholeRun {
		c.results = nil
	}
	return &outcome, end, nil
}

// fold removes from the place what a rerun of specs does not need.
func (c *continuous) fold(s *snapshot, files, needed []string) {
	if files == nil || slices.ContainsFunc(files, isScenarioFile) || c.request.Runner != "" || s.config.Runner != "" {
		return
	}
	s.options.Place = c.folder.Fold(s.options.Place, needed, s.options.Dependencies)
}
