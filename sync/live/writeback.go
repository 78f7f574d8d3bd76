package live

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/state"
)

// writeBack writes Studio's changes to the files, for one pass.
//
// It works in rounds, and the project is read again after each. The changes in one round never touch the same
// path, so the snapshot's paths stay valid for the whole round. New files are not linked here. The next round
// matches them with their instances like any other file, so they are not sent back to Studio.
type writeBack struct {
	*reconciler
	twoWay bool

	edits, others *state.Writer
	changes       []Change

	// Reset for each round:
	changedPaths   set[string]
	changedParents set[string]                  // the folders above changedPaths
	waitsFor       map[any]any                  // for a link or untracked instance, the one that must change first
	blockers       []*link                      // links whose names another instance needs
	byName         map[*link]map[string][]*link // a cache for childrenNamed
	diskErr        error                        // the first error from the disk itself
}

// errLater puts a change off until the next round.
var errLater = errors.New("another change must come first")

func (w *writeBack) mayWrite(subject any) bool {
	if choice, chosen := w.choices[subject]; chosen {
		return choice == KeepStudio
	}
	return w.twoWay && !w.isUnverified(subject)
}

// writer returns one of two writers. The routine one is for ordinary edits, whose backups need not be kept long.
func (w *writeBack) writer(routine bool) *state.Writer {
	if w.others == nil {
		roots := state.Roots(w.project.Root)
		w.edits, w.others = w.state.Writer("sync to files", roots), w.state.Writer("sync to files", roots)
		w.edits.Routine = true
	}
	if routine {
		return w.edits
	}
	return w.others
}

// writeRound writes the changes that are possible now, and marks their files as dirty.
func (w *writeBack) writeRound() {
	w.changedPaths = set[string]{}
	w.changedParents = set[string]{}
	w.waitsFor = map[any]any{}
	w.blockers = nil
	w.diskErr = nil
	w.byName = map[*link]map[string][]*link{}
	var links []*link
	for _, l := range w.linksToCompare() {
		l.writeError = ""
		if l.file != nil && l.base.exists() && w.mayWrite(l) {
			links = append(links, l)
		}
	}
	for _, l := range links {
		if l.studio != nil && !l.contentMatches() && l.editedInStudio() && (!l.editedInFiles() || w.chosen(l)) {
			l.writeError = w.noteError(w.edit(l))
		}
	}
	if w.dirty.any() {
		return
	}

	for _, s := range w.sortedUntracked() {
		s.writeError = ""
		if w.mayWrite(s) {
			s.writeError = w.noteError(w.create(s))
		}
	}
	for _, l := range links {
		switch {
		case l.file == nil: // it was deleted with its parent
		case l.studio != nil && l.movedInStudio() && !l.renamedInFiles():
			l.writeError = w.noteError(w.move(l))
		case l.studio == nil && l.parent.studio != nil && l.base.hasContent() && (w.chosen(l) || !l.changedInFiles()):
			l.writeError = w.noteError(w.remove(l))
		}
	}
	if !w.dirty.any() {
		w.breakCycle()
	}
}

func (w *writeBack) chosen(l *link) bool { return w.choices[l] == KeepStudio }

// noteError remembers an error from the disk, and returns the text of any error.
func (w *writeBack) noteError(err error) string {
	if errors.Is(err, state.ErrDisk) {
		w.diskErr = cmp.Or(w.diskErr, err)
	}
	return errorText(err)
}

// errorText formats an error so that it can end a sentence.
func errorText(err error) string {
	if cause, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return strings.TrimSpace(fmt.Sprintf("%s: %s. %s", cause.File, cause.Message, cause.Fix))
	}
	if err == nil {
		return ""
	}
	return err.Error()
}

// checkUnchanged returns errLater if this round has changed one of the paths, or anything inside or above it.
func (w *writeBack) checkUnchanged(paths ...string) error {
	for _, p := range paths {
		if w.changedParents.has(p) {
			return errLater
		}
		for ; p != path.Dir(p); p = path.Dir(p) {
			if w.changedPaths.has(p) {
				return errLater
			}
		}
	}
	return nil
}

// markChanged records that paths have changed. The change may be partial, so the whole project is read again.
func (w *writeBack) markChanged(paths ...string) {
	w.dirty.all = true
	for _, p := range paths {
		w.changedPaths.add(p)
		for ; p != path.Dir(p); p = path.Dir(p) {
			w.changedParents.add(p)
		}
	}
}

func (w *writeBack) addChange(action Action, subject fmt.Stringer, file string) {
	w.changes = append(w.changes, Change{Side: InFiles, Action: action, Instance: subject.String(), File: file, Count: 1})
}

func (w *writeBack) reportChanges() {
	if len(w.changes) > 0 {
		w.report(Event{Changes: w.changes, Kept: w.others.Entry()})
	}
}

func (w *writeBack) edit(l *link) error {
	s := l.studio
	file := scriptFile(l.file)
	if err := checkText(s); err != nil {
		return err
	}
	var err error
	switch {
	case s.class != l.file.Class:
		file, err = w.changeClass(l)
	case file == "":
		err = errNotWritable(l)
	default:
		err = w.writer(!w.chosen(l)).ReplaceText(file, l.file.Source(), s.source)
	}
	if err != nil {
		return err
	}
	if s.class == l.file.Class {
		w.dirty.add(file)
	} else {
		w.markChanged(file)
	}
	w.addChange(Changed, s, file)
	w.recordContent(l)
	return nil
}

// childrenNamed returns the children of parent that have had a name, in any case, during this round.
func (w *writeBack) childrenNamed(parent *link, name string) []*link {
	if w.byName[parent] == nil {
		w.byName[parent] = map[string][]*link{}
		for _, child := range parent.children {
			w.indexName(child)
		}
	}
	return w.byName[parent][state.FoldName(name)]
}

func (w *writeBack) indexName(l *link) {
	if index := w.byName[l.parent]; index != nil {
		index[state.FoldName(l.name)] = append(index[state.FoldName(l.name)], l)
	}
}

// checkNameIsFree fails if a sibling has this name in the files, or had it and is not yet deleted in Studio.
func (w *writeBack) checkNameIsFree(subject any, parent *link, name string) error {
	for _, blocker := range w.childrenNamed(parent, name) {
		if blocker != subject && blocker.parent == parent && (blocker.file != nil || blocker.studio != nil) && strings.EqualFold(blocker.name, name) {
			w.waitsFor[subject] = blocker
			w.blockers = append(w.blockers, blocker)
			return fmt.Errorf("%s has that name in the files. Rename one of the two.", blocker)
		}
	}
	return nil
}

func (w *writeBack) create(s *instance) error {
	switch {
	case !isScriptOrFolder(s.class):
		return errors.New("only scripts and folders are written as they change. `rbxls pull` brings the rest.")
	case s.written:
		return errors.New("the project does not read the file that it was given. Check globIgnorePaths and syncRules.")
	}
	for _, sibling := range s.parent.children {
		if sibling.written && sibling.name == s.name {
			return errLater
		}
	}
	if err := cmp.Or(checkText(s), w.checkNameIsFree(s, s.parent.link, s.name)); err != nil {
		return err
	}
	dir, err := w.folderOf(s.parent.link)
	if err != nil {
		return err
	}
	file, err := w.createFiles(s, dir)
	if err != nil {
		return err
	}
	s.written = true
	w.addChange(Created, s, file)
	return nil
}

func (w *writeBack) move(l *link) error {
	s := l.studio
	parent := s.parent.link
	if parent == nil || parent.file == nil {
		top := s.parent
		for top.link == nil && top.parent.link == nil {
			top = top.parent
		}
		w.waitsFor[l] = top
		return errors.New("its new parent is not in the files")
	}
	for inner, above := parent, parent; above != nil; above = above.parent {
		if above == l {
			w.waitsFor[l] = inner
			return errLater
		}
		if above.studio != nil && above.movedInStudio() {
			inner = above
		}
	}
	if _, err := entryOf(l); err != nil {
		return err
	}
	if err := w.checkNameIsFree(l, parent, s.name); err != nil {
		return err
	}
	return w.relocate(l, parent, s.name)
}

// relocate moves l's files, and moves l in the tree of links.
func (w *writeBack) relocate(l, parent *link, name string) error {
	dir, err := w.folderOf(parent)
	if err != nil {
		return err
	}
	to, err := w.moveFiles(l, dir, name)
	if err != nil {
		return err
	}
	w.addChange(Moved, l, to)
	l.mustReread()
	if l.parent != parent {
		l.parent.children = without(l.parent.children, l)
		parent.children = append(parent.children, l)
	}
	l.parent = parent
	l.name = name
	l.moved = true
	w.indexName(l)
	l.mustReread()
	w.toMatch.add(parent)
	w.recordPosition(l)
	return nil
}

func (w *writeBack) remove(l *link) error {
	if _, err := entryOf(l); err != nil {
		return err
	}
	if survivor := l.find(func(l *link) bool { return l.studio != nil }); survivor != nil {
		w.waitsFor[l] = survivor
		return fmt.Errorf("%s must be moved out of it first", survivor)
	}
	// Two-way sync could not write such an instance again, and a rename can look like a deletion.
	other := l.find(func(l *link) bool {
		return l.file != nil && scriptFile(l.file) == "" && (l.file.Class != "Folder" || l.file.Origin.File != "")
	})
	if other != nil && !w.chosen(l) {
		return fmt.Errorf("%s is neither a script nor a folder, so it is deleted only if you confirm", other)
	}
	if err := w.removeFiles(l); err != nil {
		return err
	}
	w.drop(l)
	return nil
}

// breakCycle gives one file a temporary name when changes wait for each other, as when two names are swapped.
func (w *writeBack) breakCycle() {
	for _, blocker := range w.blockers {
		at := w.waitsFor[blocker]
		for range len(w.waitsFor) {
			if at == blocker {
				_ = w.relocate(blocker, blocker.parent, fmt.Sprintf("%s~%d", blocker.name, blocker.key)) // if this fails, they stay mismatches
				return
			}
			at = w.waitsFor[at]
		}
	}
}
