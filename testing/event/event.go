// Package event is the stream that every run produces, and that every report
// and editor view reads. Its JSON form is a contract with users' scripts:
// fields may be added, but never renamed or removed.
//
// Files are relative to the project file's folder, with "/". Lines count from 1.
package event

import (
	"fmt"
	"strings"
	"time"
)

// Event is a SuiteStart, Listed, Case, Log, Attachment or SuiteEnd, held by value.
type Event interface {
	// Kind is the value of the "event" field in JSON.
	Kind() string
}

// Sink receives a run's events in order, one call at a time.
type Sink func(Event)

// Status is how a case or a run ended.
type Status string

// A case ends in any of these but Crash; a run in Pass, Fail, Crash or Timeout.
const (
	Pass        Status = "pass"
	Fail        Status = "fail"
	Skip        Status = "skip"
	Timeout     Status = "timeout"
	Unsupported Status = "unsupported"
	Crash       Status = "crash"
)

// Level is the kind of a console line.
type Level string

// The levels match Roblox's MessageType.
const (
	LevelPrint Level = "print"
	LevelInfo  Level = "info"
	LevelWarn  Level = "warn"
	LevelError Level = "error"
)

// Side is the DataModel in which code ran.
type Side string

// The sides.
const (
	Edit   Side = "edit"
	Server Side = "server"
	Client Side = "client"
)

// SuiteStart opens a run.
type SuiteStart struct {
	Run    string `json:"run"`
	Target string `json:"target"`
	Seed   int64  `json:"seed"`
	Tests  int    `json:"tests,omitempty"` // 0 when unknown
	// Signals tells when event handlers run in the simulator: "immediate", "deferred" or "ancestry".
	Signals string `json:"signals,omitempty"`
	Place   *Place `json:"place,omitempty"`
}

// Place is the place in Studio or on Open Cloud in which a run's code runs.
type Place struct {
	Name    string `json:"name"`
	PlaceID int64  `json:"placeId"` // 0 when it is not published
	GameID  int64  `json:"gameId"`
}

// Listed is a test that a listing found, and did not run.
type Listed struct {
	Run  string   `json:"run"`
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Path []string `json:"path,omitempty"`
	File string   `json:"file"`
	Line int      `json:"line"`
}

// Case is the result of one test.
type Case struct {
	Run  string `json:"run"`
	ID   string `json:"id"`
	Name string `json:"name"` // Path, joined by spaces
	// Path holds the describe phrases, outermost first, and then the test's own.
	Path       []string `json:"path,omitempty"`
	File       string   `json:"file"`
	Line       int      `json:"line"`
	Status     Status   `json:"status"`
	DurationMS float64  `json:"duration_ms"`
	Error      *Error   `json:"error,omitempty"` // nil when it passed or was skipped
	// Reason says why a test was skipped.
	Reason string `json:"reason,omitempty"`
	// VirtualSeconds is how much of the game's time a scenario took.
	VirtualSeconds float64 `json:"virtual_seconds,omitempty"`
}

// Error is why a case did not pass. File and Line are the innermost frame in
// the user's own files.
type Error struct {
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Alternatives are other files that File could as well be, because their
	// scripts share its full name. The simulator knows which one ran.
	Alternatives []string `json:"alternatives,omitempty"`
	Stack        []Frame  `json:"stack"` // innermost first
	// Expected and Actual are the values of a failed comparison, pretty-printed
	// with one table entry a line.
	Expected string `json:"expected,omitempty"`
	Actual   string `json:"actual,omitempty"`
	// Side and Player say whose game code made a scenario fail.
	Side   Side   `json:"side,omitempty"`
	Player string `json:"player,omitempty"`
	OnServer
}

// OnServer says which server something happened on, or whose client. It is empty while the game has had only one.
type OnServer struct {
	Server int    `json:"server,omitempty"` // from 1, in the order in which they started
	Place  string `json:"place,omitempty"`  // its name in rbxls.toml, or "main"
}

// SideName names where code ran: "server", "client:Mina", or with several servers "server 2 Match" and "client:Mina, server 2 Match".
func (o OnServer) SideName(side Side, player string) string {
	name := string(side)
	if player != "" {
		name += ":" + player
	}
	switch {
	case o.Server == 0:
		return name
	case side == Server:
		return o.ServerName()
	}
	return name + ", " + o.ServerName()
}

// ServerName is such as "server 2 Match", or "" while the game has had only one server.
func (o OnServer) ServerName() string {
	if o.Server == 0 {
		return ""
	}
	return fmt.Sprintf("server %d %s", o.Server, o.Place)
}

// Frame is one call on a stack.
type Frame struct {
	File         string   `json:"file"` // empty when the code has no file
	Line         int      `json:"line"`
	Function     string   `json:"function"`
	Script       string   `json:"script,omitempty"`       // Roblox's name for code that has no file
	Alternatives []string `json:"alternatives,omitempty"` // as in Error
	Dependency   bool     `json:"dependency,omitempty"`   // in a package, not in the user's own code
	// Locals has a short text for each local and upvalue, where the simulator raised an error.
	Locals map[string]string `json:"locals,omitempty"`
	// Uses names the locals that the line uses, in its order.
	Uses []string `json:"uses,omitempty"`
}

// Log is one line of the console.
type Log struct {
	Run    string `json:"run"`
	Level  Level  `json:"level"`
	Side   Side   `json:"side"`
	Player string `json:"player,omitempty"`
	OnServer
	Time    float64 `json:"time"` // seconds into the run
	Message string  `json:"message"`
	File    string  `json:"file,omitempty"`
	Line    int     `json:"line,omitempty"`
	Stack   []Frame `json:"stack,omitempty"`
	// Count is how many times an error or warning of a playtest came, if more than once.
	Count int `json:"count,omitempty"`
	// Case is the ID of the test that was running, whose Case event comes later.
	Case string `json:"case,omitempty"`
	// CaseName is that test's name, if it is a scenario.
	CaseName string `json:"-"`
	// From is empty for the game's own console.
	From From `json:"from,omitempty"`
}

// From is what wrote a line of the log.
type From string

// The writers of the log, beside the game.
const (
	FromScenario From = "scenario" // world.Log
	FromNote     From = "note"     // a loss on a remote
	FromRbxls    From = "rbxls"    // a warning about the project or the run
)

// SuiteEnd comes last and exactly once, whatever happens.
type SuiteEnd struct {
	Run         string   `json:"run"`
	Status      Status   `json:"status"`
	Passed      int      `json:"passed"`
	Failed      int      `json:"failed"` // timeouts included
	Skipped     int      `json:"skipped"`
	Unsupported int      `json:"unsupported"`
	DurationMS  float64  `json:"duration_ms"`
	Artifacts   []string `json:"artifacts"` // files that the run wrote
	// Timelines are those of the Artifacts that are timelines.
	Timelines []Timeline `json:"timelines,omitempty"`
	// Reason says why the run ended as it did, when its cases do not.
	Reason string `json:"reason,omitempty"`
	// GameSeconds is how much of the game's time a playtest lasted.
	GameSeconds float64 `json:"game_seconds,omitempty"`
	// NotSimulated names the API members that were used but had no effect.
	NotSimulated []string `json:"not_simulated,omitempty"`
	// Place is as in SuiteStart, which may have gone before the place was chosen.
	Place *Place `json:"place,omitempty"`
	// Coverage and Profile are set if the run measured them.
	Coverage *Coverage `json:"coverage,omitempty"`
	Profile  *Profile  `json:"profile,omitempty"`

	// Problems counts what went wrong outside any case, and HasFocus is set when a focus skipped tests.
	// With either, no part of the run can be rerun by itself.
	Problems int  `json:"-"`
	HasFocus bool `json:"-"`
}

// Count adds a case that ended with this status to the totals.
func (e *SuiteEnd) Count(status Status) {
	switch status {
	case Pass:
		e.Passed++
	case Skip:
		e.Skipped++
	case Unsupported:
		e.Unsupported++
	default:
		e.Failed++
	}
}

// Milliseconds converts a duration for a DurationMS field, to the microsecond.
func Milliseconds(d time.Duration) float64 {
	return float64(d.Microseconds()) / 1000
}

// ShortSideName is SideName with only the player's name for a client.
func (l Log) ShortSideName() string {
	return strings.TrimPrefix(l.SideName(l.Side, l.Player), string(Client)+":")
}

// Repeats reports whether the line is an error with this message and place.
func (l Log) Repeats(message, file string, line int) bool {
	return l.Level == LevelError && l.Message == message && l.File == file && l.Line == line
}
