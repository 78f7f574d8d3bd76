package workspace

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/project"
)

// Place returns the DataModel that the files make now, with no saved place under it.
func (w *Workspace) Place() (*tree.Instance, []*diag.Diagnostic, error) {
	loaded, err := w.load(w.overlays.freeze())
	if err != nil {
		return nil, nil, err
	}
	return project.AsPlace(loaded).Root, loaded.Warnings, nil
}

// Changes lists how one Place differs from an earlier one, which may be nil, in sync's terms.
func Changes(before, after *tree.Instance) []live.Change {
	if before == nil {
		before = &tree.Instance{}
	}
	return changesUnder(nil, before, after)
}

func changesUnder(names []string, before, after *tree.Instance) (changes []live.Change) {
	add := func(action live.Action, instance *tree.Instance) {
		count := 1
		if action != live.Changed {
			instance.Walk(func([]*tree.Instance) bool {
				count++
				return true
			})
		}
		name := strings.Join(slices.Concat(names, []string{instance.Name}), ".")
		changes = append(changes, live.Change{Side: live.InStudio, Action: action, Instance: name, File: instance.Origin.File, Count: count})
	}
	kept := make([]bool, len(before.Children))
	for at, was := range diff.Match(siblings(before.Children), siblings(after.Children)) {
		child := after.Children[at]
		if was == diff.None {
			add(live.Created, child)
			continue
		}
		old := before.Children[was]
		kept[was] = true
		if traits(old) != traits(child) {
			add(live.Changed, child)
		}
		changes = append(changes, changesUnder(slices.Concat(names, []string{child.Name}), old, child)...)
	}
	for at, old := range before.Children {
		if !kept[at] {
			add(live.Deleted, old)
		}
	}
	return changes
}

func siblings(children []*tree.Instance) diff.Siblings {
	return diff.Siblings{
		Len:    len(children),
		Name:   func(i int) string { return children[i].Name },
		Traits: func(i int) diff.Traits { return traits(children[i]) },
	}
}

func traits(instance *tree.Instance) diff.Traits {
	return diff.Traits{Class: instance.Class, File: instance.Origin.File, Content: diff.Digest(instance.Source()) + diff.SettingsOf(instance).Digest()}
}
