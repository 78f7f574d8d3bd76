package pull

// This file keeps scripts out of binary models, where no editor or diff shows them.
// An instance with scripts below it becomes a folder, and its children get files of their own.

import (
	"path"
	"slices"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/sync/project"
)

// needsFolder reports whether a folder would give a script below an item its own file, and lose nothing.
func (p *planner) needsFolder(it *item) bool {
	if it.needsFolder == nil {
		it.needsFolder = new(slices.ContainsFunc(it.children, p.showsScript) && p.canLeaveModel(it))
	}
	return *it.needsFolder
}

// showsScript reports whether an item is a script's file, or a folder with one, once it is out of its parent's model.
func (p *planner) showsScript(it *item) bool {
	if !tree.IsScript(it.class) {
		return p.needsFolder(it)
	}
	_, isText := it.content()
	return isText && p.canLeaveModel(it)
}

// canLeaveModel reports whether text files can hold all that a binary model would of an item itself.
func (p *planner) canLeaveModel(it *item) bool {
	for name := range it.attributes {
		if isRobloxs(name) || !utf8.ValidString(name) {
			return false
		}
	}
	hasReferences := false
	if p.rules.IgnoreReferents {
		it.walk(func(inner *item) { hasReferences = hasReferences || inner.refs != nil })
	}
	hasBadName := slices.ContainsFunc(it.children, func(child *item) bool { return !utf8.ValidString(child.name) })
	return !hasReferences && !hasBadName && p.settingsFitJSON(it, nil)
}

// hasEditedScript reports whether the place has added or changed a script below an item.
func (p *planner) hasEditedScript(it *item) bool {
	return slices.ContainsFunc(it.children, func(child *item) bool {
		if tree.IsScript(child.class) && !child.frozen {
			text, _ := child.content()
			if child.old == nil || text != sourceText(child.old.Source()) {
				return true
			}
		}
		return p.hasEditedScript(child)
	})
}

// warnOfHiddenScripts names the scripts in a new binary model.
func (p *planner) warnOfHiddenScripts(model *item) {
	model.walk(func(it *item) {
		if it != model && tree.IsScript(it.class) {
			p.warn(it, "it is inside a binary model, because text files cannot hold it or what it is in, such as a mesh", "To get a source file, move the script up in Studio, into a Model or a Folder.")
		}
	})
}

// keepsOrder reports whether an item's folder lists its children in order, as a model would have kept them.
func (p *planner) keepsOrder(it *item) bool {
	if it.old == nil {
		return it.parent.isOrdered || !tree.IsScript(it.class) && p.needsFolder(it) && !p.isPlainFolder(it)
	}
	return p.orderFile(it) != ""
}

// orderFile returns the meta file in which an item's folder has its order, or nothing.
func (p *planner) orderFile(it *item) string {
	for _, file := range slices.Backward(it.at.Meta) {
		if path.Dir(file) == it.at.Dir && p.document(file).top().has(project.OrderKey) {
			return file
		}
	}
	return ""
}

func (p *planner) writeOrder(it *item) {
	var entries []string
	for _, child := range it.children {
		if entry := entryOf(child.at); child.placed && path.Dir(entry) == it.at.Dir {
			entries = append(entries, path.Base(entry))
		}
	}
	file := p.orderFile(it)
	if file == "" {
		file = metaFile(it.at, it.name)
	}
	if p.documents[file] == nil {
		p.documents[file] = newDocument()
	}
	p.documents[file].top().setStrings(project.OrderKey, entries)
	p.fill(it.at.Dir)
}
