package simtarget

import (
	"context"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/worldapi"
	"github.com/rbxls/rbxls/internal/target"
)

// attachment is the state of a playtest's world.
type attachment struct{ world *worldapi.Attached }

// evalInWorld runs scenario code in a playtest.
func evalInWorld(ctx context.Context, game *sim.Playtest, code sim.Code) (string, error) {
	w := game.Experience.World
	held := engine.WorldState[attachment](w)
	if held.world == nil {
		attached, err := worldapi.Attach(ctx, game, code.Runtime, w.Options.Log)
		if err != nil {
			return "", err
		}
		held.world = attached
	}
	return held.world.Eval(ctx, code)
}

// reportActivity has a world that is opened with these options tell an observer of its remotes and data stores.
func reportActivity(options *engine.Options, report func(target.Activity)) {
	if report == nil {
		return
	}
	opened := options.Opened
	options.Opened = func(w *engine.World) {
		opened(w)
		w.AddRecorder(func(r engine.Record) {
			switch event := r.Event.(type) {
			case engine.RemoteSent:
				report(target.Activity{Remote: event.Remote.FullName(), Player: r.Side.Player})
			case engine.StoreCall:
				report(target.Activity{Method: event.Method, Store: event.Store, Key: event.Key})
			}
		})
	}
}
