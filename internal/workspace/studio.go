package workspace

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/cloudtarget"
	"github.com/rbxls/rbxls/internal/target/simtarget"
	"github.com/rbxls/rbxls/internal/target/studiotarget"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/live"
)

const studioName = "studio"

// studioPatience is how long a run waits for any Studio to connect.
const studioPatience = 5 * time.Second

func (s Settings) bridge() studio.Options { return studio.Options{Home: s.Home, Port: s.Port} }

// Bridge fills in the port of rbxls.toml, unless the options name one.
func (w *Workspace) Bridge(options studio.Options) studio.Options {
	defaults, _ := config.Load(w.dir) // whatever reads the other settings says what is wrong with them
	options.Port = cmp.Or(options.Port, defaults.Port)
	return options
}

// Permit returns nil unless the user's lock forbids the playtest that is asked for.
func (s Settings) Permit() error {
	if !s.Agent {
		return nil
	}
	return playtest.Permit(s.bridge())
}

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
	return studiotarget.Target{Bridge: w.Bridge(settings.bridge()), Choose: choose, Sync: w.catchUp, Permit: settings.Permit}, nil
}

// confirmTarget keeps a project's own files from sending its code out of the simulator.
func (w *Workspace) confirmTarget(name string, settings Settings, defaults config.Config) error {
	if name == studioName {
		return w.trustFor(settings).Require(trust.Target, name, "run its code in Studio, as its rbxls.toml says")
	}
	action := fmt.Sprintf("save over place %d on Open Cloud and run its code there, as its rbxls.toml says", defaults.TestPlaceID)
	return w.trustFor(settings).Require(trust.Target, fmt.Sprintf("%s:%d", name, defaults.TestPlaceID), action)
}

// checkGame keeps specs away from a published game's data stores, which are the live ones.
func (w *Workspace) checkGame(info studio.Info, settings Settings, places places) error {
	game := places.gameOf(info)
	if settings.KnownCode || game == 0 {
		return nil
	}
	action := fmt.Sprintf("run its specs in %s, where they can change the real data stores of the published game %d", DescribePlace(info.PlaceName, info.PlaceID), game)
	return w.trustFor(settings).Require(trust.LiveGame, strconv.FormatInt(game, 10), action)
}

// Window returns the one that a run in Studio would use.
func (w *Workspace) Window(ctx context.Context, bridge *studio.Bridge, settings Settings) (*studio.Session, error) {
	return w.window(ctx, bridge, settings, w.places())
}

func (w *Workspace) window(ctx context.Context, bridge *studio.Bridge, settings Settings, places places) (*studio.Session, error) {
	if settings.StudioID != "" {
		ctx, cancel := context.WithTimeout(ctx, studioPatience)
		defer cancel()
		session, err := bridge.Wait(ctx, func(info studio.Info) bool { return info.ID == settings.StudioID })
		if err != nil {
			return nil, err
		}
		return session, places.refusal(session.Info())
	}
	connected := func() (*studio.Session, error) { return places.choose(ctx, bridge) }
	if settings.Launcher == nil {
		return connected()
	}
	return settings.Launcher.Window(ctx, bridge, connected, func() (*tree.Instance, error) {
		settings.On = defaultTarget // whose place is laid over the saved one
		s, err := w.snapshot(settings)
		if err != nil {
			return nil, err
		}
		return s.options.Place, nil
	})
}

// catchUp brings Studio up to date with the disk, if any process is syncing the project.
func (w *Workspace) catchUp(ctx context.Context, bridge *studio.Bridge) error {
	_, err := live.CatchUp(ctx, bridge, w.projectFile)
	return err
}
