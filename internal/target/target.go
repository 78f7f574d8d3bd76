// Package target is the one interface over everything that can run a place.
//
// A target knows instances and no files: its messages and stacks are Roblox's
// own text, which package locate turns into lines. What a run does is decided
// by Luau in the place, so a target needs to know nothing about tests.
package target

import (
	"context"
	"fmt"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/testing/event"
)

// Target runs jobs. It is safe for concurrent use, and jobs share no state.
type Target interface {
	// Name is the value of --on that selects the target.
	Name() string
	// Run returns once the job has called host.finish, or with an error when
	// it cannot: ctx is done, or the target is lost.
	Run(ctx context.Context, job Job, listener Listener) (Summary, error)
}

// TimedOut is an error with which a run ends as `timeout`. Its text is the reason.
type TimedOut string

func (t TimedOut) Error() string { return string(t) }
func (TimedOut) Unwrap() error   { return context.DeadlineExceeded }

// Parallel is a Target on which a job is cheap, and several may run at once.
type Parallel interface{ RunsInParallel() }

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
	// Probe records which scripts ran, on a target that can tell. It may be nil.
	Probe   *engine.Probe `json:"-"`
	Profile bool          // the simulator measures the time that each script takes
}

// Listener hears a job's output in order, on the goroutine that called Run.
type Listener interface {
	// Log receives a console line.
	Log(Log)
	// Emit receives a text that the job gave to host.emit.
	Emit(text string)
}

// Timed is a Listener that a target which reports late can tell when things happened.
type Timed interface {
	// At gives the time of what is told next.
	At(time.Time)
}

// Log is a console line as Roblox words it.
type Log struct {
	Level   event.Level
	Side    event.Side
	Player  string
	Time    float64 // seconds into the job
	Message string
	Stack   string // empty when unknown
	Scene   Scene  // nil on a target that cannot be looked into
	// Kind is empty for what the game or Roblox logged.
	Kind engine.Kind
}

// Summary is what a target has to say about a job that has ended.
type Summary struct {
	// NotSimulated names the API members that were used but had no effect.
	NotSimulated []string
	// NoScriptRan tells that a playtest is known to have started none of the game's scripts.
	NoScriptRan bool
}

// Named returns the target that a value of --on selects. Empty is the simulator.
// Studio and Cloud are not among them, since they must be told where to run.
func Named(name string) (Target, error) {
	switch name {
	case "", "sim":
		return simulator{}, nil
	default:
		return nil, &diag.Diagnostic{
			Message: fmt.Sprintf("there is no target named %q", name),
			Fix:     "Use --on sim.",
		}
	}
}
