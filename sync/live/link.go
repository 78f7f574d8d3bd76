package live

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A link is the identity of one instance across the files, Studio and the base.
// Links are arranged as the files are. Any of the three may be missing.
type link struct {
	key      int
	parent   *link
	children []*link
	name     string

	file   *tree.Instance
	studio *instance
	base   record
	// applied is the file whose settings Studio was last given, if that was on this connection.
	applied *tree.Instance

	reread   bool   // its children were rearranged, so an unchanged file proves nothing
	moved    bool   // its file was just moved here, and must turn up
	obstacle string // why Studio's change did not reach the files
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

// A link's content is its class and its source.

func (l *link) contentAgrees() bool {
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

// changedInStudio reports whether l itself is not in Studio as it was synced, while there is something to decide.
func (l *link) changedInStudio() bool {
	if l.studio == nil {
		return l.file != nil && l.base.hasContent()
	}
	return l.editedInStudio() || l.movedInStudio()
}

// changedInFiles reports whether the files hold anything at or under l that the base does not.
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
func (r *replica) loadLinks() {
	r.root, r.lastKey = &link{key: rootKey}, rootKey
	links := map[int]*link{rootKey: r.root}
	keys := slices.Sorted(maps.Keys(r.base.records))
	for _, key := range keys {
		if key != rootKey {
			links[key] = &link{key: key}
		}
		links[key].base, links[key].name = r.base.records[key], string(r.base.records[key].Name)
		r.lastKey = max(r.lastKey, key)
	}
	for _, key := range keys {
		if l, parent := links[key], links[links[key].base.Parent]; parent != nil && l != r.root {
			l.parent, parent.children = parent, append(parent.children, l)
		}
	}
	r.root.walk(func(l *link) {
		r.unsettled.add(l)
		if r.base.inherited {
			r.inherit(l)
		} else if l.base.Studio != 0 {
			r.awaited[l.base.Studio] = l
		}
	})
	r.base.records = nil
}

// inherit adapts a record from the Studio that saved this place, whose ids mean nothing now.
func (r *replica) inherit(l *link) {
	l.base.Studio = 0
	r.base.put(l.base)
	// Namesakes may pair up differently, so their settings are compared again.
	named := map[string]*link{}
	for _, child := range l.children {
		if other := named[child.name]; other != nil {
			other.base.Settings, child.base.Settings = "", ""
		}
		named[child.name] = child
	}
}

// prune lets go of the links that have no file and nothing to delete in Studio.
// An instance that was moved there outlives its file, as a stray.
func (r *replica) prune() {
	for _, l := range r.inOrder() {
		switch {
		case l.file != nil || !r.unsettled.has(l):
		case l.studio == nil, l.moved, !l.base.hasContent(), l.movedInStudio(), l.studio.isFixed() && len(l.children) == 0:
			r.drop(l)
		}
		l.moved = false
	}
}

// drop forgets l and its descendants, and leaves their instances in Studio alone.
func (r *replica) drop(l *link) {
	l.parent.children = without(l.parent.children, l)
	l.parent.mustReread()
	l.walk(func(l *link) {
		if s := l.studio; s != nil {
			if r.unsure.has(l) {
				r.unsure.add(s)
			}
			s.link, l.studio = nil, nil
			if s.parent != nil && s.parent.link != nil {
				r.unmatched.add(s.parent.link)
			}
		}
		r.base.drop(l.base)
		l.file = nil
		delete(r.unsettled, l)
		delete(r.refused, l)
	})
}

func (l *link) mustReread() {
	for ; l != nil; l = l.parent {
		l.reread = true
	}
}

// agree changes l's record in the base.
func (r *replica) agree(l *link, change func(*record)) {
	old := l.base
	l.base.Key = l.key
	change(&l.base)
	r.base.replace(old, l.base)
}

func (r *replica) agreeOnPlace(l *link) {
	r.agree(l, func(b *record) {
		if l.parent != nil {
			b.Parent, b.Name = l.parent.key, syncwire.Text(l.name)
		}
	})
}

// agreeOnContent records Studio's content, which the file has or has just been given.
func (r *replica) agreeOnContent(l *link) {
	r.agree(l, func(b *record) {
		b.Class, b.Text, b.File = l.studio.class, diff.Digest(l.studio.source), scriptFile(l.file)
	})
}
