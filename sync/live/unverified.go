package live

import "maps"

// Two-way sync writes only what it knows a person changed in Studio.
//
// Each patch, from any project, leaves a new stamp in the place, and an undo
// brings the old one back. The base stores the stamp that it accounts for. Any
// other stamp means that another project has written to the place, that a patch
// of ours was never acknowledged, or that one was undone. Whatever differs in
// Studio at that moment is unsure, and waits for the user's answer.

const (
	// noStamp is the stamp of a place that no patch has stamped.
	noStamp = "none"
	// unsureStamp matches no place, so that the next connection is unsure too.
	unsureStamp = "?"
)

// accountsFor reports whether all that differs between the base and a place with this stamp is a person's edit.
func (b *base) accountsFor(stamp string, markedByOthers bool) bool {
	if b.stamp == "" { // stored before patches were stamped
		return stamp == noStamp && !markedByOthers
	}
	return b.stamp == stamp
}

// distrustAll is for a place that may have been changed in any way while we were away.
func (r *replica) distrustAll() {
	r.foreign = true
	r.root.walk(func(l *link) { r.unsure.add(l) })
}

func (r *replica) distrust(s *instance) {
	r.unsure.add(s)
	if s.link != nil {
		r.unsure.add(s.link)
	}
}

// isUnsure takes a link or a stray.
func (r *replica) isUnsure(subject any) bool {
	l, isLink := subject.(*link)
	switch {
	case len(r.unsure) == 0:
		return false
	case !isLink:
		return r.unsure.has(subject)
	case l.studio == nil: // deleting its files deletes those of its descendants
		return l.find(func(inside *link) bool { return r.unsure.has(inside) }) != nil
	}
	return r.unsure.has(l) || r.unsure.has(l.studio)
}

// trustSettled forgets what no longer differs from the base.
func (r *replica) trustSettled() {
	if r.foreign {
		return // a survey has yet to match what was reported
	}
	maps.DeleteFunc(r.unsure.renew(), func(subject any, _ struct{}) bool {
		if l, isLink := subject.(*link); isLink {
			return !l.changedInStudio()
		}
		s := subject.(*instance)
		if s.link != nil {
			return !s.link.changedInStudio()
		}
		for s.parent != nil && s.parent.link == nil {
			s = s.parent
		}
		losesItsFolder := s.parent != nil && s.parent.link.file == nil && !s.parent.isFixed()
		return !s.isStray() && !losesItsFolder
	})
}

// saveBase stores the records together with the stamp that they account for.
func (r *replica) saveBase() error {
	r.trustSettled()
	stamp := r.stamp
	// A place can be opened again without its drafts.
	if len(r.unsure) > 0 || len(r.drafts) > 0 {
		stamp = unsureStamp
	}
	return r.base.save(stamp)
}
