package live

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/diff"
	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// survey learns as much of Studio as the files need, and pairs the two.
func (r *replica) survey(ctx context.Context) error {
	for {
		for len(r.unmatched) > 0 {
			for l := range r.unmatched.renew() {
				delete(r.unmatched, l)
				r.match(l)
			}
		}
		request := r.nextOpen()
		opens := len(request.Shallow)+len(request.Deep)+len(request.Services) > 0
		if !opens {
			request.Sources = r.missingSources()
		}
		if !r.mustPoll && !opens && len(request.Sources) == 0 {
			clear(r.awaited)
			r.prune()
			if len(r.unmatched) == 0 {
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
		if err := r.absorb(changes); err != nil {
			return err
		}
	}
}

// mostSources bounds the texts in one reply, which Studio encodes without drawing a frame.
const mostSources = 200

// missingSources takes each withheld source from its file, and lists some that no file has.
// So a connection carries the texts that differ, and not the project's.
func (r *replica) missingSources() (ids []syncwire.ID) {
	for s := range r.withheld {
		switch l := s.link; {
		case s.digest == "" || r.instances[s.id] != s:
			delete(r.withheld, s)
		case l != nil && l.file != nil && diff.Digest(l.file.Source()) == s.digest:
			s.source, s.digest = l.file.Source(), ""
			delete(r.withheld, s)
		default:
			ids = append(ids, s.id)
			if len(ids) == mostSources {
				return ids
			}
		}
	}
	return ids
}

func (r *replica) nextOpen() syncwire.Open {
	request := syncwire.Open{Project: r.key}
	for s := range r.unopened {
		if s.link != nil && (s.link.file == nil || s.link.keepsUnknown()) {
			request.Shallow = append(request.Shallow, s.id)
		} else {
			request.Deep = append(request.Deep, s.id)
		}
	}
	clear(r.unopened)
	for _, l := range r.root.children {
		if class := l.class(); l.studio == nil && !r.services.has(class) && isService(class) {
			r.services.add(class)
			request.Services = append(request.Services, class)
		}
	}
	return request
}

// errNoTree starts the sync afresh. Nothing is decided from a mirror that cannot be Studio's.
var errNoTree = errors.New("the plugin's report does not describe a tree")

func (r *replica) absorb(changes syncwire.Changes) error {
	r.stamp = changes.Stamp
	r.foreign = r.foreign || changes.Foreign
	for _, told := range changes.States {
		if (told.ID == syncwire.Game) != (told.Parent == 0) {
			return errNoTree
		}
		s := r.instances[told.ID]
		if s == nil {
			s = &instance{id: told.ID, class: told.Class, added: told.Added && !r.foreign}
			r.instances[s.id] = s
		}
		parent := r.instances[told.Parent]
		inPlace := s.name == string(told.Name) && s.parent == parent
		s.written = s.written && inPlace
		if inPlace && s.link != nil && s.link.file != nil && s.link.file.IsScript() {
			r.doubted.add(scriptFile(s.link.file))
		} else {
			r.doubted.all = true
		}
		s.moveTo(parent)
		s.name, s.source = string(told.Name), textfile.Decode([]byte(told.Source))
		s.runContext, s.opened, s.settingsRead = told.RunContext, told.Opened, false
		s.digest = told.Digest
		if s.digest != "" {
			r.withheld.add(s)
		}

		if l := r.awaited[s.id]; l != nil && l.studio == nil && s.link == nil {
			r.bind(l, s)
		}
		// A draft may have ended by being thrown away, which is no edit either.
		if r.foreign || r.drafts.has(s) && !told.Draft {
			r.distrust(s)
		}
		if told.Draft {
			r.drafts.add(s)
		} else {
			delete(r.drafts, s)
		}
		if s.link != nil {
			r.unsettled.add(s.link)
			r.unmatched.add(s.link)
			delete(r.refused, s.link)
		} else if parent != nil && parent.link != nil {
			r.unmatched.add(parent.link)
		}
	}
	for _, told := range changes.States {
		if !r.isInGame(r.instances[told.ID]) {
			return errNoTree
		}
	}
	for _, id := range changes.Gone {
		if s := r.instances[id]; s != nil && id != syncwire.Game {
			if r.foreign {
				s.walk(r.distrust)
			}
			r.forget(s)
			r.doubted.all = true
		}
	}
	return nil
}

func (r *replica) isInGame(s *instance) bool {
	for steps := 0; s.parent != nil && steps < len(r.instances); steps++ {
		s = s.parent
	}
	return s.id == syncwire.Game
}

// forget removes an instance and its descendants from the mirror.
func (r *replica) forget(s *instance) {
	s.moveTo(nil)
	s.walk(func(gone *instance) {
		delete(r.instances, gone.id)
		delete(r.strays, gone)
		delete(r.drafts, gone)
		if l := gone.link; l != nil {
			l.studio, gone.link = nil, nil
			r.unsettled.add(l)
			r.unmatched.add(l.parent)
		}
	})
}

// match pairs the children that the files and Studio have and that have no partner yet.
func (r *replica) match(parent *link) {
	if parent.studio == nil || !parent.studio.opened {
		return
	}
	links := slices.DeleteFunc(slices.Clone(parent.children), func(l *link) bool { return l.studio != nil })
	free := slices.DeleteFunc(slices.Clone(parent.studio.children), func(s *instance) bool { return s.link != nil })
	// A service can be renamed, and some are not named after their class to begin with.
	name := func(name, class string) string {
		if parent == r.root && isService(class) {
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
		r.unsettled.add(l)
		if matches[i] != diff.None && l.accepts(free[matches[i]]) {
			r.bind(l, free[matches[i]])
		}
	}
	for _, s := range free {
		if s.isStray() {
			r.strays.add(s)
			if !s.opened {
				r.unopened.add(s)
			}
		}
	}
}

// accepts reports whether a namesake in Studio may be l's instance. Among
// children that Studio owns, one of another class is someone else's.
func (l *link) accepts(s *instance) bool {
	switch {
	case s.class == l.class(), s.class == l.base.Class:
		return true
	case s.isFixed(), isEngines(l.class()):
		return false
	}
	return !l.parent.keepsUnknown() || isScriptOrFolder(l.base.Class) && isScriptOrFolder(s.class)
}

func (r *replica) bind(l *link, s *instance) {
	if !l.base.exists() {
		r.refs.retarget(l.file)
		r.agreeOnPlace(l)
	}
	l.studio, s.link, s.written = s, l, false
	r.agree(l, func(b *record) { b.Studio = s.id })
	r.unsettled.add(l)
	r.unmatched.add(l)
	if !s.opened {
		r.unopened.add(s)
	}
}
