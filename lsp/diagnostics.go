package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// publish sends all the diagnostics of some files.
func (s *server) publish(ctx context.Context, files []uri.URI) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	var paths []string
	for _, file := range files {
		paths = append(paths, pathOf(file))
	}
	now := s.buffers.snapshot()
	problems := s.results.Problems(paths...)
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		params := protocol.PublishDiagnosticsParams{URI: file, Diagnostics: []protocol.Diagnostic{}}
		if doc := now.documents[file]; doc != nil {
			params.Version = protocol.NewOptional(doc.version)
			params.Diagnostics = append(params.Diagnostics, syntaxDiagnostics(file, doc)...)
		}
		params.Diagnostics = append(params.Diagnostics, problemDiagnostics(problems[pathOf(file)], now)...)
		for _, d := range s.syncs.differences.in(file) {
			params.Diagnostics = append(params.Diagnostics, d.diagnostic(now))
		}
		// A cancelled run still shows what it found.
		if err := s.client.PublishDiagnostics(context.WithoutCancel(ctx), &params); err != nil {
			s.client.log(ctx, protocol.MessageTypeError, fmt.Sprintf("publishing the diagnostics of %s: %v", file, err))
		}
	}
}

func syntaxDiagnostics(file uri.URI, doc *document) (diagnostics []protocol.Diagnostic) {
	if !isLuau(file, doc.language) {
		return nil
	}
	for _, err := range syntax.Parse(doc.source()).Errors {
		diagnostics = append(diagnostics, newDiagnostic(doc.syntaxRange(err.Range), protocol.DiagnosticSeverityError, err.Message))
	}
	return diagnostics
}

// isLuau leaves out definition files, which only type checkers read, in a syntax of their own.
func isLuau(file uri.URI, language protocol.LanguageKind) bool {
	name, extension := uri.Basename(file), uri.Extname(file)
	if extension == ".lua" || extension == ".luau" {
		return !strings.HasSuffix(name, ".d"+extension)
	}
	return language == "lua" || language == "luau"
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range:    at,
		Severity: severity,
		Source:   protocol.NewOptional(serverName),
		Message:  protocol.String(printable(message)),
	}
}
