// Package project reads a Rojo project into a tree of instances.
//
// The tree is a pure function of the files and the unsaved editor
// buffers. Folders are read in parallel, yet the tree, the warnings and the choice
// of error are the same on every run. Every error is a *diag.Diagnostic.
//
// Inside the package, as in tree.Origin, a path is relative to the root
// project's folder and written with "/".
package project

import (
	"cmp"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/trust"
)

// Project is a project file and everything that it covers, as read at one moment.
type Project struct {
	File     string // absolute
	Dir      string // File's folder
	Name     string
	Root     *tree.Instance
	Settings Settings
	Warnings []*diag.Diagnostic // sorted by file and line
	Absent   []Absent           // in the tree's order
	// Links says where ".", each $path and each link in a folder lead: see RealPath.
	Links map[string]string
	// Outside lists the files and folders beyond the repository that were read, free of links.
	Outside []string
}

// Options adjusts how a project is read.
type Options struct {
	// Overlay holds unsaved text, by path: absolute, or relative to the project's
	// folder. A file in it need not exist on disk.
	Overlay map[string]string
	// TolerateAbsentPaths makes a $path that leads nowhere a warning, not an error.
	TolerateAbsentPaths bool
	// OmitSources leaves script files unread, for those who need only the tree's shape.
	OmitSources bool
	// Extra names files and folders outside the tree that a Reloader also watches: absolute, or
	// relative to the project's folder, and written with "/". It is called at each load.
	Extra func() []string
}

// Load reads the project that a file describes.
func Load(file string, options Options) (*Project, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil, unreadable(file, err)
	}
	l := loader{loadState: newLoadState(RealDir(absolute), options), part: &part{}}
	return l.project(absolute)
}

// RealDir returns the folder that the paths in a project file start from. It is
// free of links, so that ".." leads where it does for any other program.
func RealDir(file string) string { return (&files{}).identity(filepath.Dir(file)) }

// LoadSettings reads the settings of a project file, given by its absolute path, and none of its tree.
func LoadSettings(file string) (Settings, error) {
	l := loader{loadState: newLoadState(RealDir(file), Options{}), part: &part{}}
	manifest, err := l.rootManifest(file)
	if err != nil {
		return Settings{}, err
	}
	return manifest.settings, nil
}

func (l *loader) rootManifest(file string) (*manifest, error) {
	name := filepath.Base(file)
	if _, err := l.kind(name); err != nil {
		return nil, err
	}
	if l.isPrivate(name) {
		return nil, trust.Private(name)
	}
	l.noteLink(".")
	if l.identity(name) != l.onDisk(name) {
		l.noteLink(name)
	}
	return l.readManifest(name, projectStem(name))
}

func (l *loader) project(file string) (*Project, error) {
	manifest, err := l.rootManifest(file)
	if err != nil {
		return nil, err
	}
	root, err := l.projectRoot(scope{}, manifest)
	if err != nil {
		return nil, err
	}
	l.finish(root)
	if root == nil || l.part.isPlaceholder() {
		return nil, l.emptyProject(manifest)
	}
	outside := l.listOutside()
	return &Project{
		File: file, Dir: filepath.Dir(file), Name: manifest.name, Root: l.part.instance, Settings: manifest.settings,
		Warnings: l.sortedWarnings(), Absent: l.part.absences(), Links: l.part.note().links, Outside: outside,
	}, nil
}

// RealPath returns the absolute path, free of symbolic links, of a file or folder that an Origin names.
func (p *Project) RealPath(name string) string {
	for above := name; above != "."; above = parent(above) {
		if real, found := p.Links[above]; found {
			return filepath.Join(real, filepath.FromSlash(name[len(above):]))
		}
	}
	return (&files{root: cmp.Or(p.Links["."], p.Dir)}).onDisk(name)
}

func (l *loader) noteLink(name string) { lazymap.Set(&l.part.note().links, name, l.identity(name)) }

// AsPlace returns a project whose root is a DataModel. A model is mounted in
// ReplicatedStorage under the project's name, and a lone service in the game.
// A place is returned as it is.
func AsPlace(p *Project) *Project {
	if p.Root.Class == "DataModel" {
		return p
	}
	mounted := *p.Root
	service, mount := &mounted, []string{mounted.Class}
	if api.IsService(mounted.Class) {
		mounted.Name = mounted.Class
	} else {
		const storage = "ReplicatedStorage"
		service = &tree.Instance{Name: storage, Class: storage, Children: []*tree.Instance{p.Root}, KeepsUnknownChildren: true}
		mount = []string{storage, p.Root.Name}
	}

	place := *p
	place.Root = &tree.Instance{Name: p.Name, Class: "DataModel", Children: []*tree.Instance{service}, KeepsUnknownChildren: true}
	place.Absent = nil
	for _, absent := range p.Absent {
		absent.Instance = append(mount[:len(mount):len(mount)], absent.Instance...)
		place.Absent = append(place.Absent, absent)
	}
	return &place
}
