package doctor

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
)

func (r *Report) examineProject(ws *workspace.Workspace) {
	faults, _ := ws.Check()
	for _, fault := range faults {
		r.addError(Project, Fault, fault)
	}
	if len(faults) > 0 {
		return
	}
	options, err := ws.Preview()
	if err != nil {
		r.addError(Project, Fault, err)
		return
	}
	tests, err := ws.TestFiles()
	if err != nil {
		r.addError(Project, Fault, err)
	}

	sources := sourcesIn(options.Place)
	r.add(Project, OK, "%s has %s and %s", filepath.Base(ws.ProjectFile()), diag.Count(len(sources), "script"), diag.Count(len(tests), "test file"))
	for _, warning := range options.Warnings {
		r.addError(Project, Note, warning)
	}
	search := newSearch(options.Stubs)
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		parsed := syntax.Parse(sources[file])
		inPackage := locate.IsDependency(file, options.Dependencies)
		search.read(file, inPackage, parsed.Body)
		if len(parsed.Errors) > 0 {
			status := Fault
			first := parsed.Errors[0]
			if inPackage { // packages ship files that nothing loads
				status = Note
			}
			r.addError(Project, status, &diag.Diagnostic{File: file, Line: int(first.Start.Line), Message: first.Message})
		}
	}
	r.Unsupported = search.mentions()
}

// sourcesIn returns the code of each Luau file in a place.
func sourcesIn(place *tree.Instance) map[string]string {
	sources := map[string]string{}
	place.Walk(func(path []*tree.Instance) bool {
		if script := path[len(path)-1]; script.IsScript() && run.IsLuauFile(script.Origin.File) {
			sources[script.Origin.File] = script.Source()
		}
		return true
	})
	return sources
}
