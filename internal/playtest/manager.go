package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/internal/target/studiotarget"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// These are seconds that pass on a target whose time passes only during calls.
const (
	// pollSeconds pass for State and Console, so that polling makes progress.
	pollSeconds = 1
	// settleSeconds let what a call has sent reach the other side, and the answer come back.
	settleSeconds = 0.05
)

// Options tie a Manager to a project.
type Options struct {
	// Dir is the project's folder, under which logs are kept.
	Dir string
	// Load reads the files as they are now, for the target with this name.
	Load func(target string) (run.Options, error)
	// LoadRunning, unless nil, is used instead for a game that someone else has started. It refuses no stale file.
	LoadRunning func(target string) (run.Options, error)
	// Agent is true if an agent makes the requests, so that the user's lock applies.
	Agent  bool
	Studio studiotarget.Target
}

// Manager holds one front end's sessions and their playtests. It is safe for concurrent use.
type Manager struct {
	options Options
	console *console
	sim     target.Session
	windows *studiotarget.Windows // nil if there is a problem
	problem error
	guard   guard
	// playing is true if the latest state that was returned had a playtest.
	playing atomic.Bool
	// starting holds, by session id, the *run.GameLog of a playtest that this process has asked for.
	starting sync.Map
	// edited holds, by session id, a function that returns the log of the latest code in edit, whose threads may go on.
	edited sync.Map
	// noFiles is the log of lines that cannot be located, such as those of plugins.
	noFiles *run.GameLog
	// activities are the simulator's. Studio shows none.
	activities activities
	// trace is of the latest playtest in the simulator, and nextTrace of the one that was last asked for.
	trace, nextTrace atomic.Pointer[Trace]
}

// Open starts following Studio's playtests, until Close. If the bridge to Studio
// cannot be joined, the simulator still works, and Problem says why.
func Open(options Options) *Manager {
	m := &Manager{options: options, console: newConsole(options.Dir), noFiles: run.NewGameLog(run.Options{})}
	m.guard.ctx, m.guard.cancel = context.WithCancel(context.Background())
	observer := target.Observer{Began: m.began, Line: m.addLine, Ended: m.ended}
	m.sim = simtarget.NewSession(target.SessionOptions{Observer: observer, Activity: m.activities.add, Load: func() (target.PlayOptions, error) {
		project, err := options.Load(m.sim.Source().Target)
		return target.PlayOptions{Place: project.Place, Timeout: project.Timeout, Engine: project.Engine}, err
	}})
	m.windows, m.problem = options.Studio.Connect(observer)
	return m
}

// Close ends the simulator's playtest and every subscription. A playtest in Studio goes on.
func (m *Manager) Close() {
	m.guard.cancel()
	if m.windows != nil {
		m.windows.Close()
	}
	m.guard.checks.Wait()
	m.sim.Close()
	m.console.close()
}

// Problem returns why no Studio can connect to this process, or nil.
func (m *Manager) Problem() error { return m.problem }

// Bridge returns the connection to Studio. There must be no Problem.
func (m *Manager) Bridge() *studio.Bridge { return m.windows.Bridge }

func (m *Manager) began(source target.Source, id string) {
	stored, _ := m.starting.LoadAndDelete(source.ID)
	log, isOurs := stored.(*run.GameLog)
	if !isOurs {
		log = m.loadLog(source)
	}
	m.beginTrace(log)
	test := m.console.begin(source, id, log)
	if !source.Capabilities.OwnPlace {
		for _, warning := range log.Warnings() {
			m.console.add(source.ID, test, Line{warning, time.Now()}, 0)
		}
	}
	m.checkLock(source.ID)
}

func (m *Manager) addLine(line target.Line) {
	test := m.console.playtest(line.Playtest)
	log := m.logOf(test)
	if edited, ok := m.edited.Load(line.Session); ok && test == nil && len(line.Stack) > 0 {
		log = edited.(func() *run.GameLog)()
	}
	m.console.add(line.Session, test, Line{log.Add(line.Log), line.At}, line.Dropped)
}

func (m *Manager) ended(id string, summary target.Summary) {
	if test := m.console.playtest(id); test != nil {
		log := m.logOf(test)
		log.End(summary)
		m.endTrace(log)
		m.console.end(test, log.Verdict())
	}
}

// loadLog reads the files as they are now. If the project is broken, lines keep Roblox's own names.
func (m *Manager) loadLog(source target.Source) *run.GameLog {
	load := m.options.Load
	if m.options.LoadRunning != nil {
		load = m.options.LoadRunning
	}
	project, _ := load(source.Target)
	return run.NewGameLog(project)
}

// logOf accepts nil.
func (m *Manager) logOf(test *Playtest) *run.GameLog {
	if test == nil {
		return m.noFiles
	}
	return cmp.Or(test.log.Load(), m.noFiles)
}

// complete adds what only the console knows.
func (m *Manager) complete(session target.Session, seen target.SessionState) State {
	state := State{Source: session.Source(), SessionState: seen}
	if test := m.console.latest(state.ID); test != nil {
		state.Cursor = test.cursor
		state.LogFile = test.LogFile
		if state.Capabilities.RealTime && state.Mode != target.ModeEdit {
			state.Seconds = time.Since(test.Began).Seconds()
		}
	}
	return state
}

// reply is complete for a state that the user or the agent will see.
func (m *Manager) reply(session target.Session, seen target.SessionState) State {
	state := m.complete(session, seen)
	m.playing.Store(state.Mode != target.ModeEdit)
	if m.guard.takeStopped(state.ID) {
		state.Note = strings.TrimSpace("Note that " + stoppedByLock + ". " + state.Note)
	}
	return state
}

// call runs one call on a session, and returns the state that it leaves.
func (m *Manager) call(ctx context.Context, id string, call func(target.Session) (target.SessionState, error)) (State, error) {
	session, err := m.session(ctx, id)
	if err != nil {
		return State{}, err
	}
	state, err := call(session)
	if err != nil {
		return State{Source: session.Source()}, err
	}
	return m.reply(session, state), nil
}

// advance reads the state even after an error, since that is when a session closes a game that has ended.
func advance(ctx context.Context, session target.Session, seconds float64) (target.SessionState, error) {
	err := session.Advance(ctx, seconds)
	state, stateErr := session.State(ctx)
	return state, cmp.Or(err, stateErr)
}

// settle follows a change, on a target whose time does not pass by itself.
func settle(ctx context.Context, session target.Session, changed target.SessionState) (target.SessionState, error) {
	if session.Source().Capabilities.RealTime {
		return changed, nil
	}
	state, err := advance(ctx, session, settleSeconds)
	state.Changed = changed.Changed
	return state, err
}

// poll brings the state and the console up to date.
func poll(ctx context.Context, session target.Session) (target.SessionState, error) {
	if session.Source().Capabilities.RealTime {
		return advance(ctx, session, 0)
	}
	return advance(ctx, session, pollSeconds)
}

// Start begins a playtest on the files as they are now, and returns while it runs.
// It waits a while for the server and the players, and the state shows whether they came.
func (m *Manager) Start(ctx context.Context, id string, start Start) (State, error) {
	session, log, err := m.prepare(ctx, id)
	if err != nil {
		return State{}, err
	}
	state, err := m.start(ctx, session, log, start)
	if err != nil {
		return State{}, err
	}
	return m.reply(session, state), nil
}

// prepare finds the session for a new playtest, and reads its files.
func (m *Manager) prepare(ctx context.Context, id string) (target.Session, *run.GameLog, error) {
	if err := m.permit(); err != nil {
		return nil, nil, err
	}
	session, err := m.session(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	project, err := m.options.Load(session.Source().Target)
	project.Engine.Profile = true
	return session, m.recordedLog(session, project), err
}

func (m *Manager) start(ctx context.Context, session target.Session, log *run.GameLog, start Start) (state target.SessionState, err error) {
	source := session.Source()
	start, err = start.resolve(source.Capabilities)
	if err != nil {
		return state, err
	}
	if start.Args == nil || string(start.Args) == "null" {
		start.Args = json.RawMessage("{}")
	}
	// This leaves no earlier playtest to take the log.
	if _, err := advance(ctx, session, 0); err != nil {
		return state, err
	}
	m.starting.Store(source.ID, log)
	state, err = start.on(ctx, session, log)
	if err != nil {
		m.starting.CompareAndDelete(source.ID, log)
		return state, err
	}
	state, err = settle(ctx, session, state)
	if state.Mode == target.ModeEdit {
		state.Note = strings.TrimSpace("The playtest began, and has already ended.\n" + state.Note)
	}
	return state, err
}

// AddPlayers joins more players to a multiplayer test. A count of 0 is 1.
func (m *Manager) AddPlayers(ctx context.Context, id string, count int) (State, error) {
	if err := m.permit(); err != nil {
		return State{}, err
	}
	count = cmp.Or(count, 1)
	return m.call(ctx, id, func(session target.Session) (target.SessionState, error) {
		state, err := session.State(ctx)
		if err == nil && state.Mode == target.ModeEdit {
			err = target.ErrNoPlaytest
		}
		can := session.Source().Capabilities
		if err := cmp.Or(err, checkPlayers(count, can), checkPlayers(len(state.Players)+count, can)); err != nil {
			return state, err
		}
		state, err = session.AddPlayers(ctx, count)
		if err != nil {
			return state, err
		}
		return settle(ctx, session, state)
	})
}

// Stop ends the playtest, whoever started it, and discards its changes. With none running it changes nothing.
func (m *Manager) Stop(ctx context.Context, id string) (State, error) {
	return m.call(ctx, id, func(session target.Session) (target.SessionState, error) { return session.Stop(ctx) })
}

// State returns what a session is doing.
func (m *Manager) State(ctx context.Context, id string) (State, error) {
	return m.call(ctx, id, func(session target.Session) (target.SessionState, error) { return poll(ctx, session) })
}

// Wait lets the playtest run for this much game time, or until it ends.
func (m *Manager) Wait(ctx context.Context, id string, duration time.Duration) (State, error) {
	return m.call(ctx, id, func(session target.Session) (target.SessionState, error) {
		return advance(ctx, session, duration.Seconds())
	})
}

// Peek is State in which no time passes.
func (m *Manager) Peek(ctx context.Context, id string) (State, error) {
	session, err := m.session(ctx, id)
	if err != nil {
		return State{}, err
	}
	state, err := session.State(ctx)
	return m.complete(session, state), err
}

// SideOrDefault returns the side if it is given. Otherwise it is the server during a playtest, and else edit.
func (m *Manager) SideOrDefault(ctx context.Context, id string, side event.Side) (event.Side, error) {
	if side != "" {
		return side, checkSide(side)
	}
	state, err := m.Peek(ctx, id)
	if state.Mode == target.ModeEdit {
		return event.Edit, err
	}
	return event.Server, err
}

func checkSide(side event.Side) error {
	if side != event.Edit && side != event.Server && side != event.Client && side != target.World {
		return &diag.Diagnostic{Message: fmt.Sprintf("there is no context named %q", side), Fix: "Use edit, server or client."}
	}
	return nil
}
