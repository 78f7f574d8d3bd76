package pull

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
)

// filesOf returns what to remove so that a folder's entry makes no instance. Files that
// make none, such as a README, are not the place's to delete, and then whole is false.
func (p *planner) filesOf(old *tree.Instance, instancePath string) (files []string, whole bool) {
	entry := entryOf(old.Origin)
	info, err := os.Lstat(p.onDisk(entry))
	if err != nil || p.ignoresTree(instancePath) || !p.allows(entry, info.IsDir()) {
		return nil, false
	}
	// What a link leads to, and what a project file mounts from elsewhere, may have other users.
	if !info.IsDir() {
		files = []string{entry}
		for _, meta := range old.Origin.Meta {
			if len(old.Origin.Projects) == 0 && old.Origin.Dir == "" && p.allows(meta, false) {
				files = append(files, meta)
			}
		}
		return files, true
	}

	own := map[string]bool{}
	p.collectFiles(old, instancePath, own)
	files, whole = p.removableFiles(entry, own)
	if !whole {
		p.warn(entry, "this folder stays, because it holds files that are not the place's", "Remove it yourself, if they can go.")
	}
	return files, whole
}

// collectFiles notes the files and folders that an instance and its descendants are read from.
func (p *planner) collectFiles(old *tree.Instance, instancePath string, own map[string]bool) {
	if p.ignoresTree(instancePath) {
		return
	}
	origin := old.Origin
	for _, name := range slices.Concat([]string{origin.File, origin.Dir, entryOf(origin)}, origin.Meta, origin.Projects) {
		own[name] = true
	}
	for _, child := range old.Children {
		p.collectFiles(child, pathOf(instancePath, child.Name), own)
	}
}

// removableFiles returns the folder itself if all in it can go.
func (p *planner) removableFiles(dir string, own map[string]bool) (files []string, whole bool) {
	entries, err := atomicfile.ReadDir(p.onDisk(dir))
	whole = err == nil
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case isPlaceholderOrClutter(entry):
		case !own[name] || !p.allows(name, entry.IsDir()):
			whole = false
		case entry.IsDir():
			inner, all := p.removableFiles(name, own)
			files, whole = append(files, inner...), whole && all
		default:
			files = append(files, name)
		}
	}
	if whole {
		return []string{dir}, true
	}
	// Without its project file, a folder that stays would be read in another way.
	if slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, path.Join(dir, wrapperFile)) }) {
		return nil, false
	}
	return files, false
}

func isPlaceholderOrClutter(entry fs.DirEntry) bool {
	return !entry.IsDir() && (entry.Name() == placeholder || state.IsClutter(entry.Name()))
}
