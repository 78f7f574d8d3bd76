package run

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/sourcegraph/conc/stream"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/baseline"
	"github.com/rbxls/rbxls/testing/event"
)

// A scenario's log is held until those before it are shown. Past these bounds only new errors and notes are kept.
const (
	maxRecordedLines  = 100_000
	maxRecordedBytes  = 32 << 20
	maxRecordedFaults = 1000
)

// recording is a scenario that has been played.
type recording struct {
	lines   []recordedLine
	outcome target.Outcome
	took    time.Duration
	// wasCutShort is true if the run ended first, so there is no outcome.
	wasCutShort bool
	// atFault has the game's state at the first errors and notes, by their text. Which was not expected shows only at the end.
	atFault  map[string]target.State
	compared comparisons

	// lostFault is true if a fault was left out, so nobody can know whether it was expected.
	lostFault bool

	bytes, dropped int
	lateFaults     map[string]bool
}

type recordedLine struct {
	target.Log
	from event.From
	// status is what the line makes of the scenario, unless it is expected.
	status event.Status
}

// readyScenario is a scenario that is ready to be played.
type readyScenario struct {
	target.Scenario
	baselines *baseline.Set
}

// worldsAtOnce is how many scenarios may be played at the same time.
func (o Options) worldsAtOnce() int {
	cores := runtime.GOMAXPROCS(0)
	return min(cmp.Or(o.Jobs, cores), cores)
}

// recordAll plays the scenarios, one on each core or fewer, and hands each to show in their order.
func recordAll(ctx context.Context, options Options, requests []readyScenario, show func(index int, r *recording)) (first error) {
	workers := stream.New().WithMaxGoroutines(options.worldsAtOnce())
	for index, request := range requests {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() stream.Callback {
			r, err := record(ctx, options, request)
			return func() {
				if first == nil {
					first = err
					r.wasCutShort = err != nil
					show(index, r)
				}
			}
		})
	}
	workers.Wait()
	if first == nil {
		return ctx.Err()
	}
	return first
}

func record(ctx context.Context, options Options, request readyScenario) (r *recording, err error) {
	r = &recording{lateFaults: map[string]bool{}, atFault: map[string]target.State{}, compared: comparisons{set: request.baselines}}
	keepAs := func(from event.From) func(target.Log) {
		return func(line target.Log) {
			line = asGameLine(line)
			status := options.statusOf(line)
			if from == event.FromNote {
				status = event.Fail
			}
			r.add(recordedLine{line, from, status})
		}
	}
	began := time.Now()
	r.outcome, err = options.Target.RunScenario(ctx, request.Scenario, target.ScenarioCallbacks{
		Console: keepAs(""), Say: keepAs(event.FromScenario), Note: keepAs(event.FromNote), Match: r.compared.match,
	})
	r.took = time.Since(began)
	if r.outcome.Checked {
		r.outcome.Waits = nil
		r.lostFault = false
		for i, line := range r.lines {
			// After an unsupported call the game did not run as in Roblox, so it is no pass.
			if line.status != event.Unsupported || r.outcome.Failure != nil {
				r.lines[i].status = event.Pass
			}
		}
	}
	// Boot starts the whole game, so a wait that Roblox has warned of will not end.
	if err == nil && r.outcome.Booted && r.outcome.Failure == nil {
		r.outcome.Waits = slices.DeleteFunc(r.outcome.Waits, func(wait target.Log) bool {
			if wait.Level == event.LevelError {
				r.add(recordedLine{wait, "", event.Fail})
			}
			return wait.Level == event.LevelError
		})
	}
	if r.dropped > 0 {
		r.lines = append(r.lines, recordedLine{from: event.FromRbxls, status: event.Pass, Log: target.Log{
			Level: event.LevelWarn, Side: event.Server, Time: r.outcome.Seconds,
			Message: fmt.Sprintf("%d more lines are left out, since a scenario's log holds at most %d lines and %d MB.", r.dropped, maxRecordedLines, maxRecordedBytes>>20),
		}})
	}
	r.nameFirstServer()
	return r, err
}

// nameFirstServer marks the game's lines from before a second server started, so that all of one log read alike.
func (r *recording) nameFirstServer() {
	second := slices.IndexFunc(r.lines, func(line recordedLine) bool { return line.Server > 0 })
	for i := range max(second, 0) {
		r.lines[i].OnServer = event.OnServer{Server: 1, Place: target.MainPlace}
	}
}

func (r *recording) add(line recordedLine) {
	if _, has := r.atFault[line.Message]; !has && line.isFault() && len(r.atFault) < maxStates {
		r.atFault[line.Message] = stateAt(line.Log)
	}
	line.Scene = nil // it would keep the world alive
	r.bytes += len(line.Message) + len(line.Stack)*callstack.FrameSize
	if len(r.lines) >= maxRecordedLines || r.bytes > maxRecordedBytes {
		if !line.isFault() || r.lateFaults[line.Message] || len(r.lateFaults) == maxRecordedFaults {
			r.dropped++
			r.lostFault = r.lostFault || line.isFault() && !r.lateFaults[line.Message]
			return
		}
		r.lateFaults[line.Message] = true
	}
	r.lines = append(r.lines, line)
}

func (line recordedLine) isFault() bool { return line.status != event.Pass }
