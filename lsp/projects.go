package lsp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/sync/project"
	"github.com/rbxls/rbxls/testing/locate"
)

// projectAt opens the project that `rbxls test` would use in a folder. None is kept, so project
// files can come and go while the server runs. While a setting is wrong it returns the folder's
// own project, so that the tests stay in view, and settingsError keeps them from running.
func (s *server) projectAt(dir string) (*workspace.Workspace, error) {
	options := workspace.Options{Project: s.setup.Load().projectFor(dir), Dir: dir, PreferTests: true, Overlays: &s.overlays}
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

// gameOf returns the project that `rbxls play` would use beside one that is for tests.
func (s *server) gameOf(project *workspace.Workspace) (*workspace.Workspace, error) {
	if err := s.settingsError(project.Dir()); err != nil {
		return nil, err
	}
	if s.setup.Load().projectFor(project.Dir()) != "" {
		return project, nil
	}
	return workspace.Open(workspace.Options{Dir: project.Dir(), Overlays: &s.overlays})
}

func projectDir(projectFile string) string { return filepath.Dir(projectFile) }

func (s *server) projectOf(file uri.URI) (*workspace.Workspace, error) {
	if !file.IsFile() {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s is not a file: save it in a project first", file)
	}
	return s.projectAt(filepath.Dir(file.FsPath()))
}

// projectDirs returns the editor's folders, and for one with no project, the folders just below it that have.
func (s *server) projectDirs() (dirs []string) {
	for _, folder := range s.setup.Load().folders {
		if _, err := s.projectAt(folder); err != nil {
			dirs = append(dirs, projectDirsUnder(folder, searchDepth)...)
		}
		dirs = append(dirs, folder)
	}
	return dirs
}

// projectsInView returns the projects of projectDirs, or if there are none those of the open files.
func (s *server) projectsInView() ([]*workspace.Workspace, error) {
	projects, err := s.projectsAt(s.projectDirs())
	if len(projects) > 0 {
		return projects, nil
	}
	var dirs []string
	for _, file := range s.openFiles() {
		if file.IsFile() {
			dirs = append(dirs, filepath.Dir(file.FsPath()))
		}
	}
	projects, fileErr := s.projectsAt(dirs)
	if len(projects) > 0 {
		return projects, nil
	}
	return nil, cmp.Or[error](err, fileErr, jsonrpc2.NewError(jsonrpc2.InvalidParams, "no project is open: open its folder, or one of its files"))
}

// projectsAt returns the distinct projects of some folders, and why the first folder without one has none.
func (s *server) projectsAt(dirs []string) (projects []*workspace.Workspace, firstErr error) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		project, err := s.projectAt(dir)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
		} else if !seen[project.ProjectFile()] {
			seen[project.ProjectFile()] = true
			projects = append(projects, project)
		}
	}
	return projects, firstErr
}

// projectVersion changes when work that lasts, such as continuous testing, must start again.
func (s *server) projectVersion(project *workspace.Workspace) string {
	return fmt.Sprint(project.ProjectFile(), s.settingsError(project.Dir()), project.Bridge(studio.Options{}).Port)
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
