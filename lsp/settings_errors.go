package lsp

// A wrong setting stops every run, so it is shown until it is fixed: as a
// diagnostic, in the status and in the test tree.

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
)

// settingsError says why the settings keep a folder's project from running, or is nil. Its file is absolute.
func (p *projects) settingsError(dir string) error {
	chosen := p.setup.Load().projectFor(dir)
	project, err := workspace.Open(workspace.Options{Project: chosen, Dir: dir, PreferTests: true})
	if err == nil {
		dir = project.Dir()
		_, err = config.Load(dir)
	}
	cause, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok {
		return err
	}
	placed := *cause
	switch {
	case cause.File == config.FileName:
		placed.File = filepath.Join(dir, config.FileName)
	case chosen != "":
		placed.File, placed.Line = p.whereProjectIsSet(chosen)
		placed.Message = fmt.Sprintf("the setting rbxls.project names no project: %s: %s", p.setup.Load().Project, cause.Message)
		placed.Fix = "Correct the setting, or remove it."
	default:
		placed.File, placed.Line = filepath.Join(dir, config.FileName), 0
		placed.Message = strings.TrimPrefix(cause.File+": "+cause.Message, ": ")
	}
	return &placed
}

// whereProjectIsSet knows where VS Code keeps a folder's settings. For other editors, it gives the missing file.
func (p *projects) whereProjectIsSet(chosen string) (file string, line int) {
	for _, folder := range p.setup.Load().folders {
		file := filepath.Join(folder, ".vscode", "settings.json")
		if before, _, found := strings.Cut(results.ReadText(file), `"rbxls.project"`); found {
			return file, 1 + strings.Count(before, "\n")
		}
	}
	return chosen, 0
}

// settingsErrors returns those of the folders in view that have a project, or that should have.
func (p *projects) settingsErrors() map[string]*diag.Diagnostic {
	found := map[string]*diag.Diagnostic{}
	dirs := p.dirs()
	if inView, _ := p.inView(); len(inView) > 0 {
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return len(projectDirsUnder(dir, 0)) == 0 })
		for _, project := range inView {
			dirs = append(dirs, project.Dir())
		}
	}
	for _, dir := range dirs {
		if p.setup.Load().Project == "" && len(projectDirsUnder(dir, 0)) == 0 {
			continue
		}
		if cause, ok := errors.AsType[*diag.Diagnostic](p.settingsError(dir)); ok {
			found[dir] = cause
		}
	}
	return found
}
