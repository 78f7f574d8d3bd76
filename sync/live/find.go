package live

import (
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

func isEditing(info studio.Info) bool { return info.Role == studio.Edit }

// Find returns the Studio window that a project is paired with, or else the only one. It waits until ctx ends for there to be any.
func Find(ctx context.Context, bridge *studio.Bridge, projectFile string) (*studio.Session, error) {
	first, err := bridge.Wait(ctx, isEditing)
	if err != nil {
		return nil, err
	}
	paired, unclaimed, count := sortWindows(ctx, bridge, projectFile)
	if paired == nil {
		// The first window to connect may not be the only one, however little patience is left.
		ctx := context.WithoutCancel(ctx)
		_ = bridge.Settle(ctx)
		ctx, cancel := context.WithTimeout(ctx, studioPatience)
		defer cancel()
		paired, unclaimed, count = sortWindows(ctx, bridge, projectFile)
	}
	switch {
	case paired != nil:
		return paired, nil
	case len(unclaimed) == 1:
		return unclaimed[0], nil
	case count <= 1:
		return first, nil
	}
	return nil, &studio.Error{
		Message: fmt.Sprintf("%d places are open in Studio, and none is paired with this project", count),
		Fix:     "Close the others, or pair one with `rbxls serve`.",
	}
}

// sortWindows returns the newest window that is paired with a project, and the others that no project is syncing to.
func sortWindows(ctx context.Context, bridge *studio.Bridge, projectFile string) (paired *studio.Session, unclaimed []*studio.Session, count int) {
	for _, session := range bridge.Sessions() {
		if !isEditing(session.Info()) {
			continue
		}
		count++
		var hello syncwire.Greeting
		switch {
		case session.Call(ctx, syncwire.MethodHello, syncwire.Project{Key: keyOf(projectFile)}, &hello) != nil:
		case pairingsOf(projectFile).has(hello, session.Info().PlaceID, keyOf(projectFile)):
			paired = session
		case !hello.Busy:
			unclaimed = append(unclaimed, session)
		}
	}
	return paired, unclaimed, count
}
