package workspace

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/run"
)

// This file reads the [places] of rbxls.toml. A place's project is read when a server of it first starts.

// loadedWarnings holds the warnings of the places that a run has read.
type loadedWarnings struct {
	mu      sync.Mutex
	byPlace map[string][]*diag.Diagnostic
}

func (l *loadedWarnings) set(place string, warnings []*diag.Diagnostic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byPlace[place] = warnings
}

// in returns them in the order of the places.
func (l *loadedWarnings) in(places []config.OtherPlace) (warnings []*diag.Diagnostic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, place := range places {
		warnings = append(warnings, l.byPlace[place.Name]...)
	}
	return warnings
}

// addOtherPlaces gives them to a target that can start servers.
func (w *Workspace) addOtherPlaces(s *snapshot) error {
	if len(s.config.Places) == 0 || !s.options.Target.Capabilities().Scenarios {
		return nil
	}
	if err := s.config.CheckMainID(s.options.Engine.PlaceID); err != nil {
		return err
	}
	warnings := &loadedWarnings{byPlace: map[string][]*diag.Diagnostic{}}
	s.options.PlaceWarnings = func() []*diag.Diagnostic { return warnings.in(s.config.Places) }
	for _, place := range s.config.Places {
		file, err := w.projectOf(place)
		if err != nil {
			return err
		}
		load := sync.OnceValues(func() (*tree.Instance, error) {
			options, err := w.loadPlace(place, file, s)
			warnings.set(place.Name, options.Warnings)
			return options.Place, err
		})
		s.options.Engine.Places = append(s.options.Engine.Places, target.Place{Name: place.Name, ID: place.PlaceID, Load: load})
	}
	return nil
}

// PlaceNamed returns the DataModel that the files of one of the game's places make now. Any name that [places] lacks is the main place.
func (w *Workspace) PlaceNamed(name string) (*tree.Instance, error) {
	defaults, _ := config.Load(w.dir) // a run will say what is wrong with it
	at := slices.IndexFunc(defaults.Places, func(place config.OtherPlace) bool { return place.Name == name })
	if at < 0 {
		main, _, err := w.Place()
		return main, err
	}
	file, err := w.projectOf(defaults.Places[at])
	if err != nil {
		return nil, err
	}
	options, err := w.loadPlace(defaults.Places[at], file, &snapshot{overlays: w.overlays.freeze()})
	return options.Place, err
}

// projectOf returns the absolute path of a place's project file, and checks that its files are there.
func (w *Workspace) projectOf(place config.OtherPlace) (string, error) {
	for _, file := range []string{place.Project, place.Place} {
		if file != "" && !exists(w.Abs(file)) {
			return "", &diag.Diagnostic{
				File: config.FileName, Line: place.Line,
				Message: fmt.Sprintf("the place %s needs %s, which does not exist", place.Name, file),
				Fix:     "Correct the path, which starts from the folder of " + config.FileName + ".",
			}
		}
	}
	file, err := project.Resolve(w.Abs(place.Project), false)
	if problem, is := errors.AsType[*diag.Diagnostic](err); is {
		return "", &diag.Diagnostic{
			File: config.FileName, Line: place.Line,
			Message: fmt.Sprintf("the place %s has no project in %s: %s", place.Name, place.Project, problem.Message),
			Fix:     `Name its project file, as in project = "match.project.json".`,
		}
	}
	return file, err
}

// loadPlace returns the tree and the warnings of a place. Their files are named from the main project's folder.
func (w *Workspace) loadPlace(place config.OtherPlace, file string, s *snapshot) (run.Options, error) {
	names := w.namesIn(file)
	state, isWatched := w.loadedPlaces[file]
	if !isWatched || len(s.typeScript) > 0 {
		state.Project, state.Err = project.Load(file, project.Options{Overlay: s.overlays, TolerateAbsentPaths: true})
	}
	if state.Err != nil {
		return run.Options{}, names.error(state.Err)
	}
	loaded := project.AsPlace(state.Project)
	options := run.Options{Place: names.tree(loaded.Root), Dependencies: s.options.Dependencies}
	for _, warning := range loaded.Warnings {
		options.Warnings = append(options.Warnings, names.diagnostic(warning))
	}
	for _, absent := range loaded.Absent {
		absent.Fault = names.diagnostic(absent.Fault)
		options.Absent = append(options.Absent, absent)
	}
	if place.Place != "" {
		if err := w.putInSavedPlace(&options, w.Abs(place.Place)); err != nil {
			return options, err
		}
	}
	options.Target = s.options.Target
	if err := w.convertRequires(&options); err != nil {
		return options, err
	}
	return options, run.CheckPlace(options)
}

// fileNames turns paths from another project's folder into paths from the main project's. It is the first folder.
type fileNames string

func (w *Workspace) namesIn(projectFile string) fileNames {
	return fileNames(w.Rel(filepath.Dir(projectFile)))
}

func (n fileNames) file(file string) string {
	if file == "" || filepath.IsAbs(file) {
		return file
	}
	return path.Join(string(n), file)
}

func (n fileNames) files(files []string) []string {
	files = slices.Clone(files)
	for i, file := range files {
		files[i] = n.file(file)
	}
	return files
}

func (n fileNames) tree(root *tree.Instance) *tree.Instance {
	if n == "." {
		return root
	}
	return root.Rewrite(func(instance *tree.Instance) *tree.Instance {
		moved := *instance
		moved.Origin.File = n.file(moved.Origin.File)
		moved.Origin.Dir = n.file(moved.Origin.Dir)
		moved.Origin.Meta = n.files(moved.Origin.Meta)
		moved.Origin.Projects = n.files(moved.Origin.Projects)
		return &moved
	})
}

func (n fileNames) diagnostic(d *diag.Diagnostic) *diag.Diagnostic {
	if d == nil {
		return nil
	}
	moved := *d
	moved.File = n.file(d.File)
	return &moved
}

func (n fileNames) error(err error) error {
	if problem, is := errors.AsType[*diag.Diagnostic](err); is {
		return n.diagnostic(problem)
	}
	return err
}

// checkOtherPlaces returns the first thing that is wrong with each place's project.
func (w *Workspace) checkOtherPlaces(places []config.OtherPlace, overlays map[string]string) (problems []*diag.Diagnostic) {
	for _, place := range places {
		file, err := w.projectOf(place)
		if err == nil && file != w.projectFile {
			_, err = project.Load(file, project.Options{Overlay: overlays, TolerateAbsentPaths: true, OmitSources: true})
			err = w.namesIn(file).error(err)
		}
		if problem, is := errors.AsType[*diag.Diagnostic](err); is {
			problems = append(problems, problem)
		}
	}
	return problems
}
