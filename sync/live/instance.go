package live

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// An instance is one of Studio's, as the plugin last told it. Only those that
// the project covers, and their children, are known: a map that lives in Studio
// alone costs one instance here.
type instance struct {
	id       syncwire.ID
	parent   *instance
	children []*instance
	link     *link

	name, class, source, runContext string
	digest                          string // stands for a source that is withheld, until a survey ends

	opened bool // its children are known
	added  bool // it was made while we watched
	// written says that it was given a file, so being a stray still means that the project does not read it.
	written  bool
	obstacle string // why it has no file
	keptText string // the digest of the source that was last kept for a conflict

	// settings are read only when it is about to get a file.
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

// isFixed reports whether the engine made s, so that sync neither deletes nor moves it.
func (s *instance) isFixed() bool {
	return isEngines(s.class) || s.class == "Camera" && s.parent != nil && s.parent.class == "Workspace"
}

func isEngines(class string) bool {
	info := api.Class(class)
	return info != nil && !info.Creatable
}

func isService(class string) bool {
	info := api.Class(class)
	return info != nil && info.Service
}

func isScript(class string) bool {
	return class == "Script" || class == "LocalScript" || class == "ModuleScript"
}

func isScriptOrFolder(class string) bool { return class == "Folder" || isScript(class) }

func (s *instance) isStray() bool {
	if s.link != nil || s.parent == nil || s.parent.link == nil || s.parent.link.file == nil || s.isFixed() {
		return false
	}
	owner := s.parent.link
	return !owner.keepsUnknown() || s.added && isScriptOrFolder(s.class) && owner.file.Origin.Dir != ""
}
