package target

import (
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// Scenario is a file that returns function(world), or a table of them.
type Scenario struct {
	Place         *tree.Instance // a DataModel
	Source, Chunk string
	Test          string // the key of the function to play, in a table
	// Helpers has a ModuleScript for each file that the scenario may require, by the file's path, which is also its name.
	Helpers map[string]*tree.Instance
	Stubs   []string // the path of a ModuleScript, or nil
	Timeout time.Duration
	Engine
}

// ScenarioCallbacks receive a scenario's lines in order.
type ScenarioCallbacks struct {
	// Console gets the game's output, Say that of world.Log, and Note each loss on a remote or in a store.
	Console, Say, Note func(Log)
	// Match compares with a baseline. A mismatch is no error. An error is raised in the scenario.
	Match func(Comparison) error
	// List, unless nil, gets each entry of the table that the file returns, and nothing is played.
	// The line is that of the entry's function, or 0 if that is not in the file.
	List func(name string, line int)
}

// Comparison is a picture or a snapshot to compare with the baseline of that name.
type Comparison struct {
	Name      string
	Picture   *Drawing // nil for a snapshot
	Tolerance int      // how many pixels may differ
	Snapshot  []string
	Call      Log // the time and the stack of the scenario's call
}

// Outcome is how a scenario ended. Errors in game code are in its console.
type Outcome struct {
	// Checked is set when the scenario called world:Check. Its Failure then judges the game, and the console does not.
	Checked bool
	// Failure is the scenario's own error, or what stopped it. It is nil if the scenario returned.
	Failure *Log
	// State is the game as it was left, if there is a Failure.
	State        State
	TimedOut     bool
	NotSimulated []string
	Expected     []Expectation
	// Waits has a line for each WaitForChild that had not ended.
	Waits []Log
	// Booted is true if the scenario called Boot, and ScriptRan if any of the game's scripts started.
	Booted, ScriptRan bool
	Seconds           float64 // of game time, until the scenario returned
}

// Expectation is a call of ExpectError, ExpectWarning or ExpectNote.
type Expectation struct {
	Of   string // "error", "warning" or "note"
	Text string
	Call Log // the stack of the scenario's call
}
