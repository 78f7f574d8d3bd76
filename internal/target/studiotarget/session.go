package studiotarget

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// heldLines is how many may wait between calls. Beyond that the plugin keeps them, or counts them.
const heldLines = 1024

type studioPlaytest struct {
	window  control.Window
	monitor *control.Monitor
	console func(target.Log)
	lines   chan target.Log
	closed  chan struct{}
	began   time.Time
	state   control.State
}

// Play implements Playtester. It plays the place that Studio has open, and takes no stubs.
func (s Target) Play(ctx context.Context, options target.PlayOptions) (target.Playtest, error) {
	if options.Players > control.MaxPlayers {
		return nil, &diag.Diagnostic{
			Message: fmt.Sprintf("Studio cannot start a test with %d players", options.Players),
			Fix:     fmt.Sprintf("Ask for at most %d, or use --on sim.", control.MaxPlayers),
		}
	}
	w, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	p := &studioPlaytest{window: w, console: options.Console, lines: make(chan target.Log, heldLines), closed: make(chan struct{})}
	nothing := func(_, _ string) {}
	p.monitor = control.NewMonitor(w.Bridge, func(studio.Info) bool { return true }, control.Observer{Began: nothing, Ended: nothing, Line: p.hear})
	err = p.during(func() (err error) {
		p.monitor.CatchUp(ctx, w.Edit.Info().ID) // so that it has the lines of a test that ends at once
		p.state, err = s.start(ctx, w, control.Start{Mode: control.Mode(options.Mode), Players: options.Players, Args: json.RawMessage(options.Args)})
		return err
	})
	p.began = time.Now()
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *studioPlaytest) hear(window string, line control.Line) {
	if window == p.window.Edit.Info().ID && line.Test != "" {
		select {
		case p.lines <- LogOf(line):
		case <-p.closed:
		}
	}
}

// during passes lines to the console, on the caller's goroutine, until work has returned.
func (p *studioPlaytest) during(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for {
		select {
		case line := <-p.lines:
			p.console(line)
		case err := <-done:
			for range len(p.lines) {
				p.console(<-p.lines)
			}
			return err
		}
	}
}

func (p *studioPlaytest) close() {
	close(p.closed)
	p.monitor.Close()
	p.window.Bridge.Close()
}

func (p *studioPlaytest) State() target.PlayState {
	state := target.PlayState{Seconds: time.Since(p.began).Seconds(), Players: p.state.Players, RealTime: true, Ended: p.state.Mode == control.Edit}
	if state.Ended {
		state.Result = string(p.state.LastResult)
	}
	return state
}

func (p *studioPlaytest) refresh(ctx context.Context) error {
	p.monitor.CatchUp(ctx, p.window.Edit.Info().ID)
	state, err := p.window.State(ctx)
	if err == nil {
		p.state = state
	}
	return err
}

func (p *studioPlaytest) Advance(ctx context.Context, seconds float64) error {
	return p.during(func() error {
		if err := p.window.AwaitEnd(ctx, time.Duration(min(seconds, 1e9)*float64(time.Second))); err != nil {
			return err
		}
		return p.refresh(ctx)
	})
}

func (p *studioPlaytest) AddPlayers(ctx context.Context, count int) error {
	return p.during(func() error {
		if _, err := p.window.AddPlayers(ctx, count, startTimeout); err != nil {
			return err
		}
		return p.refresh(ctx)
	})
}

// emitOnly leaves a job's output to the playtest's console.
type emitOnly func(string)

func (emitOnly) Log(target.Log)     {}
func (e emitOnly) Emit(text string) { e(text) }

func (p *studioPlaytest) Run(ctx context.Context, job target.Job, player string, emit func(string)) error {
	if err := runInStudio(ctx, p.window, asGuest(job), job.Side, player, emitOnly(emit)); err != nil {
		return err
	}
	return p.during(func() error { return p.refresh(ctx) })
}

func (p *studioPlaytest) Stop(ctx context.Context) (target.Summary, error) {
	defer p.close()
	return target.Summary{}, p.during(func() error {
		err := stopPlaytest(ctx, p.window)
		if err == nil {
			p.monitor.AwaitEnds(ctx, p.window.Edit.Info().ID)
		}
		return err
	})
}

// pluginPrefix starts the warnings of our own plugin.
const pluginPrefix = "rbxls: "

// LogOf converts a line of Studio's console.
func LogOf(line control.Line) target.Log {
	log := target.Log{Level: line.Level, Side: line.Side, Player: line.Player, Time: line.Time, Message: line.Text, Stack: callstack.Parse(line.Stack)}
	if line.Dropped > 0 {
		log.Kind = target.KindDropped
	} else if line.Level == event.LevelWarn && strings.HasPrefix(line.Text, pluginPrefix) {
		log.Kind = target.KindAdvice
	}
	return log
}
