package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace"
)

// listings remember which files each project's test tree has. Finding that out reads
// the whole project, which an edit to one spec must not cost.
type listings struct {
	mu        sync.Mutex
	byProject map[string]*listing
	// everListed holds each file that a client may have in its tree. It has no lock, so edits never wait for a listing.
	everListed sync.Map
}

type listing struct {
	listed map[uri.URI]bool // false for a file that looks like a test, but that the project leaves out
	err    error
}

// files returns all of a project's test files, or if one is given, that one if it is among them.
// Only a file in the project's own folder is looked for when it is new.
func (l *listings) files(project *workspace.Workspace, only uri.URI) ([]uri.URI, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.byProject[project.ProjectFile()]
	if only == "" || known == nil {
		files := l.read(project)
		known = l.byProject[project.ProjectFile()]
		if only == "" {
			return files, known.err
		}
	}
	if !only.IsFile() {
		return nil, known.err
	}
	if outline, _ := project.Tests(only.FsPath()); outline == nil {
		return nil, known.err
	}
	if _, wasSeen := known.listed[only]; !wasSeen && filepath.IsLocal(project.Rel(only.FsPath())) {
		files := l.read(project)
		known = l.byProject[project.ProjectFile()]
		known.listed[only] = slices.Contains(files, only)
	}
	if !known.listed[only] {
		return nil, known.err
	}
	return []uri.URI{only}, known.err
}

func (l *listings) read(project *workspace.Workspace) (files []uri.URI) {
	names, err := project.TestFiles()
	fresh := &listing{listed: map[uri.URI]bool{}, err: err}
	for _, name := range names {
		file := uri.File(project.Abs(name))
		files = append(files, file)
		fresh.listed[file] = true
		l.everListed.Store(file, nil)
	}
	if l.byProject == nil {
		l.byProject = map[string]*listing{}
	}
	l.byProject[project.ProjectFile()] = fresh
	return files
}

func (l *listings) has(file uri.URI) bool {
	_, has := l.everListed.Load(file)
	return has
}

// treeChanged makes the client ask for the whole test tree again.
func (s *server) treeChanged(ctx context.Context) {
	s.listings.mu.Lock()
	clear(s.listings.byProject)
	s.listings.mu.Unlock()
	s.client.notify(ctx, methodTestsChanged, testsParams{})
}
