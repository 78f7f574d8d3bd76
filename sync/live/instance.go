package live

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// An instance is our copy of one of Studio's, as the plugin last reported it. Only the instances that the project
// covers and their children are copied, so a large map that exists only in Studio costs one instance here.
type instance struct {
	id       syncwire.ID
	parent   *instance
	children []*instance
	link     *link

	name, class, source, runContext string
	digest                          string // hash of the source, while the source itself is not fetched yet

	opened bool // its children are known
	added  bool // it was created while we were connected
	// written is true once a file was created for it. If it is still untracked then, the project ignores that file.
	written        bool
	writeError     string // why no file could be created for it
	backedUpDigest string // hash of the source that was last backed up for a conflict

	// settings are read only just before a file is created for it.
	settings     []syncwire.Setting
	settingsRead bool
}

func (s *instance) moveTo(parent *instance) {
	if s.parent == parent {
		return
	}
	if s.parent != nil {
		s.parent.children = without(s.parent.children, s)
	}
	s.parent = parent
	if parent != nil {
		parent.children = append(parent.children, s)
	}
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// walk visits s and its descendants, parents first.
func (s *instance) walk(visit func(*instance)) {
	visit(s)
	for _, child := range s.children {
		child.walk(visit)
	}
}

func (s *instance) size() (n int) {
	s.walk(func(*instance) { n++ })
	return n
}

// path returns the names from a service down to s.
func (s *instance) path() []string {
	if s.parent == nil {
		return nil
	}
	return append(s.parent.path(), s.name)
}

func (s *instance) String() string { return strings.Join(s.path(), ".") }

// isFixed reports whether Roblox itself created s. Sync never deletes or moves such an instance.
func (s *instance) isFixed() bool {
	return api.IsEngineMade(s.class) || s.class == "Camera" && s.parent != nil && s.parent.class == "Workspace"
}

func isScriptOrFolder(class string) bool { return class == "Folder" || tree.IsScript(class) }

func (s *instance) isUntracked() bool {
	if s.link != nil || s.parent == nil || s.parent.link == nil || s.parent.link.file == nil || s.isFixed() {
		return false
	}
	owner := s.parent.link
	return !owner.keepsUnknown() || s.added && isScriptOrFolder(s.class) && owner.file.Origin.Dir != ""
}
