package lsp

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/paths"
)

// settings come as initialization options, and later as the section "rbxls".
type settings struct {
	Project      string  `json:"project"`
	Continuous   bool    `json:"continuous"`
	Sync         bool    `json:"sync"`
	Players      int     `json:"players"`
	Duration     float64 `json:"duration"`
	HuntDuration float64 `json:"huntDuration"`
}

// setup is the editor's settings and folders at one moment. It never changes.
type setup struct {
	settings
	initial settings // what a later change leaves out goes back to this
	folders []string
}

func settingsFormatError(err error) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, `rbxls's settings must look like {"project": "test.project.json", "continuous": true}: %v`, err)
}

func (s *server) configure(params *protocol.InitializeParams) error {
	initial := settings{Sync: true}
	if err := decodeObject(params.InitializationOptions, &initial); err != nil {
		return settingsFormatError(err)
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Some clients send nothing else.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.projects.setup.Store(&setup{initial, initial, pathsOf(folders)})
	return nil
}

func pathsOf(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, folder.URI.FsPath())
		}
	}
	return paths
}

func (s *server) DidChangeConfiguration(ctx context.Context, params *protocol.DidChangeConfigurationParams) error {
	next := *s.projects.setup.Load()
	var sections struct {
		Ours protocol.LSPAny `json:"rbxls"`
	}
	err := decodeObject(params.Settings, &sections)
	if err == nil && sections.Ours != nil {
		next.settings = next.initial
		err = decodeObject(sections.Ours, &next.settings)
	}
	if err != nil {
		s.client.show(ctx, protocol.MessageTypeError, settingsFormatError(err).Error())
		return nil
	}
	s.changeSetup(ctx, &next)
	return nil
}

func (s *server) DidChangeWorkspaceFolders(ctx context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	next := *s.projects.setup.Load()
	removed := pathsOf(params.Event.Removed)
	next.folders = slices.DeleteFunc(slices.Clone(next.folders), func(folder string) bool { return slices.Contains(removed, folder) })
	next.folders = append(next.folders, pathsOf(params.Event.Added)...)
	s.changeSetup(ctx, &next)
	return nil
}

func (s *server) changeSetup(ctx context.Context, next *setup) {
	s.projects.setup.Store(next)
	s.rescanProjects()
	s.client.refreshViews(ctx)
}

// projectFor returns the user's choice of project for a folder's files, or "". A relative
// one counts in each workspace folder that has it, and where none does, in the first.
func (c *setup) projectFor(dir string) string {
	if c.Project == "" || filepath.IsAbs(c.Project) || len(c.folders) == 0 {
		return c.Project
	}
	chosen := filepath.Join(c.folders[0], c.Project)
	for _, folder := range c.folders {
		if _, err := os.Stat(filepath.Join(folder, c.Project)); err != nil {
			continue
		}
		if paths.Within(folder, dir) {
			return filepath.Join(folder, c.Project)
		}
		chosen = ""
	}
	return chosen
}
