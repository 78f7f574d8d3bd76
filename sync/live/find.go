package live

import (
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

func isEditing(info studio.Info) bool { return info.Role == studio.Edit }

// Find returns the Studio window that a project is paired with, or else the only window.
// It waits for one until ctx ends.
func Find(ctx context.Context, bridge *studio.Bridge, projectFile string) (*studio.Session, error) {
	first, err := bridge.Wait(ctx, isEditing)
	if err != nil {
		return nil, err
	}
	paired, available, count := classifyWindows(ctx, bridge, projectFile)
	if paired == nil {
		// More windows may be about to connect. Wait for them even if ctx is about to end.
		ctx := context.WithoutCancel(ctx)
		_ = bridge.WaitForWindows(ctx)
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		paired, available, count = classifyWindows(ctx, bridge, projectFile)
	}
	switch {
	case paired != nil:
		return paired, nil
	case len(available) == 1:
		return available[0], nil
	case count <= 1:
		return first, nil
	}
	return nil, &studio.Error{
		Message: fmt.Sprintf("%d places are open in Studio, and none is paired with this project", count),
		Fix:     "Close the others, or pair one with `rbxls serve`.",
	}
}

// classifyWindows returns the newest window that is paired with a project, and the others that no project is syncing to.
func classifyWindows(ctx context.Context, bridge *studio.Bridge, projectFile string) (paired *studio.Session, available []*studio.Session, count int) {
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
			available = append(available, session)
		}
	}
	return paired, available, count
}
