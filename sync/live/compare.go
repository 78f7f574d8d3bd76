package live

import (
	"context"
	"errors"

	"github.com/rbxls/rbxls/sync/live/syncwire"
)

// Comparison is one script's text in the files and in Studio. The text is empty where the script is missing.
type Comparison struct {
	Instance string `json:"instance"`
	File     string `json:"file"` // relative to the project's folder; empty if there is none
	Files    string `json:"files"`
	Studio   string `json:"studio"`
}

// ErrAnswered is the error for a question that is no longer open.
var ErrAnswered = errors.New("this question is no longer open")

// Compare returns the scripts that a question or a difference is about.
func (s *Sync) Compare(ctx context.Context, id string) ([]Comparison, error) {
	var reply compared
	if err := s.callLeader(ctx, methodCompare, id, &reply); err != nil {
		return nil, err
	}
	if !reply.Open {
		return nil, ErrAnswered
	}
	return reply.Scripts, nil
}

type compared struct {
	Open    bool         `json:"open"`
	Scripts []Comparison `json:"scripts"`
}

func (s *leader) compare(_ context.Context, id string) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.windows {
		if question, open := w.questions[id]; open {
			return compared{true, question.scripts}, nil
		}
	}
	return compared{}, nil
}

// comparisons collects the scripts whose two sides differ.
type comparisons []Comparison

// add accepts nil for a side that is missing.
func (list *comparisons) add(l *link, s *instance) {
	var c Comparison
	if s != nil {
		c.Instance = s.String()
		c.Studio = s.source
	}
	if l != nil {
		c.Instance = l.String()
		c.File = l.base.File
	}
	if l != nil && l.file != nil {
		c.File = l.file.Origin.File
		c.Files = l.file.Source()
	}
	if c.Files != c.Studio {
		*list = append(*list, c)
	}
}

func (list *comparisons) addAllIn(top *instance) {
	top.walk(func(s *instance) { list.add(s.link, s) })
}

func (list *comparisons) addMismatch(d mismatch) {
	switch l := d.link; {
	case l == nil:
		list.addAllIn(d.untracked)
	case l.studio == nil:
		l.walk(func(inside *link) { list.add(inside, inside.studio) })
	case l.file == nil:
		list.addAllIn(l.studio)
	default:
		list.add(l, l.studio)
	}
}

// replacedScripts returns the scripts that some steps overwrite or delete.
func replacedScripts(steps []step) (list comparisons) {
	for _, s := range steps {
		switch s.Kind {
		case syncwire.SetSource, syncwire.Replace:
			list.add(s.link, s.old)
		case syncwire.Remove:
			list.addAllIn(s.old)
		}
	}
	return list
}
