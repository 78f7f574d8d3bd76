package live

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A link ties together the three versions of one instance: in the files, in Studio and in the
// base. Any of them may be missing. Links form a tree with the same shape as the files.
type link struct {
	key      int
	parent   *link
	children []*link
	name     string

	file   *tree.Instance
	studio *instance
	base   record
	// applied is the file whose settings were last sent to Studio on this connection, or nil.
	applied *tree.Instance

	reread     bool   // its children were moved, so relink it even if its file is unchanged
	moved      bool   // its file was just moved here, and should appear in the next snapshot
	writeError string // why Studio's change could not be written to the files
}

const rootKey = 1

func byKey(a, b *link) int { return a.key - b.key }

func (l *link) class() string {
	if l.file != nil {
		return l.file.Class
	}
	return l.base.Class
}

func (l *link) keepsUnknown() bool {
	return l.parent == nil || l.file != nil && l.file.KeepsUnknownChildren
}

func (l *link) String() string {
	if l.parent == nil || l.parent.parent == nil {
		return l.name
	}
	return l.parent.String() + "." + l.name
}

func (l *link) walk(visit func(*link)) {
	visit(l)
	for _, child := range l.children {
		child.walk(visit)
	}
}

// find returns the first of l and its descendants that matches, or nil.
func (l *link) find(matches func(*link) bool) *link {
	if matches(l) {
		return l
	}
	for _, child := range l.children {
		if found := child.find(matches); found != nil {
			return found
		}
	}
	return nil
}

// "Content" below means the class and the source.

func (l *link) contentMatches() bool {
	return l.file.Class == l.studio.class && l.file.Source() == l.studio.source
}

func (l *link) editedInFiles() bool {
	return l.file.Class != l.base.Class || diff.Digest(l.file.Source()) != l.base.Text
}

func (l *link) editedInStudio() bool {
	return l.studio.class != l.base.Class || diff.Digest(l.studio.source) != l.base.Text
}

func (l *link) renamedInFiles() bool { return l.name != string(l.base.Name) }

func (l *link) movedInStudio() bool {
	return l.parent != nil && !l.studio.isFixed() && (l.studio.parent != l.parent.studio || l.studio.name != string(l.base.Name))
}

// changedInStudio reports whether l itself was edited, moved or deleted in Studio since the last sync.
func (l *link) changedInStudio() bool {
	if l.studio == nil {
		return l.file != nil && l.base.hasContent()
	}
	return l.editedInStudio() || l.movedInStudio()
}

// changedInFiles reports whether l or a descendant was added or changed in the files since the last sync.
func (l *link) changedInFiles() bool {
	return nil != l.find(func(l *link) bool {
		return l.file != nil && (l.editedInFiles() || l.renamedInFiles() || diff.SettingsOf(l.file).Digest() != l.base.Settings)
	})
}

func (l *link) traitsInStudio() diff.Traits {
	if l.base.hasContent() || l.file == nil {
		return diff.Traits{Class: l.base.Class, Content: l.base.Text}
	}
	return diff.Traits{Class: l.file.Class, Content: diff.Digest(l.file.Source())}
}

func (l *link) traitsInFiles() diff.Traits {
	if l.file == nil {
		return diff.Traits{Class: l.base.Class, File: l.base.File, Content: l.base.Text + l.base.Settings}
	}
	return traitsOf(l.file)
}

func traitsOf(file *tree.Instance) diff.Traits {
	return diff.Traits{Class: file.Class, File: scriptFile(file), Content: diff.Digest(file.Source()) + diff.SettingsOf(file).Digest()}
}

// loadLinks makes a link for each record of the base.
func (r *reconciler) loadLinks() {
	r.root = &link{key: rootKey}
	r.lastKey = rootKey
	links := map[int]*link{rootKey: r.root}
	keys := slices.Sorted(maps.Keys(r.base.records))
	for _, key := range keys {
		if key != rootKey {
			links[key] = &link{key: key}
		}
		links[key].base = r.base.records[key]
		links[key].name = string(r.base.records[key].Name)
		r.lastKey = max(r.lastKey, key)
	}
	for _, key := range keys {
		if l, parent := links[key], links[links[key].base.Parent]; parent != nil && l != r.root {
			l.parent = parent
			parent.children = append(parent.children, l)
		}
	}
	r.root.walk(func(l *link) {
		r.toCompare.add(l)
		if r.base.inherited {
			r.inherit(l)
		} else if l.base.Studio != 0 {
			r.knownIDs[l.base.Studio] = l
		}
	})
	r.base.records = nil
}

// inherit takes over a record from an earlier Studio session, whose instance ids are no longer valid.
func (r *reconciler) inherit(l *link) {
	l.base.Studio = 0
	r.base.put(l.base)
	// Siblings with the same name may be matched differently this time, so their settings are compared again.
	named := map[string]*link{}
	for _, child := range l.children {
		if other := named[child.name]; other != nil {
			other.base.Settings, child.base.Settings = "", ""
		}
		named[child.name] = child
	}
}

// prune drops the links that have no file and nothing to delete in Studio. An instance that
// the user moved in Studio is not deleted with its file: it becomes untracked.
func (r *reconciler) prune() {
	for _, l := range r.linksToCompare() {
		switch {
		case l.file != nil || !r.toCompare.has(l):
		case l.studio == nil, l.moved, !l.base.hasContent(), l.movedInStudio(), l.studio.isFixed() && len(l.children) == 0:
			r.drop(l)
		}
		l.moved = false
	}
}

// drop forgets l and its descendants, and leaves their instances in Studio alone.
func (r *reconciler) drop(l *link) {
	l.parent.children = without(l.parent.children, l)
	l.parent.mustReread()
	l.walk(func(l *link) {
		if s := l.studio; s != nil {
			if r.unverified.has(l) {
				r.unverified.add(s)
			}
			s.link, l.studio = nil, nil
			if s.parent != nil && s.parent.link != nil {
				r.toMatch.add(s.parent.link)
			}
		}
		r.base.drop(l.base)
		l.file = nil
		delete(r.toCompare, l)
		delete(r.refused, l)
	})
}

func (l *link) mustReread() {
	for ; l != nil; l = l.parent {
		l.reread = true
	}
}

// updateRecord changes l's record in the base.
func (r *reconciler) updateRecord(l *link, change func(*record)) {
	old := l.base
	l.base.Key = l.key
	change(&l.base)
	r.base.replace(old, l.base)
}

func (r *reconciler) recordPosition(l *link) {
	r.updateRecord(l, func(b *record) {
		if l.parent != nil {
			b.Parent = l.parent.key
			b.Name = syncwire.Text(l.name)
		}
	})
}

// recordContent records Studio's class and source as synced. The file must have the same.
func (r *reconciler) recordContent(l *link) {
	r.updateRecord(l, func(b *record) {
		b.Class = l.studio.class
		b.Text = diff.Digest(l.studio.source)
		b.File = scriptFile(l.file)
	})
}
