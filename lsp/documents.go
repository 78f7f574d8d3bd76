package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// document is one version of an open buffer. It never changes.
type document struct {
	*mapper
	version  int32
	language protocol.LanguageKind
}

func (s *server) DidOpen(ctx context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	s.setDocument(ctx, item.URI, &document{newMapper(item.Text, s.encoding), item.Version, item.LanguageID})
	s.lookForProjects()
	return nil
}

func (s *server) DidChange(ctx context.Context, params *protocol.DidChangeTextDocumentParams) error {
	file := params.TextDocument.URI
	doc := s.document(file)
	if doc == nil {
		return fmt.Errorf("%s is not open", file)
	}
	text := doc.mapper
	for _, change := range params.ContentChanges {
		changed, err := applyChange(text, change)
		if err != nil {
			return fmt.Errorf("%s: %w; close it and open it again", file, err)
		}
		text = newMapper(changed, s.encoding)
	}
	s.setDocument(ctx, file, &document{text, params.TextDocument.Version, doc.language})
	return nil
}

func (s *server) DidClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.setDocument(ctx, params.TextDocument.URI, nil)
	return nil
}

func applyChange(m *mapper, change protocol.TextDocumentContentChangeEvent) (string, error) {
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangeWholeDocument:
		return change.Text, nil
	case *protocol.TextDocumentContentChangePartial:
		if start, end := m.offset(change.Range.Start), m.offset(change.Range.End); start <= end {
			return m.text[:start] + change.Text + m.text[end:], nil
		}
	}
	return "", errors.New("an edit has no valid range")
}

// document returns an open buffer, or nil.
func (s *server) document(file uri.URI) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[file]
}

// setDocument records a buffer's new version, or with nil that it is closed.
func (s *server) setDocument(ctx context.Context, file uri.URI, doc *document) {
	s.mu.Lock()
	wasUnsaved := s.isUnsaved(file)
	if doc == nil {
		delete(s.documents, file)
	} else {
		s.documents[file] = doc
	}
	s.updateOverlay(file)
	cameOrWent := wasUnsaved != s.isUnsaved(file)
	s.mu.Unlock()
	if doc == nil {
		s.forgetDeleted(ctx, []uri.URI{file})
	}
	s.textChanged(ctx, file)
	s.checkEdited(file, cameOrWent)
}

// textChanged moves all that is shown in a file, or that refers to it.
func (s *server) textChanged(ctx context.Context, file uri.URI) {
	if s.can.showRuns && (s.listings.has(file) || s.testFile(file) != nil) {
		s.tell(ctx, methodTestsChanged, testsParams{file})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	affected := []uri.URI{file}
	for _, f := range s.failures {
		if f.mentions(file) {
			affected = append(affected, f.at.file)
		}
	}
	s.publish(ctx, affected)
}

func (s *server) openFiles() []uri.URI {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.documents))
}
