package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/sync/project"
)

// readText reads a file from disk. One that is gone is empty, which puts whatever refers to it on line 1.
func readText(file uri.URI) string {
	data, _ := atomicfile.Read(file.FsPath())
	return project.Decode(data)
}

// currentTexts finds the places of past runs in the files as they are now. It
// lives for one round of publishing, and reads and compares each file once.
type currentTexts struct {
	open     map[uri.URI]*document
	encoding protocol.PositionEncodingKind
	versions map[version]versionView
}

type version struct {
	file uri.URI
	text string
}

type versionView struct {
	now   *mapper
	drift drift
}

func newCurrentTexts(open map[uri.URI]*document, encoding protocol.PositionEncodingKind) *currentTexts {
	return &currentTexts{open, encoding, map[version]versionView{}}
}

func (t *currentTexts) locate(at place) protocol.Location {
	return protocol.Location{URI: at.file, Range: t.view(at).now.lineRange(t.line(at))}
}

func (t *currentTexts) line(at place) int { return t.view(at).drift.follow(at.line) }

func (t *currentTexts) rewritten(at place) bool { return t.view(at).drift.rewrites(at.line) }

func (t *currentTexts) view(at place) versionView {
	key := version{at.file, at.text}
	view, known := t.versions[key]
	if !known {
		if doc := t.open[at.file]; doc != nil {
			view.now = doc.mapper
		} else {
			view.now = newMapper(readText(at.file), t.encoding)
		}
		view.drift = newDrift(at.text, view.now.text)
		t.versions[key] = view
	}
	return view
}
