package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/baseline"
)

// Ask puts a question to the user, and reports whether they said yes. It is nil where nobody can be asked.
type Ask func(question string) bool

// require runs a check, and offers the user each consent that it lacks.
func (ask Ask) require(check func() error) error {
	for {
		err := check()
		needed, lacksConsent := errors.AsType[*trust.Needed](err)
		if !lacksConsent || ask == nil || !ask(needed.Question()) {
			return err
		}
		if err := needed.Grant(); err != nil {
			return err
		}
	}
}

// Trust returns the project whose consents count. When an rbxls.toml names a project
// beyond its own repository, that is the one that named it.
func (w *Workspace) Trust() trust.Project { return trust.Of(cmp.Or(w.namedFrom, w.dir)) }

func (w *Workspace) trustFor(settings Settings) trust.Project {
	trusted := w.Trust()
	trusted.Home = settings.Home
	return trusted
}

// mayWrite says why an absolute path that the project's files chose may not be changed, or returns nil.
func (w *Workspace) mayWrite(path string, ask Ask) error {
	return ask.require(func() error { return w.Trust().CheckWrite(path, w.dir) })
}

// openState is state.Open, which cannot know who named the project.
func (w *Workspace) openState() (*state.Dir, error) {
	if err := w.mayWrite(w.dir, nil); err != nil {
		return nil, err
	}
	return state.Open(w.dir)
}

// outsidePaths returns the project's files and folders beyond its repository, or none while it is broken.
func (w *Workspace) outsidePaths() []string {
	loaded, err := project.Load(w.projectFile, project.Options{TolerateAbsentPaths: true, OmitSources: true})
	if err != nil {
		return nil
	}
	return loaded.Outside
}

// OutsideWrites returns the consents that two-way sync and restore lack to write all of the project's paths.
func (w *Workspace) OutsideWrites() []*trust.Needed {
	checks := []error{w.mayWrite(w.dir, nil)}
	for _, path := range w.outsidePaths() {
		checks = append(checks, trust.Of(w.dir).CheckWrite(path))
	}
	var lacking []*trust.Needed
	for _, err := range checks {
		if needed, is := errors.AsType[*trust.Needed](err); is {
			lacking = append(lacking, needed)
		}
	}
	return lacking
}

// checkInputs applies the rules for paths beyond the repository to a run. Paths
// that the user gave in flags are the user's own choice, and are not among them.
func (w *Workspace) checkInputs(s *snapshot, loaded *project.Project, settings Settings) error {
	trusted, private := w.trustFor(settings), home.FindPrivate()
	outside := slices.Clone(loaded.Outside)
	scenarioPaths := w.scenarioPaths()
	for _, file := range slices.Concat(w.namedFiles(s.config, settings), scenarioPaths) {
		real := paths.Real(w.Abs(file))
		if private.Contains(real) {
			return trust.Private(file)
		}
		if !trusted.IsOutside(real) || slices.ContainsFunc(outside, func(dir string) bool { return paths.Within(dir, real) }) {
			continue
		}
		outside = append(outside, real)
		if warning := trusted.ReadWarning(file, real); warning != nil {
			s.options.Warnings = append(slices.Clip(s.options.Warnings), warning)
		}
	}

	if settings.Update {
		for _, file := range scenarioPaths {
			if w.holdsBaselines(file) {
				if err := w.mayWrite(w.Abs(file), settings.Ask); err != nil {
					return err
				}
			}
		}
	}
	if s.options.Target.Capabilities().Uploads {
		for _, path := range outside {
			if err := settings.Ask.require(func() error { return trusted.CheckUpload(path) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// namedFiles returns the files outside the tree that a run reads because the project says so.
func (w *Workspace) namedFiles(defaults config.Config, settings Settings) []string {
	files := []string{".", defaults.Runner, defaults.Stubs}
	if settings.Place == "" && !w.Capabilities(settings.On).OwnPlace {
		if file := placeOf(defaults); exists(w.Abs(file)) {
			files = append(files, file)
		}
	}
	if w.Capabilities(settings.On).Scenarios {
		for _, place := range defaults.Places {
			files = append(files, place.Project, place.Place)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// scenarioPaths returns the scenarios' folder and the links in it.
func (w *Workspace) scenarioPaths() []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(w.ScenarioFolder()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (name == "." || entry.Type()&fs.ModeSymlink != 0) {
			files = append(files, w.Rel(w.Abs(project.ScenarioFolder+"/"+name)))
		}
		return nil // whatever reads the scenarios says what cannot be read
	})
	return files
}

// holdsBaselines reports whether --update could write in a path.
func (w *Workspace) holdsBaselines(file string) bool {
	return file == project.ScenarioFolder || paths.Within(w.Abs(baseline.Folder), w.Abs(file))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Warnings returns what there is to say of how the project was found, for commands that make no run.
func (w *Workspace) Warnings() []*diag.Diagnostic {
	if w.namedFrom != "" {
		if warning := w.Trust().ReadWarning(".", paths.Real(w.dir)); warning != nil {
			return []*diag.Diagnostic{warning}
		}
	}
	return nil
}
