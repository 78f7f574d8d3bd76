package workspace

// This file finds the tests in TypeScript, and turns a selection of them into one of Luau.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/run"
)

// typeScriptOutline returns nil for a file that is no spec.
func typeScriptOutline(file, source string) *run.Outline {
	isSpec := strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), ".spec")
	if !isSpec && !discover.UsesJest(source) {
		return nil
	}
	if tests := robloxts.Tests(source); isSpec || len(tests) > 0 {
		return run.OutlineOfNodes(file, tests)
	}
	return nil
}

// Compiles reports whether a file is TypeScript that becomes part of the game. Tests for Node, for example, do not.
func (w *Workspace) Compiles(path string) bool {
	return robloxts.IsSource(path) && slices.ContainsFunc(w.tsProjects(true), func(p *tsProject) bool { return p.Compiles(p.own(w, w.Rel(path))) })
}

// withSourceSpecs replaces the compiled files in a list with the specs among the sources, which need not have been compiled.
func (w *Workspace) withSourceSpecs(files []string) []string {
	for _, p := range w.tsProjects(false) {
		files = slices.DeleteFunc(files, p.IsOutput)
		for _, file := range p.Sources() {
			if source, err := w.ReadFile(w.Abs(file)); err == nil && OutlineOf(file, source) != nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// selectInOutput leaves alone all that names Luau.
func (w *Workspace) selectInOutput(selection *run.Selection, s *snapshot) (err error) {
	move := func(file string, line int) (string, int) {
		output, outputLine, problem := w.inOutput(file, line, s)
		if err == nil {
			err = problem
		}
		return output, outputLine
	}
	for i, selected := range selection.Paths {
		selection.Paths[i].File, selection.Paths[i].Line = move(selected.File, selected.Line)
	}
	selection.IDs = slices.Clone(selection.IDs)
	for i, id := range selection.IDs {
		selection.IDs[i] = run.MoveID(id, move)
	}
	return err
}

func (w *Workspace) inOutput(file string, line int, s *snapshot) (string, int, error) {
	known := s.options.Compiled.OfSource(file)
	switch {
	case known == nil && len(s.typeScript) > 0 && robloxts.IsSource(file):
		return file, line, &diag.Diagnostic{Message: "no tests found in " + file, Fix: "roblox-ts does not compile this file: see rootDir, include and exclude in tsconfig.json."}
	case known == nil:
		for _, p := range s.typeScript {
			if own := p.own(w, file); own != "." && p.OutputPath(own) != own && !paths.HasPrefix(file, project.ScenarioFolder) {
				return p.names.file(p.OutputPath(own)), line, nil
			}
		}
		return file, line, nil
	case line == 0:
		return known.Output, 0, nil
	case known.Lines == nil:
		return file, line, &diag.Diagnostic{
			Message: fmt.Sprintf("rbxls does not know which Luau line %d of %s became", line, file),
			Fix:     "Add --compile, or select the test with --name.",
		}
	}
	if outline := OutlineOf(file, known.Text); outline != nil {
		line = outline.LineAround(line)
	}
	// A line that became no code selects nothing, like the first line of the output.
	return known.Output, max(1, known.OutputLine(line)), nil
}
