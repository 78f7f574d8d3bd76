package lsp

// This file decides which open buffers a run reads instead of their files: only those with
// unsaved edits. An unedited buffer outlives its file, as when a branch switch deletes that.

import (
	"context"
	"slices"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/sync/project"
)

// unsavedParams lists the buffers that have unsaved edits. LSP itself does not say which do.
type unsavedParams struct {
	URIs []uri.URI `json:"uris"`
}

// isOnDisk reports whether a file exists and holds this text.
func isOnDisk(file uri.URI, text string) bool {
	if !file.IsFile() {
		return false
	}
	data, err := atomicfile.Read(file.FsPath())
	saved := project.Decode(data)
	if !utf8.ValidString(saved) {
		// Each editor has its own guess at such a file's encoding.
		saved, text = asciiOnly(saved), asciiOnly(text)
	}
	return err == nil && wholeLines(saved) == wholeLines(text)
}

func asciiOnly(text string) string {
	return string(slices.DeleteFunc([]byte(text), func(b byte) bool { return b >= utf8.RuneSelf }))
}

// isUnsaved takes the client's word, if it gives any. It needs s.mu.
func (s *server) isUnsaved(file uri.URI) bool {
	doc := s.documents[file]
	switch {
	case doc == nil || !file.IsFile():
		return false
	case s.unsaved != nil:
		return slices.Contains(s.unsaved.URIs, file)
	}
	saved, wasSaved := s.savedTexts[file]
	return !wasSaved || saved != doc.text
}

// updateOverlay reports whether a run now reads another text for the file. It needs s.mu.
func (s *server) updateOverlay(file uri.URI) (changed bool) {
	if !file.IsFile() {
		return false
	}
	doc := s.documents[file]
	if doc == nil {
		delete(s.savedTexts, file)
	} else if isOnDisk(file, doc.text) {
		s.savedTexts[file] = doc.text
	}
	if s.isUnsaved(file) {
		return s.overlays.Set(file.FsPath(), doc.source())
	}
	return s.overlays.Remove(file.FsPath())
}

// reviewBuffers looks again at whether some buffers are unsaved, when their text has not changed.
func (s *server) reviewBuffers(ctx context.Context, files ...uri.URI) {
	for _, file := range files {
		s.mu.Lock()
		changed := s.updateOverlay(file)
		s.mu.Unlock()
		if changed {
			s.forgetDeleted(ctx, []uri.URI{file})
			s.textChanged(ctx, file)
			s.checkEdited(file, true)
			s.refreshViews(ctx)
		}
	}
}

func (s *server) DidSave(ctx context.Context, params *protocol.DidSaveTextDocumentParams) error {
	file := params.TextDocument.URI
	s.mu.Lock()
	if doc := s.documents[file]; doc != nil {
		s.savedTexts[file] = doc.text
	}
	s.mu.Unlock()
	s.reviewBuffers(ctx, file)
	s.textChanged(ctx, file) // the save may have brought a deleted file back
	return nil
}

func (s *server) setUnsaved(ctx context.Context, params unsavedParams) {
	s.mu.Lock()
	s.unsaved = &params
	s.mu.Unlock()
	s.reviewBuffers(ctx, s.openFiles()...)
}

// unsavedTexts returns the buffers that a run in the simulator reads.
func (s *server) unsavedTexts() map[uri.URI]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts := map[uri.URI]string{}
	for file, doc := range s.documents {
		if s.isUnsaved(file) {
			texts[file] = doc.text
		}
	}
	return texts
}

// textsSeenBy returns the buffers that a run on a target reads. Studio has only what was saved.
func (s *server) textsSeenBy(target string) map[uri.URI]string {
	if target == onStudio {
		return map[uri.URI]string{}
	}
	return s.unsavedTexts()
}

// textOf returns the text that counts for a file. isBehind tells that an unedited buffer shows an older one.
func (s *server) textOf(file uri.URI) (text *mapper, isBehind bool) {
	s.mu.Lock()
	doc, unsaved := s.documents[file], s.isUnsaved(file)
	s.mu.Unlock()
	if doc != nil && (unsaved || isOnDisk(file, doc.text)) {
		return doc.mapper, false
	}
	return newMapper(readText(file), s.encoding), doc != nil
}
