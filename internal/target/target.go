// Package target defines the interface to everything that can run a place. It holds
// only types. The drivers are the packages below it: simtarget, studiotarget and cloudtarget.
//
// A target knows instances and no files: its messages and stacks are Roblox's
// own text, which package locate turns into lines. What a run does is decided
// by Luau in the place, so a target needs to know nothing about tests.
package target

import (
	"context"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/callstack"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/event"
)

// Target runs jobs. It is safe for concurrent use, and jobs share no state.
type Target interface {
	// Name is the value of --on that selects the target.
	Name() string
	Capabilities() Capabilities
	// Run returns once the job has called host.finish, or with an error when
	// it cannot: ctx is done, or the target is lost.
	Run(ctx context.Context, job Job, listener Listener) (Summary, error)
	// RunScenario returns once the scenario has ended, or with an error when ctx is done.
	// It needs Capabilities.Scenarios.
	RunScenario(ctx context.Context, scenario Scenario, callbacks ScenarioCallbacks) (Outcome, error)
	// Open returns a session for one run. Its playtest ends with this process at the latest.
	// It needs a Capabilities.MaxPlayers above 0.
	Open(ctx context.Context, options SessionOptions) (Session, error)
}

// Capabilities says what a target can do. Code outside the drivers reads this,
// and never asks which target it has.
type Capabilities struct {
	// MaxPlayers is the most players in one playtest. It is 0 if the target has no playtests.
	MaxPlayers int
	// Scenarios means that a test can control the clock and the players.
	Scenarios bool
	// Parallel means that a job is cheap, and several may run at once.
	Parallel bool
	// Coverage means that the target fills in Engine.Probe.
	Coverage bool
	// SignalModes means that Engine.Signals takes effect.
	SignalModes bool
	// LoadModule means that debug.loadmodule is always there.
	LoadModule bool
	// Introspection means that the target itself reports which scripts ran and which still wait.
	Introspection bool
	// Replays means that the same job always runs the same way, and that Engine.Attach can watch it.
	Replays bool
	// RealTime means that game time follows the clock, and so also passes between calls.
	RealTime bool
	// OwnPlace means that the target has its own copy of the place, which only sync updates.
	OwnPlace bool
	// Uploads means that a job sends the place off this machine.
	Uploads bool
}

// TimedOut is an error with which a run ends as `timeout`. Its text is the reason.
type TimedOut string

func (t TimedOut) Error() string { return string(t) }
func (TimedOut) Unwrap() error   { return context.DeadlineExceeded }

// Job is one run in a fresh copy of a place, in which no script starts by itself.
type Job struct {
	Place *tree.Instance // a DataModel
	Side  event.Side
	// Main is the path of a ModuleScript. The target requires it on Side, and
	// calls the result with the host table that plugin/runtime/Host.luau describes.
	Main []string
	// Modules are those that the job gives to host.load. A target that has its
	// own place instead of Place takes only these and Main's folder from the job.
	Modules []Module
	// MayJoin lets a target that is already playing the game run the job in that, rather than refuse.
	MayJoin bool
	Engine
}

// Module is the code at a path in a job's place.
type Module struct {
	Path   []string `json:"path"`
	Source string   `json:"source"`
}

// Engine holds the settings of the Roblox that runs a job.
type Engine struct {
	Seed    int64
	Signals string // "immediate", "deferred", or empty for the place's own setting
	Strict  bool   // members that would have no effect are unsupported
	// Allow lists what the user accepts on purpose: "Class.Member" or "WaitForChild:Name".
	Allow   []string
	GameID  int64
	PlaceID int64
	// Places are the game's other places. Only the simulator can start a server of one.
	Places []Place `json:"-"`
	// Probe is nil, or the *engine.Probe in which the simulator records the scripts that ran.
	Probe any `json:"-"`
	// Attach is nil, or an engine.Attach that the simulator calls with each new world.
	Attach  any  `json:"-"`
	Profile bool // the simulator measures the time that each script takes
}

// MainPlace is the name of the place that the project itself makes.
const MainPlace = "main"

// Place is one of a game's other places.
type Place struct {
	Name string
	ID   int64
	// Load returns its DataModel, the same one each time. It is safe for concurrent use.
	Load func() (*tree.Instance, error)
}

// Listener receives a job's output in order, on the goroutine that called Run.
type Listener interface {
	// Log receives a console line.
	Log(Log)
	// Emit receives a text that the job gave to host.emit.
	Emit(text string)
	// Saw receives the game's state when the job calls host.snapshot.
	Saw(State)
	// At gives the time of the next line or text, on a target that reports them late.
	At(time.Time)
}

// Log is a console line as Roblox words it.
type Log struct {
	Level  event.Level
	Side   event.Side
	Player string
	event.OnServer
	Time    float64 // seconds into the job
	Message string
	Stack   callstack.Stack   // empty when unknown
	Scripts callstack.Scripts // those that Message mentions, if the target knows them
	Scene   Scene             // nil on a target that cannot be looked into
	// Kind is empty for what the game or Roblox logged.
	Kind Kind
}

// Kind marks a line that comes from rbxls, and not from the game or Roblox.
type Kind string

// The kinds of line.
const (
	KindAdvice Kind = "advice"
	// KindNote reports data that a remote or a store lost.
	KindNote Kind = "note"
	// KindUnsupported reports an unsupported call: as an error, or as a warning if the game caught it.
	KindUnsupported Kind = "unsupported"
	// KindDropped replaces lines that Studio printed too fast to keep.
	KindDropped Kind = "dropped"
)

// Summary is what a target has to say about a job that has ended.
type Summary struct {
	// NotSimulated names the API members that were used but had no effect.
	NotSimulated []string
	// NoScriptRan is true if a playtest is known to have started none of the game's scripts.
	NoScriptRan bool
	// FailureNote is a possible cause to show if the run fails, or empty.
	FailureNote string
}
