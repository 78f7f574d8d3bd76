package live

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// fetchStudio asks the plugin for the instances that the project covers, and matches them with the files.
func (r *reconciler) fetchStudio(ctx context.Context) error {
	for {
		for len(r.toMatch) > 0 {
			for l := range r.toMatch.shrink() {
				delete(r.toMatch, l)
				r.match(l)
			}
		}
		request := r.nextOpen()
		opens := len(request.Shallow)+len(request.Deep)+len(request.Services) > 0
		if !opens {
			request.Sources = r.missingSources()
		}
		if !r.mustPoll && !opens && len(request.Sources) == 0 {
			clear(r.knownIDs)
			r.prune()
			if len(r.toMatch) == 0 {
				r.foreign = false
				return nil
			}
			continue
		}
		r.mustPoll = false
		var changes syncwire.Changes
		if err := r.session.Call(ctx, syncwire.MethodOpen, request, &changes); err != nil {
			return err
		}
		if err := r.applyReport(changes); err != nil {
			return err
		}
	}
}

// maxSources limits the scripts in one reply, because Studio freezes while it encodes them.
const maxSources = 200

// missingSources fills in each source whose hash equals its file's, and returns some of
// the others to ask for. So connecting transfers only the scripts that differ.
func (r *reconciler) missingSources() (ids []syncwire.ID) {
	for s := range r.toFetch {
		switch l := s.link; {
		case s.digest == "" || r.instances[s.id] != s:
			delete(r.toFetch, s)
		case l != nil && l.file != nil && diff.Digest(l.file.Source()) == s.digest:
			s.source = l.file.Source()
			s.digest = ""
			delete(r.toFetch, s)
		default:
			ids = append(ids, s.id)
			if len(ids) == maxSources {
				return ids
			}
		}
	}
	return ids
}

func (r *reconciler) nextOpen() syncwire.Open {
	request := syncwire.Open{Project: r.key}
	for s := range r.toOpen {
		if s.link != nil && (s.link.file == nil || s.link.keepsUnknown()) {
			request.Shallow = append(request.Shallow, s.id)
		} else {
			request.Deep = append(request.Deep, s.id)
		}
	}
	clear(r.toOpen)
	for _, l := range r.root.children {
		if class := l.class(); l.studio == nil && !r.services.has(class) && api.IsService(class) {
			r.services.add(class)
			request.Services = append(request.Services, class)
		}
	}
	return request
}

// errNoTree restarts the sync, so that nothing is decided from a report that cannot be right.
var errNoTree = errors.New("the plugin's report does not describe a tree")

func (r *reconciler) applyReport(changes syncwire.Changes) error {
	r.stamp = changes.Stamp
	r.foreign = r.foreign || changes.Foreign
	for _, reported := range changes.States {
		if (reported.ID == syncwire.Game) != (reported.Parent == 0) {
			return errNoTree
		}
		s := r.instances[reported.ID]
		if s == nil {
			s = &instance{id: reported.ID, class: reported.Class, added: reported.Added && !r.foreign}
			r.instances[s.id] = s
		}
		parent := r.instances[reported.Parent]
		inPlace := s.name == string(reported.Name) && s.parent == parent
		s.written = s.written && inPlace
		if inPlace && s.link != nil && s.link.file != nil && s.link.file.IsScript() {
			r.dirty.add(scriptFile(s.link.file))
		} else {
			r.dirty.all = true
		}
		s.moveTo(parent)
		s.name = string(reported.Name)
		s.source = textfile.Decode([]byte(reported.Source))
		s.runContext = reported.RunContext
		s.opened = reported.Opened
		s.settingsRead = false
		s.digest = reported.Digest
		if s.digest != "" {
			r.toFetch.add(s)
		}

		if l := r.knownIDs[s.id]; l != nil && l.studio == nil && s.link == nil {
			r.bind(l, s)
		}
		// The draft may have been discarded, which is not an edit by the user.
		if r.foreign || r.drafts.has(s) && !reported.Draft {
			r.markUnverified(s)
		}
		if reported.Draft {
			r.drafts.add(s)
		} else {
			delete(r.drafts, s)
		}
		if s.link != nil {
			r.toCompare.add(s.link)
			r.toMatch.add(s.link)
			delete(r.refused, s.link)
		} else if parent != nil && parent.link != nil {
			r.toMatch.add(parent.link)
		}
	}
	for _, reported := range changes.States {
		if !r.isInGame(r.instances[reported.ID]) {
			return errNoTree
		}
	}
	for _, id := range changes.Gone {
		if s := r.instances[id]; s != nil && id != syncwire.Game {
			if r.foreign {
				s.walk(r.markUnverified)
			}
			r.forget(s)
			r.dirty.all = true
		}
	}
	return nil
}

func (r *reconciler) isInGame(s *instance) bool {
	for steps := 0; s.parent != nil && steps < len(r.instances); steps++ {
		s = s.parent
	}
	return s.id == syncwire.Game
}

// forget removes an instance and its descendants from our copy of Studio's tree.
func (r *reconciler) forget(s *instance) {
	s.moveTo(nil)
	s.walk(func(gone *instance) {
		delete(r.instances, gone.id)
		delete(r.untracked, gone)
		delete(r.drafts, gone)
		if l := gone.link; l != nil {
			l.studio, gone.link = nil, nil
			r.toCompare.add(l)
			r.toMatch.add(l.parent)
		}
	})
}

// match links up the children of parent that are not linked yet, in the files and in Studio.
func (r *reconciler) match(parent *link) {
	if parent.studio == nil || !parent.studio.opened {
		return
	}
	links := slices.DeleteFunc(slices.Clone(parent.children), func(l *link) bool { return l.studio != nil })
	free := slices.DeleteFunc(slices.Clone(parent.studio.children), func(s *instance) bool { return s.link != nil })
	// Services are matched by class, since their names can be anything.
	name := func(name, class string) string {
		if parent == r.root && api.IsService(class) {
			return class
		}
		return name
	}
	matches := diff.Match(diff.Siblings{
		Len:  len(free),
		Name: func(i int) string { return name(free[i].name, free[i].class) },
		Traits: func(i int) diff.Traits {
			return diff.Traits{Class: free[i].class, Content: cmp.Or(free[i].digest, diff.Digest(free[i].source))}
		},
	}, diff.Siblings{
		Len:    len(links),
		Name:   func(i int) string { return name(links[i].name, links[i].class()) },
		Traits: func(i int) diff.Traits { return links[i].traitsInStudio() },
	})
	for i, l := range links {
		r.toCompare.add(l)
		if matches[i] != diff.None && l.accepts(free[matches[i]]) {
			r.bind(l, free[matches[i]])
		}
	}
	for _, s := range free {
		if s.isUntracked() {
			r.untracked.add(s)
			if !s.opened {
				r.toOpen.add(s)
			}
		}
	}
}

// accepts reports whether s, which has l's name, can be l's instance. Where the files
// allow unknown children, an instance of another class is one of those.
func (l *link) accepts(s *instance) bool {
	switch {
	case s.class == l.class(), s.class == l.base.Class:
		return true
	case s.isFixed(), api.IsEngineMade(l.class()):
		return false
	}
	return !l.parent.keepsUnknown() || isScriptOrFolder(l.base.Class) && isScriptOrFolder(s.class)
}

func (r *reconciler) bind(l *link, s *instance) {
	if !l.base.exists() {
		r.refs.retarget(l.file)
		r.recordPosition(l)
	}
	l.studio = s
	s.link = l
	s.written = false
	r.updateRecord(l, func(b *record) { b.Studio = s.id })
	r.toCompare.add(l)
	r.toMatch.add(l)
	if !s.opened {
		r.toOpen.add(s)
	}
}
