package lsp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/lsp/projectfile"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
)

// projects finds the projects in the editor's folders, by the editor's settings.
type projects struct {
	setup   atomic.Pointer[setup]
	buffers *buffers
}

// at opens the project that `rbxls test` would use in a folder. None is kept, so project
// files can come and go while the server runs. While a setting is wrong it returns the folder's
// own project, so that the tests stay in view, and settingsError keeps them from running.
func (p *projects) at(dir string) (*workspace.Workspace, error) {
	options := workspace.Options{Project: p.setup.Load().projectFor(dir), Dir: dir, PreferTests: true, Overlays: &p.buffers.overlays}
	chosen, err := workspace.Open(options)
	if err == nil {
		return chosen, nil
	}
	options.Project, _ = project.Find(dir, true)
	if options.Project == "" {
		return nil, err
	}
	return workspace.Open(options)
}

// gameFor is gameOf for the project that oneFor returns.
func (p *projects) gameFor(file uri.URI) (*workspace.Workspace, error) {
	project, err := p.oneFor(file)
	if err != nil {
		return nil, err
	}
	return p.gameOf(project)
}

// gameOf returns the project that `rbxls play` would use beside one that is for tests.
func (p *projects) gameOf(project *workspace.Workspace) (*workspace.Workspace, error) {
	if err := p.settingsError(project.Dir()); err != nil {
		return nil, err
	}
	if p.setup.Load().projectFor(project.Dir()) != "" {
		return project, nil
	}
	return workspace.Open(workspace.Options{Dir: project.Dir(), Overlays: &p.buffers.overlays})
}

func (p *projects) of(file uri.URI) (*workspace.Workspace, error) {
	if !file.IsFile() {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is not a file: save it in a project first", file)
	}
	return p.at(filepath.Dir(file.FsPath()))
}

// dirs returns the editor's folders, and for one with no project, the folders just below it that have.
func (p *projects) dirs() (dirs []string) {
	for _, folder := range p.setup.Load().folders {
		if _, err := p.at(folder); err != nil {
			dirs = append(dirs, projectDirsUnder(folder, searchDepth)...)
		}
		dirs = append(dirs, folder)
	}
	return dirs
}

// inView returns the projects of dirs, or if there are none those of the open files.
func (p *projects) inView() ([]*workspace.Workspace, error) {
	found, err := openEach(p.dirs(), p.at)
	if len(found) > 0 {
		return found, nil
	}
	var dirs []string
	for _, file := range p.buffers.files() {
		if file.IsFile() {
			dirs = append(dirs, filepath.Dir(file.FsPath()))
		}
	}
	found, fileErr := openEach(dirs, p.at)
	if len(found) > 0 {
		return found, nil
	}
	return nil, cmp.Or[error](err, fileErr, jsonrpc2.NewError(jsonrpc2.InvalidParams, "no project is open: open its folder, or one of its files"))
}

// allFor returns a file's project, or with no file all those in view.
func (p *projects) allFor(file uri.URI) ([]*workspace.Workspace, error) {
	if file == "" {
		return p.inView()
	}
	project, err := p.of(file)
	return []*workspace.Workspace{project}, err
}

func (p *projects) oneFor(file uri.URI) (*workspace.Workspace, error) {
	found, err := p.allFor(file)
	switch {
	case err != nil:
		return nil, err
	case len(found) > 1:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "several projects are open: open a file of the one that you mean, and try again")
	}
	return found[0], nil
}

// describedBy is like of, but a project file is its own project.
func (p *projects) describedBy(file uri.URI) (*workspace.Workspace, error) {
	if formatOf(file) == projectfile.Project {
		return workspace.Open(workspace.Options{Project: file.FsPath(), Overlays: &p.buffers.overlays})
	}
	return p.of(file)
}

// synced returns the project that `rbxls serve` would use beside a file, or with no file in each of the editor's folders.
func (p *projects) synced(file uri.URI) ([]*workspace.Workspace, error) {
	dirs := p.dirs()
	if file.IsFile() {
		dirs = []string{filepath.Dir(file.FsPath())}
	}
	return openEach(dirs, func(dir string) (*workspace.Workspace, error) {
		return workspace.Open(workspace.Options{Project: p.setup.Load().projectFor(dir), Dir: dir})
	})
}

// openEach returns the distinct projects of some folders, and why the first folder without one has none.
func openEach(dirs []string, open func(dir string) (*workspace.Workspace, error)) (found []*workspace.Workspace, firstErr error) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		project, err := open(dir)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
		} else if !seen[project.ProjectFile()] {
			seen[project.ProjectFile()] = true
			found = append(found, project)
		}
	}
	return found, firstErr
}

// version changes when work that lasts, such as continuous testing, must start again.
func (p *projects) version(project *workspace.Workspace) string {
	return fmt.Sprint(project.ProjectFile(), p.settingsError(project.Dir()), project.Bridge(studio.Options{}).Port)
}

// searchDepth is how far below an editor's folder projects are looked for, as in games/lobby.
const searchDepth = 2

func projectDirsUnder(dir string, depth int) (dirs []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case project.IsProjectFile(name):
			return []string{dir}
		case depth > 0 && entry.IsDir() && !strings.HasPrefix(name, ".") && !locate.IsDependency(name+"/*", nil):
			dirs = append(dirs, projectDirsUnder(filepath.Join(dir, name), depth-1)...)
		}
	}
	return dirs
}
