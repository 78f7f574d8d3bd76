package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// maxSymbols bounds a workspace search, which editors repeat as the user types.
const maxSymbols = 500

func symbolKind(node testNode) protocol.SymbolKind {
	if node.Kind == "block" {
		return protocol.SymbolKindNamespace
	}
	return protocol.SymbolKindFunction
}

// declared returns the nodes at the top of a file.
func declared(file testNode) []testNode {
	if file.Kind == "file" {
		return file.Children
	}
	return []testNode{file}
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	var nodes []testNode
	if tests := s.testFile(params.TextDocument.URI); tests != nil {
		nodes = declared(tests.root())
	}
	if !s.client.can.nestSymbols {
		return appendSymbols(protocol.SymbolInformationSlice{}, nodes, "", ""), nil
	}
	return nestedSymbols(nodes), nil
}

func nestedSymbols(nodes []testNode) protocol.DocumentSymbolSlice {
	symbols := protocol.DocumentSymbolSlice{}
	for _, node := range nodes {
		name := node.heading
		if node.Range.End.Line == name.End.Line {
			name = node.Range // the name must lie within the symbol
		}
		symbols = append(symbols, protocol.DocumentSymbol{
			Name: node.Label, Kind: symbolKind(node), Range: node.Range, SelectionRange: name, Children: nestedSymbols(node.Children),
		})
	}
	return symbols
}

// Symbols finds the tests and blocks whose full names contain the query's letters in order.
func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	handleAsync(ctx)
	symbols := protocol.SymbolInformationSlice{}
	for _, project := range s.testTree(testsParams{}) {
		for _, file := range project.Files {
			symbols = appendSymbols(symbols, declared(file), "", params.Query)
		}
	}
	return symbols[:min(len(symbols), maxSymbols)], nil
}

func appendSymbols(symbols protocol.SymbolInformationSlice, nodes []testNode, container, query string) protocol.SymbolInformationSlice {
	for _, node := range nodes {
		fullName := strings.TrimSpace(container + " " + node.Label)
		if containsInOrder(fullName, query) {
			symbols = append(symbols, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{Name: node.Label, Kind: symbolKind(node), ContainerName: &container},
				Location:              protocol.Location{URI: node.URI, Range: node.Range},
			})
		}
		symbols = appendSymbols(symbols, node.Children, fullName, query)
	}
	return symbols
}

func containsInOrder(text, query string) bool {
	rest := []rune(strings.ToLower(text))
	for _, letter := range strings.ToLower(query) {
		at := slices.Index(rest, letter)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}
