package playtest

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/timeline"
)

// attachTimeline plays a playtest again with a recorder, if its status calls for that. ended is the first playing's error.
func attachTimeline(ctx context.Context, project run.Options, options PlayOptions, stream *run.Stream, ended error) {
	status, reason := stream.VerdictWith(ended)
	_, wasRefused := errors.AsType[*diag.Diagnostic](ended)
	if wasRefused || ctx.Err() != nil || !project.WantsTimeline(status) {
		return
	}
	if status == event.Timeout {
		project.Timeout = min(project.Timeout, run.StuckTime)
	}
	recorder := timeline.NewRecorder()
	project.Engine = run.WithRecorder(project.Engine, recorder)
	var report *run.PlayReport
	_, err := run.Report(ctx, func(event.Event) {}, func(quiet *run.Stream) error {
		report = run.NewPlayReport(project, options.Collect, quiet)
		_, _ = playOnce(ctx, project.Target, options, report) // the first playing has reported any error
		return ctx.Err()
	})
	if err != nil {
		return
	}
	recorder.End()
	about := report.TimelineOptions()
	about.Status = status
	if ended != nil {
		about.Notes = []string{reason}
	}
	stream.AttachTimeline("", recorder.Timeline(about))
}

// Trace is a Manager's playtest in the simulator. Its calls cannot be made again, so it is recorded as it goes.
type Trace struct {
	*timeline.Recorder
	log   *run.GameLog
	ended atomic.Pointer[time.Time]
}

// Trace returns that of the latest playtest in the simulator, or nil.
func (m *Manager) Trace() *Trace { return m.trace.Load() }

// Ended returns when the playtest ended, or nil while it runs.
func (r *Trace) Ended() *time.Time { return r.ended.Load() }

// Options returns those for the trace's Timeline.
func (r *Trace) Options() timeline.Options {
	options := r.log.TimelineOptions()
	if r.Ended() == nil && options.Status == event.Pass {
		options.Status = ""
	}
	return options
}

// recordedLog returns the log for a new playtest, whose trace becomes the latest if it begins.
func (m *Manager) recordedLog(session target.Session, project run.Options) *run.GameLog {
	if !session.Source().Capabilities.Scenarios {
		return run.NewGameLog(project)
	}
	next := &Trace{Recorder: timeline.NewRecorder()}
	project.Engine = run.WithRecorder(project.Engine, next.Recorder)
	next.log = run.NewGameLog(project)
	m.nextTrace.Store(next)
	return next.log
}

func (m *Manager) beginTrace(log *run.GameLog) {
	if next := m.nextTrace.Load(); next != nil && next.log == log {
		m.trace.Store(next)
	}
}

func (m *Manager) endTrace(log *run.GameLog) {
	if latest := m.trace.Load(); latest != nil && latest.log == log {
		latest.End()
		latest.ended.Store(new(time.Now()))
	}
}
