package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A plan holds the next patch for Studio, and the mismatches that a patch cannot fix.
type plan struct {
	*reconciler
	twoWay bool

	steps           []step
	removals        []step // these go last, after everything that stays has moved out
	newIDs          map[*link]syncwire.ID
	replacedIDs     set[syncwire.ID] // ids that pass to a new instance
	settingsToCheck []*link          // links whose settings may differ

	losses     []string // what the steps would overwrite or delete, to show before a first sync
	mismatches []mismatch
	handled    set[*link] // links that have a step or a mismatch
}

// A step is one op of the patch, with the link and the instance that it changes.
type step struct {
	syncwire.Op
	link *link     // nil for an untracked instance
	old  *instance // nil for a new instance
	// replaced holds Studio's values of the op's settings.
	replaced []syncwire.Setting
	// size is the number of instances to report for this step. It is 0 if its parent's step reports them.
	size int
}

// A mismatch is a difference between the files and Studio that the user must decide about.
type mismatch struct {
	link      *link
	untracked *instance
	// conflict is true if both sides changed. Otherwise only Studio did, and its change is not in the files.
	conflict bool
	// unverified is true if Studio's change may not be the user's edit.
	unverified bool
	what       string
	writeError string // why Studio's change could not be written
}

func (r *reconciler) plan(ctx context.Context, twoWay bool) (*plan, error) {
	p := &plan{reconciler: r, twoWay: twoWay, newIDs: map[*link]syncwire.ID{}, replacedIDs: set[syncwire.ID]{}, handled: set[*link]{}}
	links := r.linksToCompare()
	for _, l := range links {
		if refused, ok := r.refused[l]; ok && refused.file == l.file {
			p.handled.add(l)
			continue
		}
		delete(r.refused, l)
		switch {
		case p.handled.has(l):
		case l.file == nil:
			p.planDeletedFile(l)
		case l.studio == nil:
			p.planMissingInstance(l)
		default:
			p.planPosition(l)
			p.planContent(l)
		}
	}
	for _, s := range r.sortedUntracked() {
		p.planUntracked(s)
	}
	if err := p.planSettings(ctx); err != nil {
		return nil, err
	}
	p.addRemovals()
	for _, l := range links {
		if !p.handled.has(l) {
			delete(r.toCompare, l)
		}
	}
	return p, nil
}

// addRemovals appends the removals. One that something moves into waits for the next
// patch, so that its backup is complete.
func (p *plan) addRemovals() {
	receiving := set[*instance]{}
	for _, s := range p.steps {
		if s.Kind == syncwire.Move {
			for above := p.instances[s.Parent]; above != nil; above = above.parent {
				receiving.add(above)
			}
		}
	}
	p.steps = append(p.steps, slices.DeleteFunc(p.removals, func(s step) bool { return receiving.has(s.old) })...)
}

func (p *plan) filesWin(subject any) bool { return p.first || p.choices[subject] == KeepFiles }

// idOf returns the id that l's instance has or is about to have, or 0.
func (p *plan) idOf(l *link) syncwire.ID {
	if l.studio != nil {
		return l.studio.id
	}
	return p.newIDs[l]
}

func (p *plan) add(l *link, op syncwire.Op, size int) {
	op.ID = p.idOf(l)
	p.steps = append(p.steps, step{Op: op, link: l, old: l.studio, size: size})
	p.handled.add(l)
}

func (p *plan) addMismatch(l *link, conflict bool, what string) {
	p.mismatches = append(p.mismatches, mismatch{link: l, conflict: conflict, unverified: p.isUnverified(l), what: l.String() + " " + what, writeError: l.writeError})
	p.handled.add(l)
}

func (d mismatch) String() string {
	if d.writeError == "" {
		return d.what
	}
	return d.what + ", but " + d.writeError
}

func (p *plan) planDeletedFile(l *link) {
	switch {
	case l.studio.isFixed(): // it stays, and its children are planned separately
		p.handled.add(l)
	case l.parent.file == nil && !l.parent.studio.isFixed(): // it is deleted with its parent
	case p.filesWin(l) || !hasEdits(l.studio):
		p.remove(l, l.studio)
	default:
		p.addMismatch(l, true, "was deleted in the files and changed in Studio")
	}
}

// hasEdits reports whether s, whose file is gone, or any descendant has changed since the last sync.
func hasEdits(s *instance) (edited bool) {
	s.walk(func(s *instance) {
		if l := s.link; l == nil {
			edited = edited || !s.isFixed()
		} else {
			edited = edited || l.file != nil || l.editedInStudio()
		}
	})
	return edited
}

func (p *plan) remove(l *link, s *instance) {
	p.removals = append(p.removals, step{Op: syncwire.Op{Kind: syncwire.Remove, ID: s.id}, link: l, old: s, size: s.size()})
	p.handled.add(l)
	p.losses = append(p.losses, "delete "+describe(s))
}

func describe(s *instance) string {
	if inside := s.size() - 1; inside > 0 {
		return fmt.Sprintf("%s (%s, with %s)", s, s.class, diag.Count(inside, "descendant"))
	}
	return fmt.Sprintf("%s (%s)", s, s.class)
}

func (p *plan) planMissingInstance(l *link) {
	switch {
	case l.parent.studio == nil: // it is planned with its parent
	case !l.base.hasContent() || p.filesWin(l):
		p.create(l, true)
	case !l.changedInFiles():
		p.addMismatch(l, false, "was deleted in Studio")
	case p.twoWay:
		p.addMismatch(l, true, "was deleted in Studio and changed in the files")
	default:
		p.create(l, true)
	}
}

func (p *plan) create(l *link, top bool) (size int) {
	p.lastID += 2
	p.newIDs[l] = p.lastID
	op := opFor(syncwire.Create, l)
	op.Parent = p.idOf(l.parent)
	op.Name = syncwire.Text(l.name)
	p.add(l, op, 0)
	index := len(p.steps) - 1
	p.refs.retarget(l.file)

	size = 1
	for _, child := range l.children {
		if child.studio != nil && child.file != nil {
			p.move(child)
		} else if child.file != nil {
			size += p.create(child, false)
		}
	}
	if top {
		p.steps[index].size = size
	}
	return size
}

func (p *plan) move(l *link) {
	p.add(l, syncwire.Op{Kind: syncwire.Move, Parent: p.idOf(l.parent), Name: syncwire.Text(l.name)}, 1)
}

func (p *plan) planPosition(l *link) {
	switch s := l.studio; {
	case l.parent == nil || s.isFixed() || s.parent == l.parent.studio && s.name == l.name:
		p.recordPosition(l)
	case l.parent.studio != nil && (l.renamedInFiles() || p.filesWin(l)):
		p.move(l)
	default:
		p.addMismatch(l, false, fmt.Sprintf("became %s in Studio", s))
	}
}

func (p *plan) planContent(l *link) {
	s := l.studio
	switch {
	case l.contentMatches():
		s.source = l.file.Source() // share one string, to save memory
		p.recordContent(l)
	case p.filesWin(l) || !l.editedInStudio():
		if s.class != l.file.Class {
			p.replace(l)
			return
		}
		p.add(l, syncwire.Op{Kind: syncwire.SetSource, Source: syncwire.Text(l.file.Source())}, 1)
		if s.source != "" {
			p.losses = append(p.losses, fmt.Sprintf("overwrite the source of %s", s))
		}
	case l.editedInFiles():
		p.addMismatch(l, true, "was changed both in the files and in Studio")
		return
	default:
		p.addMismatch(l, false, "was edited in Studio")
	}
	if s.class == l.file.Class {
		p.settingsToCheck = append(p.settingsToCheck, l)
	}
}

func (p *plan) replace(l *link) {
	p.add(l, opFor(syncwire.Replace, l), 1)
	p.newIDs[l] = l.studio.id
	p.replacedIDs.add(l.studio.id)
	p.refs.retarget(l.file)
	p.losses = append(p.losses, fmt.Sprintf("replace %s (%s) with a %s", l.studio, l.studio.class, l.file.Class))
}

func (p *plan) planUntracked(s *instance) {
	switch {
	case s.parent.link.keepsUnknown() && (p.first || s.writeError == ""):
	case p.filesWin(s):
		p.remove(nil, s)
	default:
		p.mismatches = append(p.mismatches, mismatch{untracked: s, unverified: p.isUnverified(s), what: describe(s) + " was made in Studio", writeError: s.writeError})
	}
}

// choose stores the user's answer to a mismatch, for the next pass.
func (r *reconciler) choose(d mismatch, choice Choice) {
	s := d.untracked
	if l := d.link; l != nil {
		r.choices[l] = choice
		if l.file != nil || l.studio == nil || choice == KeepFiles {
			return
		}
		s = l.studio
		r.drop(l) // it has no file, so Studio's instance now counts as new
	}
	s.walk(func(s *instance) { r.choices[s] = choice })
}

// id stays the same for as long as the mismatch does.
func (d mismatch) id() string {
	if d.link != nil {
		return diff.Digest(fmt.Sprint("link", d.link.key, d.what, d.unverified))
	}
	return diff.Digest(fmt.Sprint("untracked", d.untracked.id, d.what, d.unverified))
}
