// Package catalog puts together what every Roblox class does in the simulator.
//
// The classes are defined in the packages below. Each may import only those on
// the lines under its own (and engine, network, space and layout), and
// the rules in .golangci.yml check that.
//
//	characters         avatars, Humanoid, the default controls, tools, seats, prompts
//	input, streaming   the keyboard, mouse, touch screen and gamepad; which parts a client has
//	gui                GUI objects and the camera
//	parts, web         the 3D world; stores, HTTP, purchases and chat
//	players, playback  joining, leaving and remotes; tweens, sounds and animations
//	core               Instance, DataModel, scripts and RunService
//	member             helpers for defining members
//
// A member that no package lists follows the engine's rule: a property that is
// only data works, and any other member is unsupported.
package catalog

import (
	"github.com/rbxls/rbxls/internal/sim/characters"
	"github.com/rbxls/rbxls/internal/sim/core"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/gui"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/playback"
	"github.com/rbxls/rbxls/internal/sim/players"
	"github.com/rbxls/rbxls/internal/sim/streaming"
	"github.com/rbxls/rbxls/internal/sim/web"
)

// New returns a catalog of every class that is modelled. A host may add to it.
func New() *engine.Catalog {
	c := &engine.Catalog{}
	// Where two packages have a hook for the same thing, such as a player leaving, the hooks run in this order.
	input.Define(c)
	characters.Define(c)
	streaming.Define(c)
	gui.Define(c)
	parts.Define(c)
	web.Define(c)
	players.Define(c)
	playback.Define(c)
	core.Define(c)
	c.OnSide(setUp)
	return c
}

// setUp prepares a new side. The order of the calls decides the order of the game's
// services, and of the frame tasks in each phase, and so the order of events.
func setUp(side *engine.Side) {
	web.SetUpChat(side)
	characters.SetUpControls(side)
	core.SetUpServices(side)
	gui.SetUpLayout(side)
	input.SetUpDevices(side, characters.HandleInput)
	core.SetUpLog(side)
	core.SetUpFrameEvents(side)
	parts.SetUpSimulation(side, characters.On(side))
	players.SetUpStarters(side)
	playback.SetUpTweens(side)
	parts.SetUpWorkspace(side)
	streaming.SetUp(side)
}
