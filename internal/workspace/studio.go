package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/project"
)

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

// target returns the one that a value of --on selects.
func (w *Workspace) target(name string, settings Settings, defaults config.Config, places places) (target.Target, error) {
	if name == cloudName {
		return cloudTarget(defaults, places.Settings)
	}
	if name != "studio" {
		return target.Named(name)
	}
	choose := func(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
		return w.window(ctx, bridge, settings, places)
	}
	return target.Studio{Bridge: w.Bridge(settings.bridge()), Choose: choose, CatchUp: w.catchUp, Permit: settings.Permit}, nil
}

// Window returns the one that a run in Studio would use.
func (w *Workspace) Window(ctx context.Context, bridge *studio.Bridge, settings Settings) (*studio.Session, error) {
	return w.window(ctx, bridge, settings, w.places())
}

func (w *Workspace) window(ctx context.Context, bridge *studio.Bridge, settings Settings, places places) (*studio.Session, error) {
	if settings.StudioID != "" {
		ctx, cancel := context.WithTimeout(ctx, studioPatience)
		defer cancel()
		return bridge.Wait(ctx, func(info studio.Info) bool { return info.ID == settings.StudioID })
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

// places says which of the places in Studio may be the project's.
type places struct {
	projectFile string
	project.Settings
	own int64 // the project's own place's id, or 0
}

// places accepts any while the project is broken.
func (w *Workspace) places() places {
	p := places{projectFile: w.projectFile}
	if loaded, err := project.Load(w.projectFile, project.Options{TolerateAbsentPaths: true}); err == nil {
		p.Settings = loaded.Settings
	}
	defaults, _ := config.Load(w.dir)
	p.own = cmp.Or(defaults.PlaceID, p.PlaceID)
	return p
}

func (p places) accepts(info studio.Info) bool {
	listed := p.ServePlaceIDs == nil || slices.Contains(p.ServePlaceIDs, info.PlaceID)
	return listed && !slices.Contains(p.BlockedPlaceIDs, info.PlaceID)
}

// choose never guesses between windows, since code that runs in one may change it.
func (p places) choose(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
	allowed := func(info studio.Info) bool { return info.Role == studio.Edit && p.accepts(info) }
	waiting, cancel := context.WithTimeout(ctx, studioPatience)
	defer cancel()
	first, err := bridge.Wait(waiting, allowed)
	if err != nil {
		return nil, err
	}
	if err := bridge.Settle(ctx); err != nil {
		return nil, err
	}

	var windows, projects []*studio.Session
	var names []string
	for _, session := range bridge.Sessions() {
		if info := session.Info(); allowed(info) {
			windows, names = append(windows, session), append(names, fmt.Sprintf("%q", info.PlaceName))
			if p.own != 0 && info.PlaceID == p.own {
				projects = append(projects, session)
			}
		}
	}
	switch {
	case len(projects) == 1:
		return projects[0], nil
	case len(windows) == 1:
		return windows[0], nil
	case len(windows) == 0:
		return first, nil // it has just left, which its first call will say
	}
	if live.IsPaired(p.projectFile) {
		if paired, err := live.Find(ctx, bridge, p.projectFile); err == nil && allowed(paired.Info()) {
			return paired, nil
		}
	}
	return nil, &studio.Error{
		Message: "Studio has several places open, and any could be this project's: " + strings.Join(names, ", "),
		Mend:    "Sync with one through `rbxls serve`, set PlaceId in rbxls.toml, or close the others.",
	}
}
