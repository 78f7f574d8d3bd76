// Package timeline records what happens in a simulated game, and shows it as a page.
//
// A Recorder follows one world. It only looks, so the run goes as it would without it. It gives a
// Timeline, which is plain data: Page puts that in one HTML file, and Read gets it back.
package timeline

import (
	"github.com/rbxls/rbxls/testing/event"
)

// Timeline is what happened in one scenario or playtest. page/model.js has the same types.
type Timeline struct {
	Title string `json:"title"`
	// Status is empty while the game goes on.
	Status  event.Status `json:"status,omitempty"`
	Seconds float64      `json:"seconds"`
	// Failure is the ID of the record at which it failed, or 0.
	Failure int `json:"failure,omitempty"`
	// Notes say what the timeline lacks.
	Notes   []string `json:"notes,omitempty"`
	Lanes   []Lane   `json:"lanes"`
	Records []Record `json:"records"`
	// Origins are shared by records. The first is empty.
	Origins []Origin `json:"origins"`
	// Sources has the lines around each of the Origins, by file and number.
	Sources  map[string]map[int]string `json:"sources"`
	Pictures []Picture                 `json:"pictures"`
	// Shapes are the pieces of SVG of which Pictures are made.
	Shapes []string `json:"shapes"`
}

// LaneKind is whose records a lane has.
type LaneKind string

// The kinds of lane.
const (
	ScenarioLane LaneKind = "scenario"
	ServerLane   LaneKind = "server"
	ClientLane   LaneKind = "client"
	StoreLane    LaneKind = "store"
)

// Lane is the scenario, a server, one player's clients, or a data store.
type Lane struct {
	Kind LaneKind `json:"kind"`
	Name string   `json:"name"`
	// Stays are when a server ran, or a player was in a server.
	Stays []Stay `json:"stays,omitempty"`
}

// Stay is a stretch of time on one server.
type Stay struct {
	Server int      `json:"server"` // its lane
	Time   float64  `json:"time"`
	End    *float64 `json:"end,omitempty"` // nil if it lasted to the end
}

// Kind is what a record tells of.
type Kind string

// The kinds of record.
const (
	Step     Kind = "step"     // a statement of the scenario
	Remote   Kind = "remote"   // a call, its arrival or its answer
	Store    Kind = "store"    // a call of a data store
	Player   Kind = "player"   // a join, a leave or a purchase
	Teleport Kind = "teleport" // a request or its failure
	Server   Kind = "server"   // a start or an end
	Log      Kind = "log"
	Warning  Kind = "warning"
	Error    Kind = "error"
)

// Kinds lists every Kind.
var Kinds = []Kind{Step, Remote, Store, Player, Teleport, Server, Log, Warning, Error}

// Record is one thing that happened. Records are in the order in which they began.
type Record struct {
	// ID counts from 1, with no gaps.
	ID   int     `json:"id"`
	Time float64 `json:"time"`
	// End is set for a step and a store call that has ended.
	End  *float64 `json:"end,omitempty"`
	Lane int      `json:"lane"`
	// On is the lane of the server on which a store's or a player's record happened, or 0.
	On   int    `json:"on,omitempty"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Result says what a store call did, and Replaced is the value that a write replaced.
	Result   string `json:"result,omitempty"`
	Replaced string `json:"replaced,omitempty"`
	Failed   bool   `json:"failed,omitempty"`
	// Arrives is set for a remote's arrival or answer, whose Cause was sent on another lane.
	Arrives bool `json:"arrives,omitempty"`
	// Depth is how many of the scenario's own calls a step is inside.
	Depth int `json:"depth,omitempty"`
	// Cause is the ID of the record that led to this one, or 0.
	Cause int `json:"cause,omitempty"`
	// Missed is the ID of a write that was on its way during this read, and that the read did not see.
	Missed int `json:"missed,omitempty"`
	Origin int `json:"origin,omitempty"`
}

// Origin is the code that made a record. File and Line are the innermost frame in the user's own files.
type Origin struct {
	File  string        `json:"file,omitempty"`
	Line  int           `json:"line,omitempty"`
	Stack []event.Frame `json:"stack,omitempty"`
}

// Picture is a server's map or a player's screen, as it was from some time on.
type Picture struct {
	Lane int     `json:"lane"`
	Time float64 `json:"time"`
	// Runs are pairs of an index in Shapes, and a count. An empty screen has none.
	Runs []int `json:"runs,omitempty"`
}

// Record returns the one with an ID, or nil if it was not kept.
func (t *Timeline) Record(id int) *Record {
	if len(t.Records) == 0 || id < t.Records[0].ID || id > t.Records[len(t.Records)-1].ID {
		return nil
	}
	return &t.Records[id-t.Records[0].ID]
}
