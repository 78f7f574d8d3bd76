package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/sync/live/syncwire"
	"github.com/rbxls/rbxls/sync/pull"
)

// When a script or folder gets a new file, as after a paste, its settings are written to a meta file.

// readSettings asks Studio for the settings of every instance that may get a new file in the next round.
func (w *writeBack) readSettings(ctx context.Context) error {
	var wanted []*instance
	for _, s := range w.sortedUntracked() {
		if w.mayWrite(s) {
			wanted = append(wanted, s)
		}
	}
	for l := range w.toCompare {
		if l.file != nil && l.studio != nil && l.studio.class != l.file.Class && l.editedInStudio() && w.mayWrite(l) {
			wanted = append(wanted, l.studio)
		}
	}
	wanted = slices.DeleteFunc(wanted, func(s *instance) bool {
		return !isScriptOrFolder(s.class) || s.settingsRead && w.choices[s] == ""
	})
	if len(wanted) == 0 {
		return nil
	}
	request := syncwire.Dump{Project: w.key}
	for _, s := range wanted {
		request.Roots = append(request.Roots, syncwire.Root{ID: s.id, Alone: true})
	}
	dumps, err := dump(ctx, w.session, request)
	if err != nil {
		return err
	}
	for i, s := range wanted {
		if len(dumps[i]) > 0 {
			s.settings = dumps[i][0].Settings
			s.settingsRead = true
		}
	}
	return nil
}

// createMeta writes stem.meta.json, if s needs one. runContext is empty if the script's file name already gives it.
func (w *writeBack) createMeta(s *instance, stem, runContext string) {
	described := instanceOf(syncwire.Op{Class: s.class, Settings: s.settings})
	delete(described.Properties, "Source")
	delete(described.Properties, "RunContext")
	if runContext != "" {
		described.Properties["RunContext"] = value.EnumItem{Enum: "RunContext", Name: runContext}
	}
	text, leftOut := pull.MetaText(described)
	if len(leftOut) > 0 {
		w.warn(fmt.Sprintf("%s of %s cannot be written to a meta file", strings.Join(leftOut, ", "), s))
	}
	if text == "" {
		return
	}
	if err := w.writer(false).CreateText(stem+".meta.json", text); err != nil {
		w.warn(fmt.Sprintf("the properties and attributes of %s were not written: %s", s, errorText(err)))
	}
}
