package live

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/roblox/tree"
)

// relink points l and its descendants at a new snapshot of the files. It skips subtrees that have not changed.
func (r *reconciler) relink(l *link, file *tree.Instance) {
	old := l.file
	if old == file && !l.reread {
		return
	}
	l.file = file
	l.reread = false
	r.toCompare.add(l)
	r.refs.index(l, old)
	r.byHand.index(l)
	if old == nil || file == nil || old.KeepsUnknownChildren != file.KeepsUnknownChildren {
		r.toMatch.add(l)
	}

	var files []*tree.Instance
	if file != nil {
		files = file.Children
	}
	isSame := func(l *link, file *tree.Instance) bool { return l.file == file && !l.reread }
	start, end := 0, 0
	shortest := min(len(l.children), len(files))
	for start < shortest && isSame(l.children[start], files[start]) {
		start++
	}
	for start+end < shortest && isSame(l.children[len(l.children)-1-end], files[len(files)-1-end]) {
		end++
	}
	found, lost := r.relinkChildren(l, l.children[start:len(l.children)-end], files[start:len(files)-end])
	l.children = append(slices.Replace(l.children, start, len(l.children)-end, found...), lost...)
}

// relinkChildren returns a link for each file, and the links that are left with none.
func (r *reconciler) relinkChildren(parent *link, links []*link, files []*tree.Instance) (found, lost []*link) {
	matches := diff.Match(diff.Siblings{
		Len:    len(links),
		Name:   func(i int) string { return links[i].name },
		Traits: func(i int) diff.Traits { return links[i].traitsInFiles() },
	}, diff.Siblings{
		Len:    len(files),
		Name:   func(i int) string { return files[i].Name },
		Traits: func(i int) diff.Traits { return traitsOf(files[i]) },
	})
	found = make([]*link, len(files))
	taken := make([]bool, len(links))
	for i, match := range matches {
		if match != diff.None {
			found[i] = links[match]
			taken[match] = true
		}
	}
	for i, l := range links {
		if !taken[i] {
			lost = append(lost, l)
		}
	}
	lost = matchRenames(lost, files, found)

	for i, file := range files {
		if found[i] == nil {
			r.lastKey++
			found[i] = &link{key: r.lastKey, parent: parent}
			r.toMatch.add(parent)
		}
		found[i].name = file.Name
		r.relink(found[i], file)
	}
	for _, l := range lost {
		r.relink(l, nil)
	}
	return found, lost
}

// matchRenames treats a new file with the same content as a deleted one as a rename. The
// instance is then reused, and its script tab stays open.
func matchRenames(lost []*link, files []*tree.Instance, found []*link) (stillLost []*link) {
	if !slices.Contains(found, nil) {
		return lost
	}
	vanished := map[string]*link{}
	for _, l := range lost {
		if l.file != nil && l.studio != nil && !l.moved && !l.studio.isFixed() {
			vanished[renameKey(l.file)] = l
		}
	}
	renamed := set[*link]{}
	for i, file := range files {
		if found[i] == nil && len(vanished) > 0 {
			key := renameKey(file)
			found[i] = vanished[key]
			renamed.add(found[i])
			delete(vanished, key)
		}
	}
	return slices.DeleteFunc(lost, renamed.has)
}

func renameKey(file *tree.Instance) string {
	parts := []string{file.Class, traitsOf(file).Content}
	for _, child := range file.Children {
		parts = append(parts, child.Name)
	}
	return strings.Join(parts, "\x00")
}
