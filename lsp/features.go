package lsp

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"
)

// features are the client's capabilities that change what the server says.
type features struct {
	showProgress, refreshLenses, refreshHints bool
	showDocument                              bool
	markdown, nestSymbols                     bool
	// showRuns is true if it has a test view and a console, fed by rbxls's own notifications.
	showRuns bool
	// debug is true if it has the command rbxls.debug, which starts `rbxls dap`.
	debug bool
}

func featuresOf(capabilities protocol.ClientCapabilities) features {
	// Plain structs avoid a nil check at every level.
	type refresh struct{ RefreshSupport bool }
	var has struct {
		Window struct {
			WorkDoneProgress bool
			ShowDocument     struct{ Support bool }
		}
		Workspace    struct{ CodeLens, InlayHint refresh }
		TextDocument struct {
			Hover          struct{ ContentFormat []protocol.MarkupKind }
			DocumentSymbol struct{ HierarchicalDocumentSymbolSupport bool }
		}
		Experimental struct{ Rbxls, RbxlsDebug bool }
	}
	text, _ := protocol.Marshal(&capabilities)
	_ = json.Unmarshal(text, &has) // a part of another shape is left false
	return features{
		showProgress:  has.Window.WorkDoneProgress,
		showDocument:  has.Window.ShowDocument.Support,
		refreshLenses: has.Workspace.CodeLens.RefreshSupport,
		refreshHints:  has.Workspace.InlayHint.RefreshSupport,
		markdown:      slices.Contains(has.TextDocument.Hover.ContentFormat, protocol.MarkupKindMarkdown),
		nestSymbols:   has.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport,
		showRuns:      has.Experimental.Rbxls,
		debug:         has.Experimental.RbxlsDebug,
	}
}
