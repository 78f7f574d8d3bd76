package workspace

import (
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// gamePlace returns the place in which `rbxls run` plays scenarios, if the project
// that was chosen for tests lacks some of its scripts. Otherwise it returns nil.
func (w *Workspace) gamePlace(forTests *tree.Instance, settings Settings) (*tree.Instance, error) {
	if w.gameFile == "" {
		return nil, nil
	}
	game := Workspace{projectFile: w.gameFile, dir: w.dir, base: w.base, overlays: w.overlays, namedFrom: w.namedFrom}
	s, err := game.snapshot(settings)
	if err != nil {
		return nil, err
	}
	has := startScripts(forTests)
	for file := range startScripts(s.options.Place) {
		if !has[file] {
			return s.options.Place, nil
		}
	}
	return nil, nil
}

// startScripts returns the files of a place's Scripts and LocalScripts.
func startScripts(place *tree.Instance) map[string]bool {
	files := map[string]bool{}
	place.Walk(func(path []*tree.Instance) bool {
		if last := path[len(path)-1]; last.IsScript() && last.Class != "ModuleScript" {
			files[last.Origin.File] = true
		}
		return true
	})
	return files
}
