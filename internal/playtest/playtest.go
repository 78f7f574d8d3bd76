// Package playtest keeps playtests going for as long as a front end lives, in
// Studio or in the simulator, behind one API: a Desk, from Workspace.Playtests.
//
// Its methods take a studio id. An empty one means the running playtest, else
// the project's Studio window, else the simulator. A playtest's server has an id
// of its own, which stands for its window until the playtest ends. Each reply names where it came from.
//
// Studio runs on real time. In the simulator time passes only during calls: as
// much as a call needs, and one second for State and Console.
package playtest

import (
	"encoding/json"
	"time"

	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/event"
)

// SimID is the simulator's studio id.
const SimID = "sim"

// Mode is what a studio is doing.
type Mode = control.Mode

// The modes. Play has one player, and Run none.
const (
	Edit        = control.Edit
	Play        = control.Play
	Run         = control.Run
	Multiplayer = control.Multiplayer
)

// MaxPlayers is the most clients that Studio starts for a test.
const MaxPlayers = control.MaxPlayers

// The errors that a caller may want to word for itself. Every error gives its cause and its fix.
var (
	ErrNoPlaytest error = control.ErrNoPlaytest
	ErrRunning    error = control.ErrRunning
)

// Source names where a reply came from.
type Source struct {
	Target string // "sim" or "studio"
	ID     string // SimID, or the id of the window
	// PlaceName and PlaceID are those of the window's place.
	PlaceName string
	PlaceID   int64
}

// Studio is a place in which playtests can run.
type Studio struct {
	State
	GameID   int64
	Headless bool
	Outdated bool // its plugin is not the one that this rbxls installs
	// Problem is why State could not be read, if it could not.
	Problem error
}

// Start is a playtest to begin.
type Start struct {
	Mode    Mode // empty is Play
	Players int  // for Multiplayer; 0 is 2
	// Args is JSON, which the server reads with StudioTestService:GetTestArgs(). Nil is an empty table.
	Args json.RawMessage
}

// State is a studio at one moment.
type State struct {
	Source
	Mode Mode
	// Changed tells that the call was seen to take effect, which is more than that it was accepted.
	Changed bool
	Players []string // names, oldest first
	// ServerID is the studio id of the playtest's server. It is empty until that has connected.
	ServerID string
	// Seconds is how much of the game's time the playtest has lasted.
	Seconds float64
	// LastResult is JSON: what EndTest was given in the last playtest that rbxls started and that has ended, or nil.
	LastResult json.RawMessage
	// Cursor is where the console stood when the latest playtest began.
	Cursor int64
	// LogFile holds that playtest's console. It is relative to the project's folder, or empty.
	LogFile string
	// Note says what the fields cannot: that Studio has not yet done as asked, or that the lock stopped a playtest.
	Note string
	// NotSimulated names the API members that the playtest has used to no effect.
	NotSimulated []string
}

// CodeFile stands for the file of an Eval's code, in errors and output.
const CodeFile = simtarget.CodeChunk

// Eval is code to run.
type Eval struct {
	// Code is Luau, in which `player` is the player and a bare expression counts as returned.
	Code string
	// Side is where it runs. Empty is edit, or the server when the studio id is a server's.
	// On the server and on clients it shares the game's modules, and their state.
	// In edit each run loads modules afresh, and in the simulator gets a new copy of the place.
	Side event.Side
	// Player names the client, or on the server the value of `player`. Empty is the first.
	Player string
	// Timeout is in the game's time. Zero is 30 seconds.
	Timeout time.Duration

	// Module, if set, is a module of plugin/runtime, such as "Bot" or "Bot.Move", to run in the
	// stead of Code. It returns function(args, player, code), where code is Code as a function
	// that it may call any number of times. It keeps its state for as long as its side lasts.
	Module string
	// Args reaches that function through JSON, and else reaches Code as `...`.
	Args any
}

// Result is how code ended.
type Result struct {
	Source
	// Values are what it returned, each as JSON. docs/studio.md gives the form of Roblox's types.
	Values []json.RawMessage
	// Output is what the code itself printed. The console has that, and what the modules that it called printed.
	Output []event.Log
	// Error is the code's syntax error, its uncaught error or its timeout.
	Error    *event.Error
	TimedOut bool
	// Truncated tells that the values or the output were cut to size.
	Truncated bool
	Elapsed   time.Duration // of the game's time
}

// Stats is how a playtest performs.
type Stats struct {
	Source
	// Figures are by name: in Studio the members of the Stats service, and in the
	// simulator InstanceCount, Frames and Seconds.
	Figures map[string]float64
	// Scripts is, in the simulator, the real time that each script has taken on all sides, longest first.
	Scripts []ScriptTime
}

// ScriptTime is the time spent in the threads that one script started.
type ScriptTime struct {
	Script  string // its full name
	File    string // empty when it has none
	Time    time.Duration
	Resumes int
}
