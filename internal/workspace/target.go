package workspace

import (
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/cloudtarget"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/internal/target/studiotarget"
	"github.com/rbxls/rbxls/internal/trust"
)

// This is the only file that chooses a target by its name. All other code reads the target's Capabilities.

const (
	defaultTarget = "sim"
	studioName    = "studio"
	cloudName     = "cloud"
)

// drivers are the targets by name. They are not set up to run anything.
var drivers = map[string]target.Target{defaultTarget: simtarget.Target{}, studioName: studiotarget.Target{}, cloudName: &cloudtarget.Target{}}

// Capabilities returns those of the target that a value of --on selects. It connects to nothing.
func (w *Workspace) Capabilities(on string) target.Capabilities {
	if driver := drivers[w.Target(on)]; driver != nil {
		return driver.Capabilities()
	}
	return target.Capabilities{}
}

// target returns the one that a value of --on selects.
func (w *Workspace) target(name string, settings Settings, places places) (target.Target, error) {
	if name == defaultTarget {
		return simtarget.Target{}, nil
	} else if drivers[name] == nil {
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("there is no target named %q", name), Fix: "Use --on sim."}
	}
	if settings.On == "" && settings.ConfirmTarget {
		if err := settings.Ask.require(func() error { return w.confirmTarget(name, settings, places.defaults) }); err != nil {
			return nil, err
		}
	}
	if name == cloudName {
		return cloudTarget(places, settings)
	}
	choose := func(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
		session, err := w.window(ctx, bridge, settings, places)
		if err != nil {
			return nil, err
		}
		info := session.Info()
		if settings.OnPlace != nil {
			settings.OnPlace(info.PlaceName, info.PlaceID, info.GameID)
		}
		return session, settings.Ask.require(func() error { return w.checkGame(info, settings, places) })
	}
	return studiotarget.Target{Bridge: w.Bridge(settings.bridge()), Choose: choose, Sync: w.catchUp, Unsynced: w.unsyncedFiles(settings), Permit: settings.Permit}, nil
}

// confirmTarget keeps a project's own files from sending its code out of the simulator.
func (w *Workspace) confirmTarget(name string, settings Settings, defaults config.Config) error {
	if name == studioName {
		return w.trustFor(settings).Require(trust.Target, name, "run its code in Studio, as its rbxls.toml says")
	}
	action := fmt.Sprintf("save over place %d on Open Cloud and run its code there, as its rbxls.toml says", defaults.TestPlaceID)
	return w.trustFor(settings).Require(trust.Target, fmt.Sprintf("%s:%d", name, defaults.TestPlaceID), action)
}
