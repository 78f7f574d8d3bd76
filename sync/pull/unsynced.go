package pull

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// This file keeps a pull from undoing what was done in the files since the last sync.

const (
	causeUnsynced = "changed in the files since the last sync, so it was not pulled"
	fixUnsynced   = "`rbxls serve` syncs it, and `rbxls pull --mirror` takes the place's side."
)

// hadText reports whether the last sync left a script with this source at a path.
func (p *planner) hadText(path, source string) bool {
	return slices.Contains(p.Synced[p.mount+path], diff.Digest(sourceText(source)))
}

// isAsSynced reports whether an instance and all below it are as the last sync left them.
func (p *planner) isAsSynced(path string, instance *tree.Instance) bool {
	return p.hadText(path, instance.Source()) && !slices.ContainsFunc(instance.Children, func(child *tree.Instance) bool {
		return !p.isAsSynced(pathOf(path, child.Name), child)
	})
}

func (p *planner) keepUnsyncedEdit(it *item, next *tree.Instance) {
	switch {
	case p.Synced[p.mount+it.path] == nil, !it.keepsClass(), sourceText(next.Source()) == it.old.Source(), p.hadText(it.path, it.old.Source()):
	case p.hadText(it.path, next.Source()):
		it.properties["Source"] = it.old.Source()
		p.warn(it, causeUnsynced, fixUnsynced)
	default:
		p.warn(it, "changed on both sides since the last sync, and the place's text was taken", "`rbxls restore` has the file's.")
	}
}
