package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// A plan is the next patch, and what no patch can settle.
type plan struct {
	*replica
	twoWay bool

	steps    []step
	removals []step // these go last, once all that survives has moved out
	made     map[*link]syncwire.ID
	renewed  set[syncwire.ID] // ids that pass to a new instance
	checks   []*link          // whose settings may differ

	losses   []string // what the steps replace, for a first sync to show
	disputes []dispute
	held     set[*link] // those with a step or a dispute
}

// A step is an op, and what it is for.
type step struct {
	syncwire.Op
	link *link     // nil for a stray
	old  *instance // nil for a new one
	// replaced holds Studio's values of the op's settings.
	replaced []syncwire.Setting
	// size counts the instances that the step stands for in a report. It is 0 for one that another covers.
	size int
}

// A dispute is a difference that only the user can settle.
type dispute struct {
	link  *link
	stray *instance
	// conflict says that both sides changed. Otherwise Studio alone did, and the change has not reached the files.
	conflict bool
	// unsure says that Studio's change may not be a person's.
	unsure   bool
	what     string
	obstacle string // to writing Studio's side
}

func (r *replica) plan(ctx context.Context, twoWay bool) (*plan, error) {
	p := &plan{replica: r, twoWay: twoWay, made: map[*link]syncwire.ID{}, renewed: set[syncwire.ID]{}, held: set[*link]{}}
	links := r.inOrder()
	for _, l := range links {
		if refused, ok := r.refused[l]; ok && refused.file == l.file {
			p.held.add(l)
			continue
		}
		delete(r.refused, l)
		switch {
		case p.held.has(l):
		case l.file == nil:
			p.fileIsGone(l)
		case l.studio == nil:
			p.instanceIsGone(l)
		default:
			p.place(l)
			p.content(l)
		}
	}
	for _, s := range r.straysInOrder() {
		p.stray(s)
	}
	if err := p.settings(ctx); err != nil {
		return nil, err
	}
	p.addRemovals()
	for _, l := range links {
		if !p.held.has(l) {
			delete(r.unsettled, l)
		}
	}
	return p, nil
}

// addRemovals leaves to a later patch those that something moves into, since it would be missing from what is kept.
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
	return p.made[l]
}

func (p *plan) add(l *link, op syncwire.Op, size int) {
	op.ID = p.idOf(l)
	p.steps = append(p.steps, step{Op: op, link: l, old: l.studio, size: size})
	p.held.add(l)
}

func (p *plan) dispute(l *link, conflict bool, what string) {
	p.disputes = append(p.disputes, dispute{link: l, conflict: conflict, unsure: p.isUnsure(l), what: l.String() + " " + what, obstacle: l.obstacle})
	p.held.add(l)
}

func (d dispute) String() string {
	if d.obstacle == "" {
		return d.what
	}
	return d.what + ", but " + d.obstacle
}

func (p *plan) fileIsGone(l *link) {
	switch {
	case l.studio.isFixed(): // it stays, and its children answer for themselves
		p.held.add(l)
	case l.parent.file == nil && !l.parent.studio.isFixed(): // it goes with its parent
	case p.filesWin(l) || !holdsEdits(l.studio):
		p.remove(l, l.studio)
	default:
		p.dispute(l, true, "was deleted in the files and changed in Studio")
	}
}

// holdsEdits reports whether s, whose file is gone, or anything in it, is not as it was synced.
func holdsEdits(s *instance) (edited bool) {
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
	p.held.add(l)
	p.losses = append(p.losses, "delete "+describe(s))
}

func describe(s *instance) string {
	if inside := s.size() - 1; inside > 0 {
		return fmt.Sprintf("%s (%s, with %s)", s, s.class, diag.Count(inside, "descendant"))
	}
	return fmt.Sprintf("%s (%s)", s, s.class)
}

func (p *plan) instanceIsGone(l *link) {
	switch {
	case l.parent.studio == nil: // its parent answers for it
	case !l.base.hasContent() || p.filesWin(l):
		p.create(l, true)
	case !l.changedInFiles():
		p.dispute(l, false, "was deleted in Studio")
	case p.twoWay:
		p.dispute(l, true, "was deleted in Studio and changed in the files")
	default:
		p.create(l, true)
	}
}

func (p *plan) create(l *link, top bool) (size int) {
	p.lastID += 2
	p.made[l] = p.lastID
	op := opFor(syncwire.Create, l)
	op.Parent, op.Name = p.idOf(l.parent), syncwire.Text(l.name)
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

func (p *plan) place(l *link) {
	switch s := l.studio; {
	case l.parent == nil || s.isFixed() || s.parent == l.parent.studio && s.name == l.name:
		p.agreeOnPlace(l)
	case l.parent.studio != nil && (l.renamedInFiles() || p.filesWin(l)):
		p.move(l)
	default:
		p.dispute(l, false, fmt.Sprintf("became %s in Studio", s))
	}
}

func (p *plan) content(l *link) {
	s := l.studio
	switch {
	case l.contentAgrees():
		s.source = l.file.Source() // one copy of the text, not two
		p.agreeOnContent(l)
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
		p.dispute(l, true, "was changed both in the files and in Studio")
		return
	default:
		p.dispute(l, false, "was edited in Studio")
	}
	if s.class == l.file.Class {
		p.checks = append(p.checks, l)
	}
}

func (p *plan) replace(l *link) {
	p.add(l, opFor(syncwire.Replace, l), 1)
	p.made[l] = l.studio.id
	p.renewed.add(l.studio.id)
	p.refs.retarget(l.file)
	p.losses = append(p.losses, fmt.Sprintf("replace %s (%s) with a %s", l.studio, l.studio.class, l.file.Class))
}

func (p *plan) stray(s *instance) {
	switch {
	case s.parent.link.keepsUnknown() && (p.first || s.obstacle == ""):
	case p.filesWin(s):
		p.remove(nil, s)
	default:
		p.disputes = append(p.disputes, dispute{stray: s, unsure: p.isUnsure(s), what: describe(s) + " was made in Studio", obstacle: s.obstacle})
	}
}

// choose records the user's answer to a dispute, for the next pass.
func (r *replica) choose(d dispute, choice Choice) {
	s := d.stray
	if l := d.link; l != nil {
		r.choices[l] = choice
		if l.file != nil || l.studio == nil || choice == KeepFiles {
			return
		}
		s = l.studio
		r.drop(l) // with no file, what Studio has is new
	}
	s.walk(func(s *instance) { r.choices[s] = choice })
}

// id names a dispute for as long as it lasts.
func (d dispute) id() string {
	if d.link != nil {
		return diff.Digest(fmt.Sprint("link", d.link.key, d.what, d.unsure))
	}
	return diff.Digest(fmt.Sprint("stray", d.stray.id, d.what, d.unsure))
}
