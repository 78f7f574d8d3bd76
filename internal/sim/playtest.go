package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/allow"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/schematic"
)

// PlayOptions says how to start a playtest.
type PlayOptions struct {
	Place   *tree.Instance // a DataModel
	RunMode bool
	Players int
	// Device is what every player plays on.
	Device device.Device
	// Args is the JSON of what StudioTestService:GetTestArgs returns. Empty is nil.
	Args string
	// SetUp, unless nil, runs on the server before the game's scripts.
	SetUp *Job
	// Timeout is how long, in real time, scripts may hold up a frame.
	Timeout time.Duration
	engine.Options
}

// Playtest is a game whose scripts run, and whose time passes only during its methods.
type Playtest struct {
	Experience *Experience
	// Game is the first server.
	Game *Game

	timeout  time.Duration
	watchdog watchdog
	console  *Console
	test     *players.StudioTest
	device   device.Device
	joined   int
	// outOfMemory is set when the game has ended like a server that crashes. The console has the error.
	outOfMemory bool
}

// ErrStalled is the error of a playtest whose scripts never yield.
var ErrStalled error = stalled{}

type stalled struct{}

func (stalled) Error() string {
	return "the playtest was stopped, since its scripts kept running without yielding\nAdd a task.wait() to the loop, or raise the limit with --timeout."
}

func (stalled) Unwrap() error { return context.DeadlineExceeded }

// Play starts a server's scripts, and then joins its players.
func Play(ctx context.Context, options PlayOptions) (*Playtest, error) {
	w, console := NewWorldWithConsole(options.Options)
	w.AddRecorder(schematic.RecordTrail)
	p := &Playtest{timeout: options.Timeout, device: options.Device, console: console}
	p.Experience = NewExperience(w, options.Place)
	p.Game = p.Experience.First
	p.test = &players.StudioTest{RunMode: options.RunMode, Args: options.Args, AddPlayers: p.join}
	p.Experience.EachServer(func(g *Game) {
		g.Network.OnNote = console.log
		players.BeginStudioTest(g.Server, p.test)
	})

	if options.SetUp != nil {
		if err := p.setUp(ctx, *options.SetUp); err != nil {
			return nil, err
		}
	}
	if err := p.watched(ctx, p.Game.Boot); err != nil {
		return nil, err
	}
	return p, p.AddPlayers(ctx, options.Players)
}

// watched runs game code under the limit on real time.
func (p *Playtest) watched(ctx context.Context, run func()) error {
	w := p.Game.World
	if p.outOfMemory {
		return nil
	}
	if w.Halted() {
		return ErrStalled
	}
	defer p.watchdog.watch(ctx, w.VM, p.timeout)()
	run()
	p.endFrame()
	if ctx.Err() == nil && p.watchdog.gaveUp() {
		w.Halt()
		return ErrStalled
	}
	return ctx.Err()
}

func (p *Playtest) endFrame() {
	p.watchdog.feed()
	p.console.EndFrame()
	if w := p.Game.World; !w.Halted() && p.console.Errors > 0 && w.VM.IsOutOfMemory() {
		p.outOfMemory = true
		w.Halt()
	}
}

// Ended reports whether the game can go no further, with the JSON of what it gave to EndTest.
func (p *Playtest) Ended() (result string, ended bool) {
	return p.test.Result, p.test.Ended || p.Game.World.Halted()
}

// Advance lets time pass, until the game ends at the latest.
func (p *Playtest) Advance(ctx context.Context, seconds float64) error {
	return p.watched(ctx, func() {
		w := p.Game.World
		for end := w.Now() + engine.TicksOf(seconds); w.Now() < end && !p.test.Ended && !w.Halted() && ctx.Err() == nil; {
			w.AdvanceBefore(end)
			p.endFrame()
		}
	})
}

// AddPlayers joins Player1, Player2 and so on.
func (p *Playtest) AddPlayers(ctx context.Context, count int) error {
	var refusal error
	err := p.watched(ctx, func() { refusal = p.join(count) })
	return errors.Join(err, refusal)
}

func (p *Playtest) join(count int) error {
	for range count {
		p.joined++
		if _, err := p.Experience.AddPlayer(Identity{Name: fmt.Sprintf("Player%d", p.joined), Device: p.device}); err != nil {
			return err
		}
		p.endFrame()
	}
	return nil
}

// setUp carries out a job on the server. Of the job's place it takes only the
// service that holds Main, and keeps that outside the DataModel.
func (p *Playtest) setUp(ctx context.Context, job Job) error {
	w, side := p.Game.World, p.Game.Server
	h := newHost(w, job.Emit)
	h.isGuest = true
	defer h.leave()

	var failure error
	err := p.watched(ctx, func() {
		folder := *job.Place.Find(job.Main[0])
		folder.Class = "Folder"
		folder.Properties = nil
		failure = h.start(side, side.Build(&folder), job.Main[1:])
		for ; failure == nil && !h.finished && !w.Halted() && ctx.Err() == nil; p.endFrame() {
			if !h.advance() {
				failure = errUnfinished
			}
		}
	})
	return errors.Join(err, failure)
}

// Stop lets what is on its way arrive, reports what scripts still wait for, and shuts the servers down.
func (p *Playtest) Stop(ctx context.Context) error {
	w, grace := p.Game.World, engine.TicksOf(GraceSeconds)
	if w.Halted() {
		return nil
	}
	goOn := func() bool {
		p.endFrame()
		return ctx.Err() == nil
	}
	return p.watched(ctx, func() {
		p.console.Quiet = true
		stopped := w.Now()
		isRunning := func() bool { return goOn() && !p.test.Ended && !w.Halted() }
		for end := stopped + grace; w.Now() < end && isRunning() && w.HasWorkDue(0, end); {
			w.AdvanceBefore(end)
		}
		// A wait that is open now either ends, or lasts until Roblox warns of it.
		for end := stopped + engine.TicksOf(waitSeconds); w.Now() < end && p.hasUnwarnedWait(stopped) && isRunning(); {
			w.AdvanceBefore(end)
		}
		p.console.Quiet = false

		reported := map[string]bool{}
		reportWaits := func() {
			lines := slices.DeleteFunc(p.console.EndlessWaits(), func(line engine.Log) bool { return reported[waitKey(line)] })
			for _, line := range lines {
				reported[waitKey(line)] = true
				p.console.write(line)
			}
		}
		reportWaits()
		p.Experience.ended = true
		for _, g := range p.Experience.Servers() {
			g.beginShutdown(grace, reportWaits)
		}
		for len(p.Experience.Servers()) > 0 && !w.Halted() && goOn() {
			w.AdvanceBefore(w.Now() + grace)
		}
	})
}

// waitSeconds is a little more than a WaitForChild lasts before Roblox warns of it.
const waitSeconds = 5.5

func waitKey(line engine.Log) string {
	return line.Place + line.Player + line.Message + line.Frames.Key()
}

// hasUnwarnedWait reports whether a wait that began by this time, and is not allowed, has yet to get its warning.
func (p *Playtest) hasUnwarnedWait(by engine.Ticks) bool {
	w := p.Game.World
	return slices.ContainsFunc(w.OpenWaits(), func(wait engine.OpenWait) bool {
		return wait.Since <= by && !wait.Warned && !w.Options.Allow.Has(allow.Wait(wait.Name))
	})
}
