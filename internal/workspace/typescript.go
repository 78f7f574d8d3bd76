package workspace

// This file brings a roblox-ts project's Luau up to date before a run reads it.

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/run"
)

const (
	compileAction = "run its roblox-ts compiler and transformers, which can do anything that you can"
	compileFix    = "Add --compile to let this run use the project's compiler. To allow it for good, the user runs `rbxls trust compile` in the project's folder."
)

// tsProject is the roblox-ts project of one of the game's places.
type tsProject struct {
	*robloxts.Project
	rojoFile string
	names    fileNames
	// build is nil until the output has been checked.
	build *robloxts.Build
}

// tsProjects returns none for a game of plain Luau.
func (w *Workspace) tsProjects(withOtherPlaces bool) (found []*tsProject) {
	files := []string{w.projectFile}
	if withOtherPlaces {
		files = append(files, w.otherProjects()...)
	}
	for _, file := range files {
		if p := robloxts.Find(file); p != nil {
			found = append(found, &tsProject{Project: p, rojoFile: file, names: w.namesIn(file)})
		}
	}
	return found
}

// recordFile is in the main project's state, since that of another place may have none.
func (w *Workspace) recordFile(p *tsProject) string {
	return state.At(w.dir).Path(robloxts.RecordName(string(p.names)))
}

// own names a file from the folder of this project, where events name it from that of the main one.
func (p *tsProject) own(w *Workspace, file string) string {
	if inside, err := filepath.Rel(p.Dir, w.Abs(file)); err == nil {
		return filepath.ToSlash(inside)
	}
	return file
}

// compileAll returns the game's roblox-ts projects, each with a build that is not stale.
func (w *Workspace) compileAll(settings Settings, overlays map[string]string) ([]*tsProject, error) {
	projects := w.tsProjects(w.Capabilities(settings.On).Scenarios)
	var done []*tsProject
	for _, p := range projects {
		// Places that share one tsconfig.json share one output.
		if slices.ContainsFunc(done, func(other *tsProject) bool { return other.IsSameAs(p.Project) }) {
			continue
		}
		if err := w.checkSaved(p, overlays); err != nil {
			return nil, err
		}
		if err := w.compile(p, settings); err != nil {
			return nil, err
		}
		done = append(done, p)
	}
	return done, nil
}

// checkSaved refuses to test a saved file in place of its buffer.
func (w *Workspace) checkSaved(p *tsProject, overlays map[string]string) error {
	for _, path := range slices.Sorted(maps.Keys(overlays)) {
		if !p.Reads(p.own(w, path)) {
			continue
		}
		if saved, _ := textfile.Read(path); saved != textfile.Decode([]byte(overlays[path])) {
			return &diag.Diagnostic{Message: w.Rel(path) + " has unsaved changes, and the roblox-ts compiler reads only saved files", Fix: "Save it, and run again."}
		}
	}
	return nil
}

func (w *Workspace) compile(p *tsProject, settings Settings) error {
	p.build = p.Check(w.recordFile(p))
	if p.build.HasLines && !settings.keepCompilerWarm {
		return nil
	}
	err := p.CheckInstalled()
	if err == nil && !settings.Compile {
		err = settings.Ask.require(func() error { return w.trustFor(settings).Require(trust.Compile, "", compileAction) })
	}
	needed, lacksConsent := errors.AsType[*trust.Needed](err)
	// An editor asks only when a run has been refused.
	editorWillAsk := lacksConsent && settings.ConfirmTarget && settings.Ask == nil && !p.build.HasLines
	switch {
	case p.build.Stale == "" && (err != nil || settings.runsNothing) && !editorWillAsk:
		return nil
	case lacksConsent:
		return needed.Because(p.whyCompile(), compileFix)
	case err != nil:
		return err
	case settings.runsNothing:
		return nil
	}
	if _, err := w.openState(); err != nil {
		return err
	}
	p.build, err = p.Compile(w.recordFile(p), settings.keepCompilerWarm)
	if found, is := errors.AsType[robloxts.Errors](err); is {
		var named robloxts.Errors
		for _, each := range found {
			named = append(named, p.names.diagnostic(each))
		}
		return named
	}
	return err
}

func (p *tsProject) whyCompile() string {
	if p.build.Stale == "" {
		return "results can be shown on the TypeScript only after rbxls has compiled it"
	}
	return p.build.Stale
}

// addSourceMap gives a run the map of its builds, and their warnings. main is the tree of the main project.
func (w *Workspace) addSourceMap(options *run.Options, projects []*tsProject, main *tree.Instance) {
	var all []compiled.File
	for _, p := range projects {
		root := &tree.Instance{} // that of another place is read later, from the disk that the build has just checked
		if p.rojoFile == w.projectFile {
			root = main
		}
		options.Dependencies = append(slices.Clip(options.Dependencies), p.names.file(p.RuntimeFolder()))
		files, warnings := p.build.Files(root)
		for _, file := range files {
			file.Source = p.names.file(file.Source)
			file.Output = p.names.file(file.Output)
			all = append(all, file)
		}
		if !p.build.HasLines {
			warnings = append(warnings, &diag.Diagnostic{Message: "results are on lines of the compiled Luau, since rbxls did not compile it", Fix: compileFix})
		}
		for _, warning := range slices.Concat(p.build.Warnings(), warnings) {
			options.Warnings = append(slices.Clip(options.Warnings), p.names.diagnostic(warning))
		}
	}
	options.Compiled = compiled.NewMap(all)
}

// loadCompiled is load, once the output of any roblox-ts project is up to date.
func (w *Workspace) loadCompiled(settings Settings, overlays map[string]string) (*project.Project, []*tsProject, error) {
	if settings.asItIs {
		// A compile can only add lines here: those of the scripts that it leaves as they were read.
		loaded, err := w.load(overlays)
		projects := w.tsProjects(false)
		for _, p := range projects {
			if w.compile(p, settings) != nil {
				p.build = p.Check(w.recordFile(p))
			}
		}
		return loaded, projects, err
	}
	projects, err := w.compileAll(settings, overlays)
	if err != nil {
		return nil, nil, err
	}
	reader := *w
	if len(projects) > 0 {
		reader.loaded = nil // a watcher may not have seen all that the compiler wrote
	}
	loaded, err := reader.load(overlays)
	return loaded, projects, err
}

// addRecordedMap is addSourceMap for the output as it is. It compiles nothing, and refuses nothing.
func (w *Workspace) addRecordedMap(options *run.Options, root *tree.Instance) {
	projects := w.tsProjects(false)
	for _, p := range projects {
		p.build = p.Check(w.recordFile(p))
	}
	w.addSourceMap(options, projects, root)
}

// TypeScriptTexts returns the saved text of each file that roblox-ts makes a script of, by absolute path.
func (w *Workspace) TypeScriptTexts() map[string]string {
	texts := map[string]string{}
	for _, p := range w.tsProjects(true) {
		for _, file := range p.names.files(p.Sources()) {
			texts[w.Abs(file)], _ = readText(w.Abs(file), nil) // a run says what cannot be read
		}
	}
	return texts
}

// errorInSource maps the place of a mistake that ended a run.
func errorInSource(m *compiled.Map, err error) error {
	problem, is := err.(*diag.Diagnostic) //nolint:errorlint // a wrapped one would lose its wrapper
	if !is || m == nil {
		return err
	}
	mapped := diag.Diagnostic{Message: m.Rewrite(problem.Message), Fix: m.Rewrite(problem.Fix)}
	mapped.File, mapped.Line = m.Source(problem.File, problem.Line)
	return &mapped
}
