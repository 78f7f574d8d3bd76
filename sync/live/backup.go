package live

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// keep stores all that some steps replace in Studio. It returns the entry, or
// 0 if that holds only texts which the files had too.
func (r *replica) keep(ctx context.Context, steps []step) (entry int, err error) {
	keeper := r.state.Keeper("sync to Studio")
	keeper.Routine = true
	var items []state.Item
	var doomed []*instance
	var roots []syncwire.Root
	for _, s := range steps {
		switch {
		case s.Kind == syncwire.Remove, s.Kind == syncwire.Replace:
			doomed, roots = append(doomed, s.old), append(roots, syncwire.Root{ID: s.ID, Alone: s.Kind == syncwire.Replace})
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
		for i, s := range doomed {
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
	data, _ := json.Marshal(content) // it came from JSON
	return state.Item{Instance: s.path(), Kind: kind, Data: data, Deleted: kind == state.Instances}
}

// deletedItems keeps plain scripts that came from files as texts, which can go
// back to those files with no Studio. Anything else is kept whole.
func deletedItems(s *instance, dumped []syncwire.Op) (items []state.Item) {
	plain := !slices.ContainsFunc(dumped, func(op syncwire.Op) bool {
		return !isScriptOrFolder(op.Class) || slices.ContainsFunc(op.Settings, func(setting syncwire.Setting) bool { return !isProperty(setting.Key) })
	})
	known := 0
	s.walk(func(inside *instance) {
		known++
		if known <= len(dumped) && isScript(inside.class) { // a dump of s alone ends with s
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

// keepConflicts stores Studio's texts at once, since the place may be closed before anyone answers.
func (r *replica) keepConflicts(disputes []dispute) error {
	keeper := r.state.Keeper("conflict")
	var items []state.Item
	for _, d := range disputes {
		if !d.conflict || d.link.studio == nil {
			continue
		}
		note := func(s *instance) {
			if digest := diff.Digest(s.source); digest != s.keptText && (s.link == nil || s.link.editedInStudio()) {
				s.keptText = digest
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
