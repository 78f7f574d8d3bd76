package target

import (
	"context"
	"encoding/json"
	"image"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/event"
)

// Session is a place that is open on a target, as in one window of Studio. It is either
// being edited or running one playtest. It is safe for concurrent use. A call whose
// ctx is done returns early, and leaves the game running if it can.
type Session interface {
	Source() Source
	// State lets no time pass.
	State(ctx context.Context) (SessionState, error)
	// Start returns once the game's scripts have started and its players have joined.
	Start(ctx context.Context, options PlayOptions) (SessionState, error)
	// Advance lets seconds of game time pass, or fewer if the playtest ends.
	// When it returns, the Observer has had every line so far.
	Advance(ctx context.Context, seconds float64) error
	AddPlayers(ctx context.Context, count int) (SessionState, error)
	// Eval returns the reply of plugin/runtime/Live.luau.
	Eval(ctx context.Context, code Code) (string, error)
	Capture(ctx context.Context, shot Shot) (Picture, error)
	Stats(ctx context.Context, side event.Side, player string) (Stats, error)
	// Stop ends any playtest as Studio's Stop button does, BindToClose included.
	Stop(ctx context.Context) (SessionState, error)
	// Close frees the session. The Observer gets no more calls.
	Close()
}

// The errors of a call that came at the wrong time.
var (
	ErrNoPlaytest = &diag.Diagnostic{Message: "no playtest is running", Fix: "Start one first."}
	ErrOneServer  = &diag.Diagnostic{Message: "only a playtest in the simulator has more than one server", Fix: "Leave out the server."}
	ErrRunning    = &diag.Diagnostic{Message: "a playtest is already running", Fix: "Stop it first."}
)

// SessionOptions say how to open a session.
type SessionOptions struct {
	Observer
	// Load returns the project as it is now. A target with no place of its own
	// calls it for code and pictures outside a playtest.
	Load func() (PlayOptions, error)
	// Activity, unless nil, is called as an Observer's functions are.
	Activity func(Activity)
}

// Observer gets a session's playtests and console. Its functions may be called from
// any goroutine, and must not call the session.
type Observer struct {
	Began func(source Source, playtest string)
	Line  func(Line)
	Ended func(playtest string, summary Summary)
}

// Line is a line of a session's console.
type Line struct {
	Log
	Session  string
	Playtest string    // empty for a line of the edit side
	At       time.Time // by the machine's clock
	Dropped  int       // how many lines came too fast to keep, if Kind is KindDropped
}

// Source identifies a session.
type Source struct {
	Target          string // the target's name
	ID              string
	PlaceName       string
	PlaceID, GameID int64
	Headless        bool
	Outdated        bool // its plugin is not the one that this rbxls installs
	Capabilities    Capabilities
}

// Mode is what a session is doing.
type Mode string

// The modes, as Studio names them.
const (
	ModeEdit        Mode = "edit"
	ModePlay        Mode = "play" // one player
	ModeRun         Mode = "run"  // no player
	ModeMultiplayer Mode = "multiplayer"
)

// SessionState is a session at one moment.
type SessionState struct {
	Mode Mode
	// Changed is true if the call was seen to take effect, and not only accepted.
	Changed bool
	Players []string // names, oldest first
	// Device is that of the PlayOptions.
	Device string
	// Servers has those that are running, once the playtest has had more than one.
	Servers []ServerState
	// ServerID is the id of the running playtest. It is empty until its server has connected.
	ServerID string
	// Seconds is the game time of the latest playtest. A real-time target leaves it 0.
	Seconds float64
	// LastResult is the JSON that EndTest was given in the last playtest that rbxls started and that has ended, or nil.
	LastResult json.RawMessage
	// StartedByScript is true if a script that is not part of rbxls started the playtest.
	StartedByScript bool
	// NotSimulated names the API members that the latest playtest used to no effect.
	NotSimulated []string
	// Note says what the fields cannot, such as that Studio has not yet done as asked.
	Note string
}

// ServerState is one of a playtest's servers.
type ServerState struct {
	event.OnServer
	PlaceID  int64    `json:"placeId"`
	Reserved bool     `json:"reserved,omitempty"`
	Players  []string `json:"players,omitempty"`
}

// PlayOptions say how to start a playtest.
type PlayOptions struct {
	Place   *tree.Instance // a DataModel. A target that has its own place plays that.
	Mode    Mode
	Players int
	// Device is what every player plays on, such as "Phone". It needs Capabilities.Scenarios. Empty is a desktop.
	Device string
	// Args is the JSON of what StudioTestService:GetTestArgs returns. Empty is nil.
	Args json.RawMessage
	// Stubs, unless nil, is a job that installs them. A target that takes stubs runs it on the server
	// before the game's scripts. It emits only if it fails, and StubsError turns that text into an error.
	Stubs      *Job
	StubsError func(text string) error
	// RequireSync makes a target with its own place refuse to play scripts that differ from their files.
	// Without it, the state has a Note about them.
	RequireSync bool
	// Timeout is how long, in real time, scripts may run without yielding.
	Timeout time.Duration
	Engine
}

// CodeChunk is the name of the module that holds a Code's source.
const CodeChunk = "code"

// Code is a module's source and a request, for plugin/runtime/Live.luau.
type Code struct {
	Side   event.Side
	Player string // empty for the first
	// Server is a server's number. With 0 it is the player's, or else the oldest.
	Server int
	// Found, unless nil, is told the server before the code runs, on a target that can have several.
	Found           func(event.OnServer)
	Source, Request string
	Timeout         time.Duration // the one in Request
	// OnlyLooks is true for code that changes nothing.
	OnlyLooks bool
}

// View is a kind of picture.
type View string

// Studio has only a viewport, and the simulator only a map and screens.
const (
	Viewport View = "viewport"
	Map      View = "map"
	Screen   View = "screen"
)

// Shot is a picture to take.
type Shot struct {
	View View // empty for the target's usual one
	Look
	// Timeout is for each way of capturing a viewport. Zero is 5 seconds.
	Timeout time.Duration
}

// Picture is what a session shows.
type Picture struct {
	View  View
	Image *image.RGBA
	Side  event.Side // the DataModel that it shows
	event.OnServer
	Labels []Label // of a map or a screen
	Route  string  // the service that captured a viewport
	Note   string  // why the picture may not be what was expected
}

// Stats is how a game performs.
type Stats struct {
	event.OnServer
	// Figures are by name: in Studio the members of the Stats service, and in the
	// simulator InstanceCount, Frames and Seconds.
	Figures map[string]float64
	// Scripts has the real time that each script has taken, longest first. It needs Engine.Profile.
	Scripts []ScriptTime
}

// ScriptTime is the time spent in the threads that one script started, on all sides.
type ScriptTime struct {
	Script  string // its full name
	File    string // a target leaves it empty
	Time    time.Duration
	Resumes int
}
