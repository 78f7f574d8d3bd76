package workspace

import (
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/locate"
	"github.com/rbxls/rbxls/testing/run"
)

// maxBrokenFiles bounds how often one check reads the project.
const maxBrokenFiles = 20

var emptyFiles = map[string]string{".meta": "{}", ".model": `{"className": "Folder"}`}

// Check returns what is wrong with rbxls.toml and the project's files, except in scripts' code.
// Reading stops at the first error, so a broken meta or model file is emptied and the rest is read again.
func (w *Workspace) Check() (problems, warnings []*diag.Diagnostic) {
	defaults, err := config.Load(w.dir)
	if problem, ok := errors.AsType[*diag.Diagnostic](err); ok {
		problems = append(problems, problem)
	}
	overlay := map[string]string{}
	maps.Copy(overlay, w.overlays.freeze())
	problems = append(problems, w.checkOtherPlaces(defaults.Places, overlay)...)
	for range maxBrokenFiles {
		shape, err := project.Load(w.projectFile, project.Options{Overlay: overlay, TolerateAbsentPaths: true, OmitSources: true})
		if err == nil {
			return problems, shape.Warnings
		}
		problem, ok := errors.AsType[*diag.Diagnostic](err)
		if !ok {
			break
		}
		// Another place may share the file.
		if !slices.ContainsFunc(problems, func(other *diag.Diagnostic) bool { return *other == *problem }) {
			problems = append(problems, problem)
		}
		empty := emptyFileLike(problem.File)
		if empty == "" || overlay[w.Abs(problem.File)] == empty {
			break
		}
		overlay[w.Abs(problem.File)] = empty
	}
	return problems, nil
}

// IsChecked reports whether Check finds all that can be wrong with a file.
func IsChecked(file string) bool {
	name := filepath.Base(file)
	return name == config.FileName || project.IsProjectFile(name) || emptyFileLike(name) != ""
}

// emptyFileLike returns a valid text for a meta or model file, and "" for any other file.
func emptyFileLike(file string) string {
	return emptyFiles[path.Ext(strings.TrimSuffix(file, path.Ext(file)))]
}

// Preview returns what a run would start from, or why none could start. It runs nothing.
func (w *Workspace) Preview() (run.Options, error) {
	s, err := w.snapshot(Settings{runsNothing: true})
	if err != nil {
		return run.Options{}, err
	}
	if s.config.Runner != "" {
		_, err = w.script(w.Abs(s.config.Runner), s.overlays, "`runner` in rbxls.toml")
	}
	if err == nil && state.Exists(w.dir) {
		_, err = state.Open(w.dir)
	}
	return s.options, err
}

// TestFiles returns the user's own files that may be specs and then the scenarios, each sorted, as events name them.
func (w *Workspace) TestFiles() ([]string, error) {
	loaded, err := w.load(w.overlays.freeze())
	if err != nil {
		return nil, err
	}
	var files []string
	dependencies := w.submodules()
	loaded.Root.Walk(func(at []*tree.Instance) bool {
		module := at[len(at)-1]
		if file := module.Origin.File; (run.IsSpecFile(file) || discover.UsesJest(module.Source())) && !locate.IsDependency(file, dependencies) {
			files = append(files, file)
		}
		return true
	})
	files = w.withSourceSpecs(files)
	slices.Sort(files)
	scenarios, err := w.readScenarios(w.overlays.freeze())
	for _, s := range scenarios {
		files = append(files, s.File)
	}
	return slices.Compact(files), err
}

// SavedClassOf returns the class of the instance that a meta file applies to, or that a
// project file's node with these names makes. It is "" when the saved files do not say.
func (w *Workspace) SavedClassOf(file string, names []string) (class string) {
	shape, err := project.Load(w.projectFile, project.Options{TolerateAbsentPaths: true, OmitSources: true})
	if err != nil {
		return ""
	}
	if node := shape.Root.Find(names...); file == w.projectFile && node != nil {
		return node.Class
	}
	// The meta file may be new, so this uses the name of the file or folder beside it.
	stem, _, _ := strings.Cut(w.Rel(file), ".meta.json")
	shape.Root.Rewrite(func(instance *tree.Instance) *tree.Instance {
		origin := instance.Origin
		isBeside := strings.HasPrefix(origin.File, stem+".") && strings.HasSuffix("/"+stem, "/"+instance.Name)
		if isBeside || origin.Dir != "" && origin.Dir+"/init" == stem {
			class = instance.Class
		}
		return instance
	})
	return class
}
