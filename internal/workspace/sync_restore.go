package workspace

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/project"
)

// Restored is what Restore did.
type Restored struct {
	Places []string // the files, and the instances in Studio, that came back
	// Replaced is the entry that holds the files which were in their way, or 0.
	Replaced int
}

// Restore brings kept items back, and goes on past those that fail.
func (w *Workspace) Restore(ctx context.Context, items []state.Item, options studio.Options) (Restored, error) {
	dir, err := w.openState()
	if err != nil {
		return Restored{}, err
	}
	// The project's folder is enough for a project that is broken, as it may be for want of these very files.
	roots := []string{"."}
	if loaded, err := project.Load(w.projectFile, project.Options{TolerateAbsentPaths: true}); err == nil {
		roots = append(roots, state.Roots(loaded.Root)...)
	}
	writer := dir.Writer("restore", roots)

	var bridge *studio.Bridge
	connect := sync.OnceValues(func() (_ *studio.Session, err error) {
		bridge, err = studio.Open(w.Bridge(options))
		if err != nil {
			return nil, err
		}
		return w.findStudio(ctx, bridge)
	})
	var restored Restored
	var faults []error
	// Backwards, so that of two copies of one file the older wins.
	for _, item := range slices.Backward(items) {
		where, err := live.Restore(ctx, item, writer, connect)
		if err == nil && item.Kind != state.EmptyFolder {
			restored.Places = append(restored.Places, where)
		} else if err != nil && !slices.Contains(faults, err) {
			faults = append(faults, err)
		}
	}
	if bridge != nil {
		faults = append(faults, bridge.Close())
	}
	slices.Reverse(restored.Places)
	restored.Replaced = writer.Entry()
	return restored, errors.Join(faults...)
}
