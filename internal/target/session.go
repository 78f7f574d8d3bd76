package target

import (
	"context"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Playtester is a Target that can play a game with its own scripts running.
type Playtester interface {
	// Play returns once the game's scripts have started and its players have joined.
	// ctx bounds only that: the playtest lasts until Stop.
	Play(ctx context.Context, options PlayOptions) (Playtest, error)
}

// Mode is the kind of a playtest, as Studio names them.
type Mode string

// The modes.
const (
	ModePlay        Mode = "play" // one player
	ModeRun         Mode = "run"  // none
	ModeMultiplayer Mode = "multiplayer"
)

// PlayOptions says how to start a playtest.
type PlayOptions struct {
	Place   *tree.Instance // a DataModel. A target that has its own place plays that.
	Mode    Mode
	Players int
	// Args is the JSON of what StudioTestService:GetTestArgs returns. Empty is nil.
	Args string
	// Console hears every side's lines in order. It is called only during Play and
	// the Playtest's methods, on their goroutine, and may cancel their ctx.
	Console func(Log)
	// Stubs, unless nil, is a job that installs them. A target that takes stubs
	// runs it on the server before the game's scripts, and gives its texts to Emit.
	Stubs *Job
	Emit  func(text string)
	// Timeout is how long, in real time, scripts may run without yielding.
	Timeout time.Duration
	Engine
}

// Playtest is a game that is being played. Its methods are not for concurrent use.
// One whose ctx is done returns early, and leaves the game running if it can.
type Playtest interface {
	State() PlayState
	// Advance lets seconds of the game's time pass, or fewer if the game ends.
	Advance(ctx context.Context, seconds float64) error
	AddPlayers(ctx context.Context, count int) error
	// Stop closes the game as Studio's Stop does, BindToClose included. It must be called, once.
	Stop(ctx context.Context) (Summary, error)
}

// Host is a Playtest that takes jobs as its guests.
type Host interface {
	// Run is Target.Run in the live game. It takes from the job only Main's folder and
	// Modules. player names the client, if that is the job's side. Output goes to Console.
	Run(ctx context.Context, job Job, player string, emit func(text string)) error
}

// PlayState is where a playtest stands.
type PlayState struct {
	Seconds float64  // of the game's time
	Players []string // oldest first
	// RealTime tells that the game's time is the clock's, and passes between calls too.
	RealTime bool
	// Ended tells that the game called StudioTestService:EndTest, or was stopped by other means.
	Ended bool
	// Result is the JSON of what EndTest was given, or empty.
	Result string
}
