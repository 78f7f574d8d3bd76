package lsp

// A wrong setting stops every run, so it is shown until it is fixed: as a
// diagnostic, in the status and in the test tree.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// settingsError says why the settings keep a folder's project from running, or is nil. Its file is absolute.
func (s *server) settingsError(dir string) error {
	chosen := s.setup.Load().projectFor(dir)
	project, err := workspace.Open(workspace.Options{Project: chosen, Dir: dir, PreferTests: true})
	if err == nil {
		dir = project.Dir()
		_, err = config.Load(dir)
	}
	fault, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok {
		return err
	}
	placed := *fault
	switch {
	case fault.File == config.FileName:
		placed.File = filepath.Join(dir, config.FileName)
	case chosen != "":
		placed.File, placed.Line = s.whereProjectIsSet(chosen)
		placed.Message = fmt.Sprintf("the setting rbxls.project names no project: %s: %s", s.setup.Load().Project, fault.Message)
		placed.Fix = "Correct the setting, or remove it."
	default:
		placed.File, placed.Line = filepath.Join(dir, config.FileName), 0
		placed.Message = strings.TrimPrefix(fault.File+": "+fault.Message, ": ")
	}
	return &placed
}

// whereProjectIsSet knows where VS Code keeps a folder's settings. For other editors, the missing file stands in.
func (s *server) whereProjectIsSet(chosen string) (file string, line int) {
	for _, folder := range s.setup.Load().folders {
		file := filepath.Join(folder, ".vscode", "settings.json")
		if before, _, found := strings.Cut(readText(uri.File(file)), `"rbxls.project"`); found {
			return file, 1 + strings.Count(before, "\n")
		}
	}
	return chosen, 0
}

// settingsErrors returns those of the folders in view that have a project, or that should have.
func (s *server) settingsErrors() map[string]*diag.Diagnostic {
	found := map[string]*diag.Diagnostic{}
	dirs := s.projectDirs()
	if projects, _ := s.projectsInView(); len(projects) > 0 {
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return len(projectDirsUnder(dir, 0)) == 0 })
		for _, project := range projects {
			dirs = append(dirs, project.Dir())
		}
	}
	for _, dir := range dirs {
		if s.setup.Load().Project == "" && len(projectDirsUnder(dir, 0)) == 0 {
			continue
		}
		if fault, ok := errors.AsType[*diag.Diagnostic](s.settingsError(dir)); ok {
			found[dir] = fault
		}
	}
	return found
}

// showSettingsErrors replaces those that were shown last, and returns the new ones.
func (s *server) showSettingsErrors(ctx context.Context, last map[string]*diag.Diagnostic) map[string]*diag.Diagnostic {
	now := s.settingsErrors()
	if maps.EqualFunc(last, now, func(a, b *diag.Diagnostic) bool { return *a == *b }) {
		return now
	}
	var failures []*failure
	var problems []string
	for _, fault := range now {
		file := uri.File(fault.File)
		at := place{file, fault.Line, readText(file)}
		failures = append(failures, &failure{origin: fromSettings, at: at, severity: protocol.DiagnosticSeverityError, message: faultMessage(fault)})
		problems = append(problems, explain(fault))
	}
	slices.Sort(problems)
	fixed := map[string]bool{} // runs that were refused have the same message
	for dir, fault := range last {
		fixed[faultMessage(fault)] = now[dir] == nil || *now[dir] != *fault
	}
	s.replaceFailures(ctx, failures, func(f *failure) bool { return f.origin == fromSettings || f.refused && fixed[f.message] })
	s.changeStatus(ctx, func(b *statusBoard) { b.problems = slices.Compact(problems) })
	s.treeChanged(ctx)
	return now
}

// runFunc is a run that has yet to start.
type runFunc func(context.Context, event.Sink) (event.SuiteEnd, error)

// refused is a run that ends at once, with an error.
func refused(err error) runFunc {
	return func(ctx context.Context, sink event.Sink) (event.SuiteEnd, error) {
		return run.Report(ctx, sink, func(*run.Stream) error { return err })
	}
}
