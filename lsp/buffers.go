package lsp

// This file decides which open buffers a run reads instead of their files: only those with
// unsaved edits. An unedited buffer can stay open after its file is gone, as after a branch switch.

import (
	"maps"
	"slices"
	"sync"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/textfile"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/internal/workspace/results"
)

// document is one version of an open buffer. It never changes.
type document struct {
	*mapper
	version  int32
	language protocol.LanguageKind
}

// buffers holds the editor's open documents. It is safe for concurrent use.
type buffers struct {
	encoding protocol.PositionEncodingKind // set by initialize, and constant after it
	overlays workspace.Overlays

	mu         sync.Mutex
	documents  map[uri.URI]*document
	savedTexts map[uri.URI]string // of each buffer, when it last equalled its file
	unsaved    *unsavedParams     // nil unless the client sends it
}

// unsavedParams lists the buffers that have unsaved edits. LSP itself does not say which do.
type unsavedParams struct {
	URIs []uri.URI `json:"uris"`
}

func newBuffers() *buffers {
	return &buffers{documents: map[uri.URI]*document{}, savedTexts: map[uri.URI]string{}}
}

// get returns nil for a file that is not open.
func (b *buffers) get(file uri.URI) *document {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.documents[file]
}

func (b *buffers) files() []uri.URI {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.documents))
}

// set records a buffer's new version, or with nil that it is closed.
func (b *buffers) set(file uri.URI, doc *document) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if doc == nil {
		delete(b.documents, file)
		delete(b.savedTexts, file)
	} else {
		b.documents[file] = doc
	}
}

func (b *buffers) markSaved(file uri.URI) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if doc := b.documents[file]; doc != nil {
		b.savedTexts[file] = doc.text
	}
}

func (b *buffers) setUnsaved(params unsavedParams) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsaved = &params
}

func (b *buffers) isUnsaved(file uri.URI) bool { return b.overlays.Has(pathOf(file)) }

// updateOverlay decides whether a buffer is unsaved, and reports whether a run now reads another text.
func (b *buffers) updateOverlay(file uri.URI) (changed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	doc := b.documents[file]
	if doc == nil || !file.IsFile() {
		return b.overlays.Remove(pathOf(file))
	}
	if isOnDisk(file, doc.text) {
		b.savedTexts[file] = doc.text
	}
	saved, wasSaved := b.savedTexts[file]
	isUnsaved := !wasSaved || saved != doc.text
	if b.unsaved != nil {
		isUnsaved = slices.Contains(b.unsaved.URIs, file) // the client knows best
	}
	if isUnsaved {
		return b.overlays.Set(file.FsPath(), doc.source())
	}
	return b.overlays.Remove(file.FsPath())
}

// textOf returns the text that a run reads for a file. isStale is true if an unedited buffer shows an older one.
func (b *buffers) textOf(file uri.URI) (text *mapper, isStale bool) {
	doc := b.get(file)
	if doc != nil && (b.isUnsaved(file) || isOnDisk(file, doc.text)) {
		return doc.mapper, false
	}
	return newMapper(results.ReadText(file.FsPath()), b.encoding), doc != nil
}

// isOnDisk reports whether a file exists and holds this text.
func isOnDisk(file uri.URI, text string) bool {
	saved, err := textfile.Read(pathOf(file))
	if !utf8.ValidString(saved) {
		// Each editor has its own guess at such a file's encoding.
		saved, text = asciiOnly(saved), asciiOnly(text)
	}
	return err == nil && results.NormalizeLines(saved) == results.NormalizeLines(text)
}

func asciiOnly(text string) string {
	return string(slices.DeleteFunc([]byte(text), func(b byte) bool { return b >= utf8.RuneSelf }))
}

// pathOf returns "" for a buffer that is no file, such as an untitled one or a version from git.
func pathOf(file uri.URI) string {
	if !file.IsFile() {
		return ""
	}
	return file.FsPath()
}
