// Package sim is a headless Roblox. It is given a tree of instances, and knows
// nothing of files, sockets or editors.
//
// Package engine has what all classes share, service what each class does, and
// datatype the value types. This package runs a job in them.
package sim

import (
	"context"
	"errors"
	"sync"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/catalog"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/players"
)

var sharedCatalog = sync.OnceValue(catalog.New)

// NewWorld returns a world of every modelled class, with no sides.
func NewWorld(options engine.Options) *engine.World { return engine.New(sharedCatalog(), options) }

// OpenSide adds a side on which the place's scripts do not start, though those that code adds
// or enables do. A client is Player1's, and has a server on which no script starts at all.
func OpenSide(w *engine.World, role engine.Role, place *tree.Instance) *engine.Side {
	if role == engine.Edit {
		side := w.NewSide(role, place)
		side.Live = true
		return side
	}
	g := NewGame(w, place)
	if role == engine.Server {
		return g.Server
	}
	g.Server.Live = false
	client := players.Join(g.Network, place, Identity{Name: "Player1", UserID: players.FirstUserID}, false)
	players.FillPlayer(client.Player)
	client.CatchUp()
	client.Side.Live = true
	return client.Side
}

// Job is a module to run on one side of a new world.
type Job struct {
	Place *tree.Instance // a DataModel
	Role  engine.Role
	// Main is the path of a ModuleScript, whose result is called with the host table.
	Main []string
	// Emit receives what the job gives to host.emit.
	Emit func(text string)
	// Snapshot, unless nil, is what host.snapshot calls.
	Snapshot func(*engine.World)
	engine.Options
}

var errUnfinished = errors.New("the job stopped before it had finished")

// Run returns once the job has called host.finish, or ctx is done. It gives the
// names of the inert members that were used.
func Run(ctx context.Context, job Job) (notSimulated []string, err error) {
	w := NewWorld(job.Options)
	defer context.AfterFunc(ctx, func() { w.VM.Interrupt(vm.Cancelled, "cancelled") })()
	h := newHost(w, job.Emit)
	h.snapshot = job.Snapshot
	defer h.deadline.Clear()

	side := OpenSide(w, job.Role, job.Place)
	err = h.start(side, side.Game, job.Main)
	for !h.finished && err == nil {
		err = ctx.Err()
		if err == nil && !h.advance() {
			err = errUnfinished
		}
	}
	return w.NotSimulated(), err
}
