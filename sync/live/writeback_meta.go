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

// A script or folder that gets a new file, as a pasted one does, takes its properties, attributes and tags along.

// readSettings asks Studio for the settings of all that the next round may give a new file.
func (w *writeBack) readSettings(ctx context.Context) error {
	var wanted []*instance
	for _, s := range w.straysInOrder() {
		if w.may(s) {
			wanted = append(wanted, s)
		}
	}
	for l := range w.unsettled {
		if l.file != nil && l.studio != nil && l.studio.class != l.file.Class && l.editedInStudio() && w.may(l) {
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
			s.settings, s.settingsRead = dumps[i][0].Settings, true
		}
	}
	return nil
}

// createMeta writes the meta file at a path that lacks only its suffix, if s needs one.
// runContext is empty where the name of the script's file gives it.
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
		w.warn(fmt.Sprintf("the properties and attributes of %s were not written: %s", s, obstacle(err)))
	}
}
