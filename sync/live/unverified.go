package live

import "maps"

// Two-way sync writes a change to the files only if it knows that a person made it in Studio.
//
// Each patch, from any project, stores a new random stamp in the place, and undo brings the old one back.
// The base stores the last stamp that it knows. A different stamp means that another project has written to
// the place, that one of our patches was interrupted, or that one was undone. Whatever differs in Studio at
// that moment is "unverified", and is not written until the user answers.

const (
	// noStamp is the stamp of a place that has never been patched.
	noStamp = "none"
	// unverifiedStamp matches no place, so that the differences are still unverified after a reconnect.
	unverifiedStamp = "?"
)

// matchesStamp reports whether the place has had no patch that the base does not know of.
func (b *base) matchesStamp(stamp string, markedByOthers bool) bool {
	if b.stamp == "" { // stored before patches were stamped
		return stamp == noStamp && !markedByOthers
	}
	return b.stamp == stamp
}

// markAllUnverified is for a place that may have changed in any way while we were disconnected.
func (r *reconciler) markAllUnverified() {
	r.foreign = true
	r.root.walk(func(l *link) { r.unverified.add(l) })
}

func (r *reconciler) markUnverified(s *instance) {
	r.unverified.add(s)
	if s.link != nil {
		r.unverified.add(s.link)
	}
}

// isUnverified accepts a *link or an untracked *instance.
func (r *reconciler) isUnverified(subject any) bool {
	l, isLink := subject.(*link)
	switch {
	case len(r.unverified) == 0:
		return false
	case !isLink:
		return r.unverified.has(subject)
	case l.studio == nil: // deleting its files would delete its descendants' files too
		return l.find(func(inside *link) bool { return r.unverified.has(inside) }) != nil
	}
	return r.unverified.has(l) || r.unverified.has(l.studio)
}

// pruneUnverified forgets what no longer differs from the base.
func (r *reconciler) pruneUnverified() {
	if r.foreign {
		return // fetchStudio has not matched what was reported yet
	}
	maps.DeleteFunc(r.unverified.shrink(), func(subject any, _ struct{}) bool {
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
		return !s.isUntracked() && !losesItsFolder
	})
}

// saveBase saves the records, together with the place's stamp.
func (r *reconciler) saveBase() error {
	r.pruneUnverified()
	stamp := r.stamp
	// A place can be opened again without its drafts.
	if len(r.unverified) > 0 || len(r.drafts) > 0 {
		stamp = unverifiedStamp
	}
	return r.base.save(stamp)
}
