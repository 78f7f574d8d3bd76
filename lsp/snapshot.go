package lsp

import (
	"maps"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
)

// snapshot is the text of every file as the editor shows it at one moment.
// It serves one request or one round of publishing, and reads each file once.
type snapshot struct {
	*results.Tracker
	documents map[uri.URI]*document
	encoding  protocol.PositionEncodingKind
	texts     map[string]*mapper // by path
}

func (b *buffers) snapshot() *snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := &snapshot{documents: maps.Clone(b.documents), encoding: b.encoding, texts: map[string]*mapper{}}
	s.Tracker = results.NewTracker(func(path string) string { return s.text(path).text })
	return s
}

func (s *snapshot) text(path string) *mapper {
	if s.texts[path] != nil {
		return s.texts[path]
	}
	if doc := s.documents[uri.File(path)]; doc != nil {
		s.texts[path] = doc.mapper
	} else {
		s.texts[path] = newMapper(results.ReadText(path), s.encoding)
	}
	return s.texts[path]
}

// rangeOf returns where a line from a past run is now.
func (s *snapshot) rangeOf(at results.Location) protocol.Range {
	line, _ := s.Find(at)
	return s.text(at.File).lineRange(line)
}
