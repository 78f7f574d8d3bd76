package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/sync/live"
)

// Each takes the id of a difference, as its code action gives it.
const (
	commandKeepFile   = "rbxls.keepFile"
	commandKeepStudio = "rbxls.keepStudio"
)

// A difference is a file that a place in Studio disagrees with.
type difference struct {
	live.Difference
	at    place
	where string // the place's name
	sync  *projectSync
}

// showDifferences replaces those of one project.
func (p *projectSync) showDifferences(places []live.Place) {
	next := map[uri.URI][]difference{}
	for _, studio := range places {
		for _, d := range studio.Differences {
			file := uri.File(p.project.Abs(d.File))
			next[file] = append(next[file], difference{d, place{file, d.Line, readText(file)}, studio.Name, p})
		}
	}
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.syncs.differences[p]
	if s.syncs.differences == nil {
		s.syncs.differences = map[*projectSync]map[uri.URI][]difference{}
	}
	s.syncs.differences[p] = next
	files := slices.AppendSeq(slices.Collect(maps.Keys(last)), maps.Keys(next))
	s.publish(p.ctx, slices.DeleteFunc(files, func(file uri.URI) bool { return slices.Equal(last[file], next[file]) }))
}

// differencesIn needs s.mu.
func (s *server) differencesIn(file uri.URI) (all []difference) {
	for _, byFile := range s.syncs.differences {
		all = append(all, byFile[file]...)
	}
	return all
}

func (d difference) diagnostic(texts *currentTexts) protocol.Diagnostic {
	severity, head := protocol.DiagnosticSeverityWarning, "Not in sync"
	if d.Conflict {
		severity, head = protocol.DiagnosticSeverityError, "Sync conflict"
	}
	return newDiagnostic(texts.locate(d.at).Range, severity, fmt.Sprintf("%s with %s: %s", head, d.where, withSettings(d.Message)))
}

func (s *server) syncDiagnostics(file uri.URI, texts *currentTexts) (diagnostics []protocol.Diagnostic) {
	for _, d := range s.differencesIn(file) {
		diagnostics = append(diagnostics, d.diagnostic(texts))
	}
	return diagnostics
}

// CodeAction offers both sides anywhere in the file, since a choice is about all of it.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	actions, texts := []protocol.CommandOrCodeAction{}, newCurrentTexts(s.documents, s.encoding)
	offers := [][2]string{{commandKeepFile, "Keep this file"}, {commandKeepStudio, "Keep Studio's version"}}
	if s.canCompare() {
		offers = slices.Insert(offers, 0, [2]string{commandCompare, "Compare with Studio's version"})
	}
	for _, d := range s.differencesIn(params.TextDocument.URI) {
		for _, side := range offers {
			actions = append(actions, &protocol.CodeAction{
				Title:       side[1],
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: []protocol.Diagnostic{d.diagnostic(texts)},
				Command:     protocol.Command{Title: side[1], Command: side[0], Arguments: []protocol.LSPAny{encode(commandArgument{ID: d.ID, URI: d.at.file})}},
			})
		}
	}
	return actions, nil
}

func (s *server) keepFile(ctx context.Context, argument commandArgument) (any, error) {
	return nil, s.keep(ctx, argument, live.KeepFiles)
}

func (s *server) keepStudio(ctx context.Context, argument commandArgument) (any, error) {
	return nil, s.keep(ctx, argument, live.KeepStudio)
}

// differencesFor returns the difference with the argument's id, or with no id all of the file's.
func (s *server) differencesFor(argument commandArgument) ([]difference, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	chosen := slices.DeleteFunc(s.differencesIn(argument.URI), func(d difference) bool { return argument.ID != "" && d.ID != argument.ID })
	if len(chosen) == 0 {
		return nil, errors.New("Studio does not differ from this file, or no longer in that way")
	}
	return chosen, nil
}

func (s *server) keep(ctx context.Context, argument commandArgument, choice live.Choice) error {
	chosen, err := s.differencesFor(argument)
	if err != nil {
		return err
	}
	proceed(ctx)
	for _, d := range chosen {
		if err := d.sync.settle(ctx, d.ID, choice); err != nil {
			return err
		}
	}
	return nil
}

// settle returns once the answer has been carried out.
func (p *projectSync) settle(ctx context.Context, id string, choice live.Choice) error {
	if err := p.running.Answer(ctx, id, choice); err != nil {
		return err
	}
	result, err := p.running.Now(ctx)
	for _, studio := range result.Places {
		if i := slices.IndexFunc(studio.Differences, func(d live.Difference) bool { return d.ID == id }); i >= 0 {
			return fmt.Errorf("this could not be settled: %s", studio.Differences[i].Message)
		}
	}
	return err
}
