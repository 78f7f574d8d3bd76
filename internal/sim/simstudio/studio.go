// Package simstudio is Roblox Studio in the simulator: an edit DataModel and its playtests,
// on real time. Each hosts a copy of a plugin, with Studio's APIs under Studio's limits.
//
// One goroutine owns the world. Everything else, the network included, hands it
// work through a channel, and that work runs between frames.
package simstudio

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/schematic"
)

const (
	frameLength = time.Second / 60
	// defaultScriptTimeout is Studio's own, for code that does not yield.
	defaultScriptTimeout = 10 * time.Second
	timeoutMessage       = "Script timeout: exhausted allowed execution time"
)

// ErrClosed is the error of anything that is asked of a Studio that has ended.
var ErrClosed = errors.New("the headless Studio has closed")

// Options describe a Studio window.
type Options struct {
	Place  *tree.Instance // a DataModel; nil is an empty place
	Name   string         // of the place
	Plugin *tree.Instance // whose Scripts are started

	PlaceID, GameID, UserID int64
	TeamCreate              bool
	Signals                 engine.SignalBehavior
	// ReadOnly lists full names at and under which Studio refuses changes, as it does in a locked package.
	ReadOnly []string

	Network Network
	// NoWebSockets imitates a Studio whose streams are all in use.
	NoWebSockets bool
	// Settings may be shared between windows, as in Studio. Nil starts empty.
	Settings      *Settings
	ScriptTimeout time.Duration
	Quirks
	// Log receives each console line, on the world's goroutine.
	Log func(engine.Log)
}

// Studio is a running window. Its exported methods are safe for concurrent use.
type Studio struct {
	options Options
	world   *engine.World
	edit    *engine.Side
	test    *playtest // nil in edit
	// watchdog ends code that does not yield.
	watchdog *time.Timer

	work    chan func()
	ctx     context.Context
	close   context.CancelFunc
	running sync.WaitGroup

	// parked holds the threads that wait for the world outside.
	parked map[engine.Waiter]bool
	http   httpState
	logs   sharedLog
}

var compiled luau.Cache

// Open starts a Studio and its plugin.
func Open(options Options) *Studio {
	options.Settings = cmp.Or(options.Settings, &Settings{})
	options.ScriptTimeout = cmp.Or(options.ScriptTimeout, defaultScriptTimeout)
	s := &Studio{options: options, work: make(chan func()), parked: map[engine.Waiter]bool{}}
	s.ctx, s.close = context.WithCancel(context.Background())
	s.http.inFlight = make(chan struct{}, maxInFlight)
	s.world = engine.New(sharedCatalog(), engine.Options{
		// The plugin's ids and nonces must differ between windows.
		Seed:    rand.Int64(),
		Signals: options.Signals, NoLoadModule: options.NoLoadModule, RealTime: true, Cache: &compiled, Log: s.log,
		PlaceID: options.PlaceID, GameID: options.GameID,
	})
	s.world.VM.AddRoot(s)
	s.world.AddRecorder(schematic.RecordTrail)
	// The plugin and its runtime must also work in an older Studio. A game need not.
	s.world.VM.OldIterators = func(chunk string) bool {
		return options.Plugin != nil && strings.Contains("."+chunk, "."+options.Plugin.Name+".")
	}
	engine.WorldState[window](s.world).studio = s
	s.openPlace()
	s.running.Go(s.run)
	return s
}

// Trace keeps alive what only Go refers to.
func (s *Studio) Trace(m *vm.Marker) {
	for waiter := range s.parked {
		waiter.Trace(m)
	}
	vm.MarkEach(m, s.http.streams)
}

// Close ends the Studio with no warning to its plugin, as a crash does. See UnloadPlugin.
func (s *Studio) Close() {
	s.close()
	s.world.VM.Interrupt(vm.Cancelled, "closed")
	s.running.Wait()
}

func (s *Studio) run() {
	frames := time.NewTicker(frameLength)
	defer frames.Stop()
	s.watchdog = time.AfterFunc(s.options.ScriptTimeout, func() { s.world.VM.Interrupt(vm.Timeout, timeoutMessage) })
	defer s.watchdog.Stop()

	began := time.Now()
	for work := func() { s.loadPlugin(s.edit) }; s.ctx.Err() == nil; {
		s.watchdog.Reset(s.options.ScriptTimeout)
		work()
		s.world.Drain()
		s.watchdog.Stop()
		s.world.VM.TakeInterrupt()

		select {
		case work = <-s.work:
		case <-frames.C:
			work = func() {
				s.world.Step(engine.TicksOf(time.Since(began).Seconds()) - s.world.Now())
				s.stepPlaytest()
			}
		case <-s.ctx.Done():
		}
	}
}

func (s *Studio) log(line engine.Log) {
	if line.Level == engine.LevelError && strings.Contains(line.Message, timeoutMessage) {
		s.watchdog.Reset(s.options.ScriptTimeout) // the next thread may spin too
	}
	if s.options.Log != nil {
		s.options.Log(line)
	}
}

// post has work run between frames, and reports whether it will.
func (s *Studio) post(work func()) bool {
	select {
	case s.work <- work:
		return true
	case <-s.ctx.Done():
		return false
	}
}

// do is post, but waits, and turns what the work raises into an error.
func (s *Studio) do(work func()) error {
	done := make(chan error, 1)
	posted := s.post(func() {
		if failure := s.edit.NewContext(nil).Protect(func(*vm.Thread) { work() }); failure != nil {
			done <- failure
			return
		}
		s.world.Drain()
		done <- nil
	})
	if !posted {
		return ErrClosed
	}
	return <-done
}

// inBackground parks a thread while slow work runs on another goroutine. The work
// returns a function that makes its results, back on the world's goroutine.
func (s *Studio) inBackground(t *vm.Thread, slow func() (func() []vm.Value, error)) vm.Result {
	waiter, result := s.world.Park(t)
	s.parked[waiter] = true
	s.running.Go(func() {
		results, err := slow()
		s.post(func() {
			delete(s.parked, waiter)
			if err != nil {
				s.world.WakeWithError(waiter, err.Error())
			} else {
				s.world.Wake(waiter, results()...)
			}
		})
	})
	return result
}
