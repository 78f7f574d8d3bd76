package workspace

import (
	"cmp"
	"context"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live"
)

// SyncRequest starts a process's part in the project's sync. A nil field leaves the choice to rbxls.toml.
type SyncRequest struct {
	Bridge       studio.Options
	TwoWay, Poll *bool
	Pair, Yes    bool // as in live.SharedOptions
	OnUpdate     func(live.Update)
}

// Sync is a running part in the project's sync.
type Sync struct {
	*live.Sync
	TwoWay bool
	bridge *studio.Bridge
}

// ErrSyncOff is returned by Sync for a project that leaves syncing to another tool.
var ErrSyncOff = &diag.Diagnostic{File: config.FileName, Message: "sync is turned off", Fix: "Remove `sync = false` to let rbxls sync this project."}

// Sync syncs the saved files with Studio until Close. Unsaved buffers stay out of it.
func (w *Workspace) Sync(request SyncRequest) (*Sync, error) {
	defaults, err := config.Load(w.dir)
	if err != nil {
		return nil, err
	}
	if defaults.NoSync {
		return nil, ErrSyncOff
	}
	if err := w.mayWrite(w.dir, nil); err != nil {
		return nil, err
	}
	options := live.Options{SharedOptions: live.SharedOptions{TwoWay: w.IsTwoWay(request), Pair: request.Pair, Yes: request.Yes}, Poll: defaults.Poll, OnUpdate: request.OnUpdate}
	if request.Poll != nil {
		options.Poll = *request.Poll
	}
	bridge, err := studio.Open(w.Bridge(request.Bridge))
	if err != nil {
		return nil, err
	}
	return &Sync{live.Start(bridge, w.projectFile, options), options.TwoWay, bridge}, nil
}

// IsTwoWay reports whether a sync would write Studio's changes to the files.
func (w *Workspace) IsTwoWay(request SyncRequest) bool {
	defaults, _ := config.Load(w.dir) // Sync says what is wrong with it
	return *cmp.Or(request.TwoWay, &defaults.TwoWay)
}

// Port is where Studio's plugin finds us.
func (s *Sync) Port() int { return s.bridge.Port() }

// Close leaves the sync to the project's other processes, if there are any.
func (s *Sync) Close() {
	s.Sync.Close()
	_ = s.bridge.Close() // what it could not send has no one to go to
}

// IsPaired reports whether the project has ever synced with a place.
func (w *Workspace) IsPaired() bool { return live.IsPaired(w.projectFile) }

func (w *Workspace) findStudio(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
	waiting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	session, err := live.Find(waiting, bridge, w.projectFile)
	if err != nil {
		return nil, err
	}
	// A broken project has no ids to go by, and a restore may be what fixes it.
	if places := w.places(); places.broken == nil && places.refusal(session.Info()) != nil {
		return places.choose(ctx, bridge)
	}
	return session, nil
}

// StudioPlace returns the place that is open in the project's Studio window, as a DataModel.
func (w *Workspace) StudioPlace(ctx context.Context, options studio.Options) (game *tree.Instance, err error) {
	err = w.readStudio(ctx, options, func(session *studio.Session) error {
		game, _, err = live.ReadPlace(ctx, session)
		if err == nil {
			game, err = withSignalBehavior(ctx, session, game)
		}
		return err
	})
	return game, err
}

func (w *Workspace) readStudio(ctx context.Context, options studio.Options, read func(*studio.Session) error) error {
	bridge, err := studio.Open(w.Bridge(options))
	if err != nil {
		return err
	}
	defer bridge.Close()
	session, err := w.findStudio(ctx, bridge)
	if err != nil {
		return err
	}
	// If the project is being synced, a file saved a moment ago is in the place. If it is broken, the place can still be read.
	_, _ = live.CatchUp(ctx, bridge, w.projectFile)
	return read(session)
}
