package live

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// backUp saves what the steps will replace in Studio, for `rbxls restore`. It returns the
// entry's number, or 0 if the entry holds only text that was in the files too.
func (r *reconciler) backUp(ctx context.Context, steps []step) (entry int, err error) {
	keeper := r.state.Keeper("sync to Studio")
	keeper.Routine = true
	var items []state.Item
	var removed []*instance
	var roots []syncwire.Root
	for _, s := range steps {
		switch {
		case s.Kind == syncwire.Remove, s.Kind == syncwire.Replace:
			removed = append(removed, s.old)
			roots = append(roots, syncwire.Root{ID: s.ID, Alone: s.Kind == syncwire.Replace})
			keeper.Routine = false
		case s.Kind == syncwire.SetSource && s.old.source != "":
			items = append(items, textItem(s.old, false))
			keeper.Routine = keeper.Routine && !s.link.editedInStudio()
		case len(s.replaced) > 0:
			items = append(items, jsonItem(s.old, state.PropertyList, s.replaced))
			keeper.Routine = false
		}
	}
	if len(roots) > 0 {
		dumps, err := dump(ctx, r.session, syncwire.Dump{Project: r.key, Roots: roots})
		if err != nil {
			return 0, err
		}
		for i, s := range removed {
			items = append(items, deletedItems(s, dumps[i])...)
		}
	}
	if err := keeper.Keep(items...); err != nil || keeper.Routine {
		return 0, err
	}
	return keeper.Entry(), nil
}

func textItem(s *instance, deleted bool) state.Item {
	item := state.Item{Instance: s.path(), Kind: state.ScriptText, Data: []byte(s.source), Deleted: deleted}
	if l := s.link; l != nil && l.class() == s.class && l.file != nil {
		item.File = scriptFile(l.file)
	} else if l != nil && l.base.Class == s.class {
		item.File = l.base.File
	}
	return item
}

func jsonItem(s *instance, kind state.Kind, content any) state.Item {
	data, _ := json.Marshal(content) // cannot fail: it was decoded from JSON
	return state.Item{Instance: s.path(), Kind: kind, Data: data, Deleted: kind == state.Instances}
}

// deletedItems backs up scripts that came from files as text, so that they can be
// restored without Studio. Anything else is backed up as instances.
func deletedItems(s *instance, dumped []syncwire.Op) (items []state.Item) {
	plain := !slices.ContainsFunc(dumped, func(op syncwire.Op) bool {
		return !isScriptOrFolder(op.Class) || slices.ContainsFunc(op.Settings, func(setting syncwire.Setting) bool { return !isProperty(setting.Key) })
	})
	known := 0
	s.walk(func(inside *instance) {
		known++
		if known <= len(dumped) && tree.IsScript(inside.class) { // a dump without descendants has only s
			item := textItem(inside, true)
			plain = plain && item.File != ""
			items = append(items, item)
		}
	})
	if len(dumped) == 0 || plain && len(items) > 0 && known >= len(dumped) {
		return items
	}
	return []state.Item{jsonItem(s, state.Instances, dumped)}
}

// backUpConflicts saves Studio's side of each conflict now, since the place may be closed before anyone answers.
func (r *reconciler) backUpConflicts(mismatches []mismatch) error {
	keeper := r.state.Keeper("conflict")
	var items []state.Item
	for _, d := range mismatches {
		if !d.conflict || d.link.studio == nil {
			continue
		}
		note := func(s *instance) {
			if digest := diff.Digest(s.source); digest != s.backedUpDigest && (s.link == nil || s.link.editedInStudio()) {
				s.backedUpDigest = digest
				items = append(items, textItem(s, false))
			}
		}
		if d.link.file == nil {
			d.link.studio.walk(note)
		} else {
			note(d.link.studio)
		}
	}
	if err := keeper.Keep(items...); err != nil || len(items) == 0 {
		return err
	}
	r.report(Event{Kept: keeper.Entry()})
	return nil
}
