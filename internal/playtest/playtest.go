// Package playtest owns every live game, on any target.
//
// Play runs one playtest from its start to its end. A Manager keeps playtests going for
// as long as a front end lives. Both drive a target.Session, and both let a run.GameLog
// decide what the console means.
//
// A Manager's methods take a studio id. An empty id means the running playtest, else the
// project's Studio window, else the simulator. A playtest has an id of its own, which works
// in place of its window's until the playtest ends. Each reply says where it came from.
//
// Studio runs on real time. In the simulator, time passes only during calls: as
// much as a call needs, and one second for State and Console.
package playtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/testing/run"
)

// SimID is the simulator's studio id.
const SimID = simtarget.SessionID

// Start is a playtest to begin.
type Start struct {
	// Mode is ModePlay if empty. With several players, ModePlay becomes ModeMultiplayer.
	Mode target.Mode
	// Players is 1 if zero, or 2 in ModeMultiplayer.
	Players int
	// Device is what every player plays on, such as "Phone". Empty is a desktop.
	Device string
	// Args is JSON, which the server reads with StudioTestService:GetTestArgs().
	Args json.RawMessage

	// requireSync is set for a playtest whose verdict is about the files.
	requireSync bool
}

// resolve fills in the defaults, and checks that the target can run the playtest.
func (s Start) resolve(can target.Capabilities) (Start, error) {
	switch mode := cmp.Or(s.Mode, target.ModePlay); {
	case s.Args != nil && !json.Valid(s.Args):
		return s, &diag.Diagnostic{Message: "the test's args are not JSON"}
	case mode == target.ModeRun && s.Players > 0:
		return s, &diag.Diagnostic{Message: "the run mode has no players", Fix: "Leave out --players, or use --mode play."}
	case mode == target.ModeRun && s.Device != "":
		return s, &diag.Diagnostic{Message: "the run mode has no players, and so no device", Fix: "Leave out the device, or use the play mode."}
	case s.Device != "" && !can.Scenarios:
		return s, &diag.Diagnostic{Message: "only the simulator can choose a device", Fix: "Play in the simulator, or leave out the device and turn on Studio's own device emulator."}
	case mode == target.ModeRun:
	case mode == target.ModePlay && s.Players <= 1:
		s.Mode = target.ModePlay
		s.Players = cmp.Or(s.Players, 1)
	case mode == target.ModePlay || mode == target.ModeMultiplayer:
		s.Mode = target.ModeMultiplayer
		s.Players = cmp.Or(s.Players, 2)
	default:
		return s, &diag.Diagnostic{Message: fmt.Sprintf("there is no mode named %q", s.Mode), Fix: "Use play, run or multiplayer."}
	}
	return s, checkPlayers(s.Players, can)
}

// checkPlayers is the one limit on players.
func checkPlayers(count int, can target.Capabilities) error {
	if count < 0 || count > can.MaxPlayers {
		return &diag.Diagnostic{Message: fmt.Sprintf("a playtest cannot have %d players on this target", count), Fix: fmt.Sprintf("Ask for at most %d.", can.MaxPlayers)}
	}
	return nil
}

// on starts the playtest in a session, on the files that the log has.
func (s Start) on(ctx context.Context, session target.Session, log *run.GameLog) (target.SessionState, error) {
	options := log.PlayOptions()
	options.Mode = s.Mode
	options.Players = s.Players
	options.Device = s.Device
	options.Args = s.Args
	options.RequireSync = s.requireSync
	return session.Start(ctx, options)
}

// State is a session at one moment.
type State struct {
	target.Source
	target.SessionState
	// Cursor is where the console stood when the latest playtest began.
	Cursor int64
	// LogFile holds that playtest's console. It is relative to the project's folder, or empty.
	LogFile string
}
