package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func (s *server) DidOpen(ctx context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	s.setDocument(ctx, item.URI, &document{newMapper(item.Text, s.buffers.encoding), item.Version, item.LanguageID})
	s.rescanProjects()
	return nil
}

func (s *server) DidChange(ctx context.Context, params *protocol.DidChangeTextDocumentParams) error {
	file := params.TextDocument.URI
	doc := s.buffers.get(file)
	if doc == nil {
		return fmt.Errorf("%s is not open", file)
	}
	text := doc.mapper
	for _, change := range params.ContentChanges {
		changed, err := applyChange(text, change)
		if err != nil {
			return fmt.Errorf("%s: %w; close it and open it again", file, err)
		}
		text = newMapper(changed, s.buffers.encoding)
	}
	s.setDocument(ctx, file, &document{text, params.TextDocument.Version, doc.language})
	return nil
}

func (s *server) DidSave(ctx context.Context, params *protocol.DidSaveTextDocumentParams) error {
	file := params.TextDocument.URI
	s.buffers.markSaved(file)
	s.recheckBuffers(ctx, file)
	s.textChanged(ctx, file) // the save may have brought a deleted file back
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

// setDocument takes nil for a buffer that was closed.
func (s *server) setDocument(ctx context.Context, file uri.URI, doc *document) {
	wasUnsaved := s.buffers.isUnsaved(file)
	s.buffers.set(file, doc)
	s.buffers.updateOverlay(file)
	if doc == nil {
		s.results.ForgetDeleted([]string{pathOf(file)})
	}
	s.textChanged(ctx, file)
	s.checkEdited(file, wasUnsaved != s.buffers.isUnsaved(file))
}

// recheckBuffers decides again whether some buffers are unsaved, when their text has not changed.
func (s *server) recheckBuffers(ctx context.Context, files ...uri.URI) {
	// All overlays are updated first, since what follows reads the whole project.
	changed := slices.DeleteFunc(slices.Clone(files), func(file uri.URI) bool { return !s.buffers.updateOverlay(file) })
	for _, file := range changed {
		s.results.ForgetDeleted([]string{pathOf(file)})
		s.textChanged(ctx, file)
		s.checkEdited(file, true)
		s.client.refreshViews(ctx)
	}
}

// textChanged moves all that is shown in a file, or that refers to it.
func (s *server) textChanged(ctx context.Context, file uri.URI) {
	if s.client.can.showRuns && (s.listings.has(file) || s.testFile(file) != nil) {
		s.client.notify(ctx, methodTestsChanged, testsParams{file})
	}
	s.publish(ctx, append(urisOf(s.results.FilesMentioning(pathOf(file))), file))
}
