// Package workspace is what every front end calls: the command line, the LSP
// server and the MCP server.
//
// A Workspace remembers only where its project is. Each run reads the files
// afresh, with unsaved buffers instead where there are any, so a file saved a moment ago is
// never missed and runs may overlap.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/sync/watch"
	"github.com/rbxls/rbxls/testing/run"
)

// Options says which project to open.
type Options struct {
	// Project is a project file or its folder. Empty means the nearest at or above Dir.
	Project string
	// Dir is what relative paths start from. Empty means the current folder.
	Dir string
	// PreferTests chooses a project file with "test" in its name over the default one.
	PreferTests bool
	Overlays    *Overlays // may be nil
	// TolerateBrokenSettings chooses the project file as if an rbxls.toml that cannot be read were not there.
	TolerateBrokenSettings bool
}

// Workspace is one project. It is safe for concurrent use.
type Workspace struct {
	projectFile string
	dir         string // projectFile's folder
	base        string // Options.Dir, made absolute
	overlays    *Overlays
	// namedFrom is the folder whose rbxls.toml named the project, if that led out of its repository.
	namedFrom string
	// gameFile is the project file that would have been chosen without PreferTests, if that is another beside it.
	gameFile string

	// A copy made for one run may have these: the files as a Watch saw them, and a last change to the run.
	loaded       *watch.State
	loadedPlaces map[string]watch.State
	adjust       func(*snapshot) error
}

// Open finds a project file, and does not read it. An error is a *diag.Diagnostic.
func Open(options Options) (*Workspace, error) {
	base, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, &diag.Diagnostic{Message: "the current folder cannot be found: " + err.Error()}
	}
	w := &Workspace{base: base, overlays: options.Overlays}
	if options.Project == "" {
		w.projectFile, err = w.projectIn(nearestProjectDir(base), options, project.Find)
	} else {
		w.projectFile, err = w.projectIn(w.absolute(options.Project), options, project.Resolve)
	}
	if err != nil {
		return nil, err
	}
	w.dir = filepath.Dir(w.projectFile)
	w.gameFile = w.findGameFile(options)
	return w, nil
}

func (w *Workspace) findGameFile(options Options) string {
	if !options.PreferTests {
		return ""
	}
	options.PreferTests = false
	game, err := Open(options)
	if err != nil || game.dir != w.dir || game.projectFile == w.projectFile {
		return ""
	}
	return game.projectFile
}

// projectIn lets a folder's rbxls.toml name the project file, and otherwise leaves it to choose.
func (w *Workspace) projectIn(path string, options Options, choose func(string, bool) (string, error)) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return choose(path, options.PreferTests)
	}
	settings, err := config.Load(path)
	if err != nil && !options.TolerateBrokenSettings {
		return "", err
	}
	if settings.Project == "" {
		return choose(path, options.PreferTests)
	}
	file, err := project.Resolve(from(path, settings.Project), options.PreferTests)
	if err == nil && trust.Of(path).IsOutside(paths.Real(filepath.Dir(file))) {
		w.namedFrom = path
	}
	return file, err
}

// nearestProjectDir returns start when no folder at or above it has a project file.
func nearestProjectDir(start string) string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if hasProject(dir) {
			return dir
		}
	}
	return start
}

func hasProject(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return project.IsProjectFile(entry.Name()) })
}

// ProjectFile returns the project file's absolute path.
func (w *Workspace) ProjectFile() string { return w.projectFile }

// Dir returns the folder that the files in events are relative to.
func (w *Workspace) Dir() string { return w.dir }

// Abs returns the absolute path of a file as events name it.
func (w *Workspace) Abs(file string) string { return from(w.dir, file) }

// Rel returns a path as events name it. One on another drive stays absolute.
func (w *Workspace) Rel(path string) string {
	path = w.absolute(path)
	if relative, err := filepath.Rel(w.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (w *Workspace) absolute(path string) string { return from(w.base, path) }

func from(dir, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ReadFile returns a file's unsaved text if it has any, and else what is on disk, as a run would see it.
//
// Reports quote what it returns, and a game can name any file in a result. So it gives
// no hidden file such as .env, and from beyond the repository only Luau.
func (w *Workspace) ReadFile(path string) (string, error) {
	path = w.absolute(path)
	real := paths.Real(path)
	if !run.IsLuauFile(real) && (strings.HasPrefix(filepath.Base(real), ".") || w.Trust().IsOutside(real)) {
		return "", errors.New("it is not one of the project's source files")
	}
	return readText(path, w.overlays.freeze())
}

func readText(path string, overlays map[string]string) (string, error) {
	if text, unsaved := overlays[path]; unsaved {
		return textfile.Decode([]byte(text)), nil
	}
	if home.FindPrivate().Contains(path) {
		return "", errors.New(trust.Private(path).Message)
	}
	text, err := textfile.Read(path)
	return text, diag.Cause(err)
}

// WithoutBuffers returns the same project, as its files were saved.
func (w *Workspace) WithoutBuffers() *Workspace {
	saved := *w
	saved.overlays = nil
	return &saved
}
