package workspace

import (
	"context"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/testing/run"
)

// UnsyncedScript is a script whose code in Studio is not that of its file.
type UnsyncedScript struct {
	File     string
	InFile   string
	InStudio string // empty when Studio lacks the script
	// CompiledFrom is its TypeScript, if it has any.
	CompiledFrom string
}

// UnsyncedScripts compares the project's scripts with those of the window that a playtest
// would use. If any process is syncing the project, that catches up first.
func (w *Workspace) UnsyncedScripts(ctx context.Context, settings Settings) ([]UnsyncedScript, error) {
	bridge, err := studio.Open(w.Bridge(settings.bridge()))
	if err != nil {
		return nil, err
	}
	defer bridge.Close()
	window, err := w.Window(ctx, bridge, settings)
	if err != nil {
		return nil, err
	}
	return w.unsyncedIn(ctx, bridge, window)
}

// unsyncedIn reads the window's place only if sync cannot say that it is up to date.
func (w *Workspace) unsyncedIn(ctx context.Context, bridge *studio.Bridge, window *studio.Session) ([]UnsyncedScript, error) {
	files, _, err := w.Place()
	if err != nil {
		return nil, err
	}
	synced, err := live.CatchUp(ctx, bridge, w.projectFile)
	if err != nil {
		return nil, err
	}
	for _, place := range synced.Places {
		if place.StudioID == window.Info().ID && place.State == live.Synced && len(place.Questions)+len(place.Warnings) == 0 {
			return nil, nil
		}
	}
	place, _, err := live.ReadPlace(ctx, window)
	if err != nil {
		return nil, err
	}
	scripts := unsyncedUnder(files, place)
	var known run.Options
	w.addRecordedMap(&known, files)
	for i, script := range scripts {
		if source := known.Compiled.SourceFile(script.File); source != script.File {
			scripts[i].CompiledFrom = source
		}
	}
	return scripts, nil
}

func unsyncedUnder(files, place *tree.Instance) (scripts []UnsyncedScript) {
	for at, match := range diff.Match(siblings(place.Children), siblings(files.Children)) {
		child := files.Children[at]
		inStudio := &tree.Instance{}
		if match != diff.None {
			inStudio = place.Children[match]
		}
		if child.IsScript() && child.Origin.File != "" && unixLines(child.Source()) != unixLines(inStudio.Source()) {
			scripts = append(scripts, UnsyncedScript{File: child.Origin.File, InFile: child.Source(), InStudio: inStudio.Source()})
		}
		scripts = append(scripts, unsyncedUnder(child, inStudio)...)
	}
	return scripts
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
