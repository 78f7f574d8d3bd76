// Package run runs a project's tests, or a piece of code, on a target.
//
// Preparing the place is a pure function of the tree, and all that happens in
// the game is Luau from package plugin, so the same launch suits every target.
// What comes back is Roblox's own text, which leaves here as located events.
package run

import (
	"time"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/sync/project"
)

// DefaultTimeout is how long, in real time, one test may take.
const DefaultTimeout = 5 * time.Second

// DefaultScenarioTimeout is longer, since a scenario may play a whole game for virtual hours.
const DefaultScenarioTimeout = 30 * time.Second

// grace is how long, in game time, a run waits for threads that a script has left behind.
const grace = 30 * time.Second

// settle is how long, in game time, what the last test left on its way gets to arrive.
const settle = sim.GraceSeconds * time.Second

// Options is what every run needs. Files are relative to the project's folder, with "/".
type Options struct {
	Place *tree.Instance // a DataModel
	// ScenarioPlace, unless nil, returns the place that scenarios play, or nil for Place.
	ScenarioPlace func() (*tree.Instance, error)
	// Absent lists the instances whose files are missing.
	Absent   []project.Absent
	Warnings []*diag.Diagnostic
	// PlaceWarnings, unless nil, returns those of the other places that have been loaded so far.
	PlaceWarnings func() []*diag.Diagnostic
	// Dependencies are folders that hold others' code, beside those that locate knows.
	Dependencies []string
	// Compiled maps the place's Luau to the source that it was compiled from. It may be nil.
	Compiled *compiled.Map

	Target                   target.Target
	Engine                   target.Engine
	Timeout, ScenarioTimeout time.Duration
	Stubs                    *Script // nil for none
	Baselines                Baselines
	// Helpers, unless nil, returns the files that scenarios may require: all the Luau in their folder.
	Helpers func() ([]Script, error)
	// FailOnWarnings makes a warning from the game count as an error.
	FailOnWarnings bool
	// Jobs is how many worlds may run at once. With 0, specs share one world.
	Jobs      int
	Timelines Timelines
}

// Timelines says what to play again with a recorder. The zero value records nothing.
type Timelines struct {
	OfFailures, OfAll bool
	// Source reads one of the project's files.
	Source func(file string) (string, error)
}

// Script is a file of Luau, which the place may or may not hold.
type Script struct {
	File   string
	Source string
}
