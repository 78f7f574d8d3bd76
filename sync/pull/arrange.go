package pull

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/sync/project"
)

// keepFiles leaves an item in the files that it has.
func (p *planner) keepFiles(it *item, naming project.Naming) {
	it.at = it.old.Origin
	it.placed = true
	p.enterProjects(it, naming)
	if it.at.Dir != "" && p.ignores(it.at.Dir) || !it.frozen && !it.keepsClass() && !p.changeClass(it) {
		freeze(it)
	}
	p.arrangeChildren(it)
}

// freeze leaves an item and all below it unchanged.
func freeze(top *item) {
	top.walk(func(it *item) {
		it.frozen = true
		it.gone = nil
		it.children = slices.DeleteFunc(it.children, func(child *item) bool { return child.old == nil })
	})
}

// enterProjects finds an item's nodes, and the naming that holds inside them.
func (p *planner) enterProjects(it *item, naming project.Naming) {
	it.nodes = make([]object, len(it.at.Projects))
	for i, file := range slices.Backward(it.at.Projects) {
		if it.parent != nil && slices.Contains(it.parent.at.Projects, file) {
			above := slices.Index(it.parent.at.Projects, file)
			it.nodes[i] = it.parent.nodes[above].find(it.name)
			naming = it.parent.namings[above]
		} else {
			doc := p.document(file)
			it.nodes[i] = doc.top().find("tree")
			naming, _ = naming.Within(file, doc.text()) // it has just been loaded
		}
		it.namings = append(it.namings, naming)
		if it.nodes[i].Object == nil {
			p.fail(file, errChanged)
			it.nodes[i] = newDocument().top()
		}
	}
	slices.Reverse(it.namings)
	it.naming = naming
}

// changeClass swaps a folder's init file. Nothing else takes another class in place.
func (p *planner) changeClass(it *item) bool {
	isFixed := api.IsEngineMade(it.old.Class) || slices.ContainsFunc(it.nodes, func(node object) bool { return node.has("$className") })
	next := tree.Origin{Dir: it.at.Dir, Meta: it.at.Meta, Projects: it.at.Projects}
	_, isText := it.content()
	if suffixes := p.initSuffixes(it, it.naming); isText && len(suffixes) > 0 {
		next.File = path.Join(next.Dir, "init"+suffixes[0])
		next.Format, _ = it.naming.Read(next.File)
	}
	if it.at.Dir == "" || isFixed || tree.IsScript(it.class) && next.File == "" {
		p.warn(it, "its class in the place is not the one that the project gives it, so it was left out", "Change the class in the project's files.")
		return false
	}
	for _, file := range []string{it.at.File, next.File, metaFile(next, it.name)} {
		if file != "" && !p.allows(file, false) {
			return false
		}
	}
	// An init file that lost to this one would take its place.
	for _, entry := range p.entries(it.at.Dir) {
		if _, isMeta := project.MetaStem(entry.Name()); project.DescribesFolder(entry.Name()) && !isMeta && !entry.IsDir() {
			p.remove(path.Join(it.at.Dir, entry.Name()))
		}
	}
	it.formerFile = it.at.File
	it.at = next
	return true
}

func (p *planner) arrangeChildren(it *item) {
	var withoutNodes []*item // those that no node describes
	for _, child := range it.children {
		if child.old != nil && isNode(it.old, child.old) {
			p.keepFiles(child, it.naming)
		} else {
			withoutNodes = append(withoutNodes, child)
		}
	}
	switch {
	case it.at.Dir != "":
		it.isOrdered = p.keepsOrder(it)
		p.arrangeFolder(it, withoutNodes)
	case it.at.Format == "jsonModel" || isBinaryModel(it.at.Format):
		it.holder = it
		for _, child := range withoutNodes {
			child.walk(func(inner *item) { inner.placed, inner.holder, inner.at.Format = true, it, it.at.Format })
		}
	default:
		for _, child := range withoutNodes {
			p.warnIfLost(child)
		}
	}
}

// warnIfLost names an item that gets no files, unless every place has it as it is.
func (p *planner) warnIfLost(it *item) {
	switch {
	case it.next == nil:
	case hasContent(it.parent.next, it.next):
		p.warn(it, "left out, because the project has no folder for it", `To pull it, give it or its parent a node whose "$path" is a folder.`)
	case hasSettings(it.next):
		p.warn(it, "its properties were left out, because the project has no node for it", `To pull them, add a node with its name. To hide this, list it in "ignoreTrees".`)
	}
}

// A folder knows the names that are taken in it, as a system that ignores case sees them.
type folder struct {
	dir    string
	naming project.Naming
	// entries counts the files and folders, and stems the instances, which share a meta file if they share a name.
	entries, stems map[string]int
	wrappers       map[string]int // the last number given to each name
	siblings       int
}

func (f *folder) count(entries []string, n int) {
	for _, entry := range entries {
		if path.Dir(entry) == f.dir {
			f.entries[state.FoldName(path.Base(entry))] += n
		}
	}
}

func (f *folder) isFree(entry string) bool { return f.entries[state.FoldName(path.Base(entry))] <= 0 }

func (p *planner) arrangeFolder(it *item, children []*item) {
	f := &folder{it.at.Dir, it.naming, map[string]int{}, map[string]int{}, map[string]int{}, len(children)}
	for _, old := range it.gone {
		files, whole := p.filesOf(old, it.pathTo(old.Name))
		p.remove(files...)
		if !whole {
			f.stems[state.FoldName(old.Name)]++
		}
	}
	var withoutFiles []*item
	for _, child := range children {
		if child.old != nil && p.fits(child) {
			f.stems[state.FoldName(child.name)]++
			p.keepFiles(child, it.naming)
		} else if child.old != nil || it.class != "DataModel" || hasContent(it.next, child.next) {
			withoutFiles = append(withoutFiles, child)
		} else {
			p.warnIfLost(child)
		}
	}
	if len(withoutFiles) > 0 {
		for _, entry := range p.entries(f.dir) {
			f.count([]string{path.Join(f.dir, entry.Name())}, 1)
		}
	}
	for _, child := range withoutFiles {
		if !p.assignFiles(child, f) && child.old != nil {
			f.stems[state.FoldName(child.name)]++
			freeze(child)
			p.keepFiles(child, it.naming)
		}
	}
}

// assignFiles gives an item new files in a folder, instead of any that it had.
func (p *planner) assignFiles(it *item, f *folder) bool {
	if it.class == "Terrain" && p.Sees != nil {
		p.warn(it, "left out, because Studio's plugins cannot read terrain", "Save the place to a file, and pull that with --input.")
		return false
	}
	var former []string
	if it.old != nil {
		var whole bool
		former, whole = p.filesOf(it.old, it.path)
		if !whole {
			p.warn(it, "it needs another kind of file, but not all of its files may go, so it was left out", "Move the other files away, or undo the change in Studio.")
			return false
		}
	}
	f.count(former, -1)
	at, ok := p.choose(it, f)
	if !ok || !p.mayCreate(it, at, f.naming) {
		f.count(former, 1)
		return false
	}

	p.remove(former...)
	if it.old != nil {
		it.formerFile = it.old.Origin.File
		if len(it.old.Origin.Meta) > 0 {
			it.formerMeta = it.old.Origin.Meta[0]
		}
		it.walk(func(inner *item) { inner.old, inner.gone, inner.frozen = nil, nil, false })
	}
	f.count([]string{entryOf(at)}, 1)
	it.at = at
	it.placed = true
	if isBinaryModel(at.Format) {
		p.warnOfHiddenScripts(it)
	}
	if isWrapped(at) {
		p.documents[at.Projects[0]] = newWrapper(it.name, path.Base(cmp.Or(at.Dir, at.File)))
	} else {
		f.count([]string{metaFile(at, it.name)}, 1)
		f.stems[state.FoldName(it.name)]++
	}
	p.enterProjects(it, f.naming)
	p.arrangeChildren(it)
	return true
}

// choose returns the best files for an item that are free.
func (p *planner) choose(it *item, f *folder) (tree.Origin, bool) {
	if isFileName(it.name) && f.stems[state.FoldName(it.name)] == 0 {
		for _, form := range p.forms(it, f.naming) {
			at, ok := form.at(it, f.naming, f.dir, it.name)
			if ok && (f.naming.Ignores(entryOf(at)) || f.isFree(entryOf(at)) && p.hasRoomForMeta(it, at, f)) {
				return at, true
			}
		}
	}
	if !utf8.ValidString(it.name) {
		p.warn(it, "left out, because its name is not valid UTF-8", "Rename it in Studio.")
		return tree.Origin{}, false
	}
	wrapper, naming := path.Join(f.dir, f.wrapperName(it.name)), project.NamingIn("")
	at, ok := p.forms(it, naming)[0].at(it, naming, wrapper, wrappedName)
	at.Projects = []string{path.Join(wrapper, wrapperFile)}
	return at, ok
}

// hasRoomForMeta is false when the meta file of a lone file is, or would be, another's too.
func (p *planner) hasRoomForMeta(it *item, at tree.Origin, f *folder) bool {
	blank, meta := f.naming.Blank(at.Format), metaFile(at, it.name)
	if at.Dir != "" || blank == nil {
		return true
	}
	return !strings.EqualFold(it.name, "init") && f.isFree(meta) && f.isFree(meta+"c") &&
		(!it.sharesParentsMeta() || !p.needsMeta(it, blank) && !it.isTarget && it.refs == nil && (it.old == nil || it.old.Origin.Meta == nil))
}

func (p *planner) mayCreate(it *item, at tree.Origin, naming project.Naming) bool {
	entry := entryOf(at)
	if naming.Ignores(entry) {
		p.warn(it, "left out, because the project would not read its file", `Rename it in Studio, or change "globIgnorePaths".`)
		return false
	}
	return p.allows(entry, entry != at.File) && (at.File == "" || at.File == entry || p.allows(at.File, false))
}

// entryOf returns an instance's file or folder in its parent's folder.
func entryOf(origin tree.Origin) string {
	if len(origin.Projects) == 0 {
		return cmp.Or(origin.Dir, origin.File)
	}
	file := origin.Projects[len(origin.Projects)-1]
	if project.DescribesFolder(path.Base(file)) {
		return path.Dir(file)
	}
	return file
}
