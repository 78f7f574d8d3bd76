package workspace

import (
	"sync"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
)

// Parsed has the scripts that the last call of SyntaxErrors found no error in. The zero value has none.
type Parsed struct {
	mu      sync.Mutex
	sources map[string]string // by file
}

// SyntaxErrors returns the first error of each of the user's own scripts that has one.
func (w *Workspace) SyntaxErrors(parsed *Parsed) (problems []*diag.Diagnostic, err error) {
	place, _, err := w.Place()
	if err != nil {
		return nil, err
	}
	parsed.mu.Lock()
	defer parsed.mu.Unlock()
	sound, dependencies := map[string]string{}, w.submodules()
	place.Walk(func(path []*tree.Instance) bool {
		script := path[len(path)-1]
		file, source := script.Origin.File, script.Source()
		if !script.IsScript() || !run.IsLuauFile(file) || locate.IsDependency(file, dependencies) {
			return true
		}
		if parsed.sources[file] != source {
			if faults := syntax.Parse(source).Errors; len(faults) > 0 {
				problems = append(problems, &diag.Diagnostic{File: file, Line: int(faults[0].Start.Line), Message: faults[0].Message})
				return true
			}
		}
		sound[file] = source
		return true
	})
	parsed.sources = sound
	return problems, nil
}
