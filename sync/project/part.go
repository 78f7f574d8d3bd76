package project

import (
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/lazymap"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// A part is the work of one folder entry, one $path or one node of a project
// file: the instance that it made, and what it read to make it.
//
// Parts nest as instances do, and are as immutable once finished. A later load
// reuses each one that no change affects, and so visits only the
// folders on the way to a change, at one map look-up for each of their entries.
// Nodes are always built again, which costs a parse of their project file.
type part struct {
	key   string // orders it among its parent's parts
	path  string // empty for a node
	scope string // its scope's signature
	depth int32
	// entries counts towards maxEntries, here and below.
	entries  int32
	instance *tree.Instance // nil when it makes none
	reads    []read
	parts    []*part // in a load that failed, some may be nil
	notes    *notes  // most have none
}

// notes gathers what is rare, from a part and from all below it.
type notes struct {
	warnings    []*diag.Diagnostic
	absence     absence // of the part itself
	absentBelow []Absent
	links       map[string]string
	// outside lists the paths that were read and are not at or below the part's own.
	outside []string
}

// A node's $path sorts before its children, and neither is taken for a folder's entry.
const (
	mountKey      = ""
	nodeKeyPrefix = "/"
)

func newPart(key, path string, s scope) *part {
	return &part{key: key, path: path, scope: s.signature, depth: int32(s.depth)}
}

func (p *part) note() *notes {
	if p.notes == nil {
		p.notes = &notes{}
	}
	return p.notes
}

// child returns the part with a key, or nil. It is most likely where it was before.
func (p *part) child(key string, likely int) *part {
	if p == nil {
		return nil
	}
	if likely < len(p.parts) && p.parts[likely].key == key {
		return p.parts[likely]
	}
	if i, found := slices.BinarySearchFunc(p.parts, key, func(p *part, key string) int { return strings.Compare(p.key, key) }); found {
		return p.parts[i]
	}
	return nil
}

func (l *loader) addPart(p *part) *part {
	l.part.parts = append(l.part.parts, p)
	return p
}

// canReuse reports whether building a part of the last load again, in a folder, would give the same.
func (l *loader) canReuse(before *part, s scope, dir string) bool {
	if before == nil || before.scope != s.signature || int(before.depth) != s.depth || parent(before.path) != dir {
		return false
	}
	return !l.changes.affects(before.path) && (before.notes == nil || !slices.ContainsFunc(before.notes.outside, l.changes.affects))
}

// build fills in a new part, with a loader of its own.
func (l *loader) build(p, before *part, work func(*loader) (*tree.Instance, error)) error {
	inner := &loader{l.loadState, p, before}
	instance, err := work(inner)
	if err == nil {
		inner.finish(instance)
	}
	return err
}

func (l *loader) finish(instance *tree.Instance) {
	p := l.part
	p.instance = instance
	if l.before != nil {
		p.instance = share(l.before.instance, instance, len(p.parts) == 0)
	}
	for _, child := range p.parts {
		p.entries += child.entries
		if child.notes != nil {
			p.takeNotes(child.notes)
		}
	}
	if l.changes == nil {
		p.parts = nil
		return
	}
	p.listOutside()
	if len(p.parts) == 0 {
		// It is built again only when its own file changes, so a second copy of its text is not needed.
		for i := range p.reads {
			if p.reads[i].of == fileContent {
				p.reads[i].result = nil
			}
		}
	}
}

func (p *part) takeNotes(below *notes) {
	if below.warnings != nil {
		p.note().warnings = append(p.note().warnings, below.warnings...)
	}
	for name, real := range below.links {
		lazymap.Set(&p.note().links, name, real)
	}
}

func (p *part) listOutside() {
	add := func(name string) {
		if name != "" && p.path != "." && !paths.HasPrefix(name, p.path) {
			p.note().outside = append(p.note().outside, name)
		}
	}
	for i := range p.reads {
		add(p.reads[i].path)
	}
	for _, child := range p.parts {
		add(child.path)
		if child.notes != nil {
			for _, name := range child.notes.outside {
				add(name)
			}
		}
	}
}

// adopt makes a part's instance the last child of the one being built.
func (l *loader) adopt(instance *tree.Instance, child *part) {
	if child.instance == nil {
		return
	}
	for _, absent := range child.absences() {
		absent.Instance = append([]string{child.instance.Name}, absent.Instance...)
		l.part.note().absentBelow = append(l.part.note().absentBelow, absent)
	}
	if !child.isPlaceholder() {
		instance.Children = append(instance.Children, child.instance)
	}
}

// inherit returns a copy of a part's instance, for the part being built to make its own.
func (l *loader) inherit(from *part) *tree.Instance {
	if from.instance == nil {
		return nil
	}
	if from.notes != nil {
		l.part.note().absence, l.part.note().absentBelow = from.notes.absence, slices.Clip(from.notes.absentBelow)
	}
	instance := *from.instance
	instance.Properties = maps.Clone(instance.Properties)
	instance.Children = slices.Clip(instance.Children)
	instance.Origin.Projects = slices.Clip(instance.Origin.Projects)
	return &instance
}
