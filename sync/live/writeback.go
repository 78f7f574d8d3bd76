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

// writeBack carries Studio's changes to the files, for one pass.
//
// It works in rounds, and the project is read again after each. A round makes
// only changes whose paths do not overlap, so every path that it takes from the
// tree is still true. New files get no links here: they are matched with their
// instances like any others, which is why they cause no echo.
type writeBack struct {
	*replica
	twoWay bool

	edits, others *state.Writer
	changes       []Change

	// Of this round:
	used      set[string] // paths that have changed
	above     set[string] // and the folders above them
	waiting   map[any]any // the link or stray that must go first
	holders   []*link     // those whose names are waited for
	diskFault error       // the first that the disk itself refused
}

// errLater leaves a change to the next round.
var errLater = errors.New("another change must come first")

func (w *writeBack) may(subject any) bool {
	if choice, chosen := w.choices[subject]; chosen {
		return choice == KeepStudio
	}
	return w.twoWay && !w.isUnsure(subject)
}

// writer returns the writer for what is worth a lasting entry, or for plain edits.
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

// round leaves in doubt whatever it changes.
func (w *writeBack) round() {
	w.used, w.above, w.waiting, w.holders = set[string]{}, set[string]{}, map[any]any{}, nil
	w.diskFault = nil
	var links []*link
	for _, l := range w.inOrder() {
		l.obstacle = ""
		if l.file != nil && l.base.exists() && w.may(l) {
			links = append(links, l)
		}
	}
	for _, l := range links {
		if l.studio != nil && !l.contentAgrees() && l.editedInStudio() && (!l.editedInFiles() || w.chosen(l)) {
			l.obstacle = w.tried(w.edit(l))
		}
	}
	if w.doubted.exists() {
		return
	}

	for _, s := range w.straysInOrder() {
		s.obstacle = ""
		if w.may(s) {
			s.obstacle = w.tried(w.create(s))
		}
	}
	for _, l := range links {
		switch {
		case l.file == nil: // it went with its parent
		case l.studio != nil && l.movedInStudio() && !l.renamedInFiles():
			l.obstacle = w.tried(w.move(l))
		case l.studio == nil && l.parent.studio != nil && l.base.hasContent() && (w.chosen(l) || !l.changedInFiles()):
			l.obstacle = w.tried(w.remove(l))
		}
	}
	if !w.doubted.exists() {
		w.breakCycle()
	}
}

func (w *writeBack) chosen(l *link) bool { return w.choices[l] == KeepStudio }

// tried notes how a change went, and returns what stood in its way.
func (w *writeBack) tried(err error) string {
	if errors.Is(err, state.ErrDisk) {
		w.diskFault = cmp.Or(w.diskFault, err)
	}
	return obstacle(err)
}

// obstacle words an error as the end of a sentence.
func obstacle(err error) string {
	if fault, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return strings.TrimSpace(fmt.Sprintf("%s: %s. %s", fault.File, fault.Message, fault.Fix))
	}
	if err == nil {
		return ""
	}
	return err.Error()
}

// reserve fails if this round has already changed something at, in or above one of the paths.
func (w *writeBack) reserve(paths ...string) error {
	for _, p := range paths {
		if w.above.has(p) {
			return errLater
		}
		for ; p != path.Dir(p); p = path.Dir(p) {
			if w.used.has(p) {
				return errLater
			}
		}
	}
	return nil
}

// did notes a change to some paths. It may be partial, so the project is read again either way.
func (w *writeBack) did(paths ...string) {
	w.doubted.all = true
	for _, p := range paths {
		w.used.add(p)
		for ; p != path.Dir(p); p = path.Dir(p) {
			w.above.add(p)
		}
	}
}

func (w *writeBack) note(action Action, subject fmt.Stringer, file string) {
	w.changes = append(w.changes, Change{Side: InFiles, Action: action, Instance: subject.String(), File: file, Count: 1})
}

func (w *writeBack) announce() {
	if len(w.changes) > 0 {
		w.report(Event{Changes: w.changes, Kept: w.others.Entry()})
	}
}

func (w *writeBack) edit(l *link) error {
	s, file := l.studio, scriptFile(l.file)
	if err := checkText(s); err != nil {
		return err
	}
	var err error
	switch {
	case s.class != l.file.Class:
		file, err = w.changeClass(l)
	case file == "":
		err = describedElsewhere(l)
	default:
		err = w.writer(!w.chosen(l)).ReplaceText(file, l.file.Source(), s.source)
	}
	if err != nil {
		return err
	}
	if s.class == l.file.Class {
		w.doubted.add(file)
	} else {
		w.did(file)
	}
	w.note(Changed, s, file)
	w.agreeOnContent(l)
	return nil
}

// claimName fails if another file in a folder gives an instance of that name, or did until it was just deleted.
func (w *writeBack) claimName(subject any, parent *link, name string) error {
	for _, holder := range parent.children {
		if holder != subject && (holder.file != nil || holder.studio != nil) && strings.EqualFold(holder.name, name) {
			w.waiting[subject], w.holders = holder, append(w.holders, holder)
			return fmt.Errorf("%s has that name in the files. Rename one of the two.", holder)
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
	for _, twin := range s.parent.children {
		if twin.written && twin.name == s.name {
			return errLater
		}
	}
	if err := cmp.Or(checkText(s), w.claimName(s, s.parent.link, s.name)); err != nil {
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
	w.note(Created, s, file)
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
		w.waiting[l] = top
		return errors.New("its new parent is not in the files")
	}
	for inner, above := parent, parent; above != nil; above = above.parent {
		if above == l {
			w.waiting[l] = inner
			return errLater
		}
		if above.studio != nil && above.movedInStudio() {
			inner = above
		}
	}
	if _, err := entryOf(l); err != nil {
		return err
	}
	if err := w.claimName(l, parent, s.name); err != nil {
		return err
	}
	return w.relocate(l, parent, s.name)
}

// relocate moves l's files, and l with them.
func (w *writeBack) relocate(l, parent *link, name string) error {
	dir, err := w.folderOf(parent)
	if err != nil {
		return err
	}
	to, err := w.moveFiles(l, dir, name)
	if err != nil {
		return err
	}
	w.note(Moved, l, to)
	l.mustReread()
	l.parent.children = without(l.parent.children, l)
	l.parent, l.name, l.moved = parent, name, true
	parent.children = append(parent.children, l)
	l.mustReread()
	w.unmatched.add(parent)
	w.agreeOnPlace(l)
	return nil
}

func (w *writeBack) remove(l *link) error {
	if _, err := entryOf(l); err != nil {
		return err
	}
	if survivor := l.find(func(l *link) bool { return l.studio != nil }); survivor != nil {
		w.waiting[l] = survivor
		return fmt.Errorf("%s has yet to move out of it", survivor)
	}
	// Two-way sync could not write these again, and to it a rename can look like a deletion.
	other := l.find(func(l *link) bool {
		return l.file != nil && scriptFile(l.file) == "" && (l.file.Class != "Folder" || l.file.Origin.File != "")
	})
	if other != nil && !w.chosen(l) {
		return fmt.Errorf("%s is neither a script nor a folder, so deleting it takes your word", other)
	}
	if err := w.removeFiles(l); err != nil {
		return err
	}
	w.drop(l)
	return nil
}

// breakCycle gives a spare name to a file that holds up changes which it waits for itself, as in a swap of names.
func (w *writeBack) breakCycle() {
	for _, holder := range w.holders {
		at := w.waiting[holder]
		for range len(w.waiting) {
			if at == holder {
				_ = w.relocate(holder, holder.parent, fmt.Sprintf("%s~%d", holder.name, holder.key)) // else each stays a dispute
				return
			}
			at = w.waiting[at]
		}
	}
}
