package home

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rbxls/rbxls/internal/paths"
)

// PluginFile is the installed plugin's name in PluginsDir. It holds the bridge's secret.
const PluginFile = "rbxls.rbxmx"

// Private is the files and folders that hold the user's secrets and consents.
// No project may read or write them, whatever the user has allowed it.
type Private struct {
	paths []string
	infos []fs.FileInfo
	// ordinary holds the folders that are known to lie in none of them.
	ordinary *sync.Map
}

// FindPrivate returns those that exist now.
func FindPrivate() Private {
	var candidates []string
	current, _ := Dir()
	usual, _ := defaultDir() // RBXLS_HOME may be set for this command alone
	for _, dir := range slices.Compact([]string{current, usual}) {
		if dir != "" {
			candidates = append(candidates, dir, filepath.Join(dir, bridgeFile.name), filepath.Join(dir, consentsFile.name))
		}
	}
	if dir, err := PluginsDir(); err == nil {
		candidates = append(candidates, filepath.Join(dir, PluginFile))
	}
	if runtime.GOOS == "linux" {
		candidates = append(candidates, "/proc") // it shows the environment, with the API key
	}

	p := Private{ordinary: new(sync.Map)}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil {
			p.paths = append(p.paths, path)
			p.infos = append(p.infos, info)
		}
	}
	return p
}

// Names returns the names by which a folder's listing would show them.
func (p Private) Names() []string {
	var names []string
	for _, path := range p.paths {
		names = append(names, filepath.Base(paths.Real(path)))
	}
	return names
}

// Contains reports whether an absolute path leads to one of them, or into one.
// It compares files and not names, so that no other spelling gets past it.
func (p Private) Contains(path string) bool { return p.ContainsReal(paths.Real(path)) }

// ContainsReal is Contains for a path that is free of links.
func (p Private) ContainsReal(path string) bool {
	var below []string
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, known := p.ordinary.Load(path); known {
			break
		}
		below = append(below, path)
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(p.infos, func(private fs.FileInfo) bool { return os.SameFile(private, info) }) {
			// RBXLS_HOME may name a folder that also holds the user's projects.
			return !slices.ContainsFunc(below, holdsProject)
		}
	}
	if len(below) > 1 {
		p.ordinary.Store(below[1], true)
	}
	return false
}

func holdsProject(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.Contains(entry.Name(), ".project.json") })
}
