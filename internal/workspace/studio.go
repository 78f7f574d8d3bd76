package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/live"
)

// connectTimeout is how long a run waits for any Studio to connect.
const connectTimeout = 5 * time.Second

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
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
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
		settings.On = defaultTarget // so that the project is put into the saved place
		s, err := w.snapshot(settings)
		if err != nil {
			return nil, err
		}
		return s.options.Place, nil
	})
}

// unsyncedFiles returns the function for studiotarget.Target.Unsynced, which may be nil.
func (w *Workspace) unsyncedFiles(settings Settings) func(context.Context, *studio.Bridge, *studio.Session) ([]string, error) {
	if settings.AllowUnsynced {
		return nil
	}
	return func(ctx context.Context, bridge *studio.Bridge, window *studio.Session) (files []string, err error) {
		scripts, err := w.unsyncedIn(ctx, bridge, window)
		for _, script := range scripts {
			files = append(files, script.File)
		}
		slices.Sort(files)
		return slices.Compact(files), err
	}
}

// catchUp brings Studio up to date with the disk, if any process is syncing the project.
func (w *Workspace) catchUp(ctx context.Context, bridge *studio.Bridge) error {
	_, err := live.CatchUp(ctx, bridge, w.projectFile)
	return err
}
