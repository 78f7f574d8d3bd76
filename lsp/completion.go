package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/lsp/projectfile"
)

var completionKinds = map[projectfile.Kind]protocol.CompletionItemKind{
	projectfile.Key:      protocol.CompletionItemKindKeyword,
	projectfile.Class:    protocol.CompletionItemKindClass,
	projectfile.Property: protocol.CompletionItemKindProperty,
	projectfile.Value:    protocol.CompletionItemKindEnumMember,
}

// Completion serves project, meta and model files. Luau is left to a type checker.
func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	file := params.TextDocument.URI
	items := protocol.CompletionItemSlice{}
	doc := s.buffers.get(file)
	format := formatOf(file)
	if doc == nil || format == "" {
		return items, nil
	}
	classOf := func(names []string) string {
		project, err := s.projects.describedBy(file)
		if err != nil {
			return ""
		}
		return project.SavedClassOf(file.FsPath(), names)
	}
	for _, item := range (projectfile.Document{Format: format, Text: doc.text, ClassOf: classOf}).Complete(doc.offset(params.Position)) {
		replaced := protocol.Range{Start: doc.position(item.Start), End: doc.position(item.End)}
		items = append(items, protocol.CompletionItem{
			Label: item.Label, Kind: completionKinds[item.Kind], Detail: protocol.NewOptional(item.Detail),
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: item.Text},
		})
	}
	return items, nil
}
