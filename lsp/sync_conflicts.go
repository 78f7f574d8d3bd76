package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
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
	at    results.Location
	where string // the place's name
	sync  *projectSync
}

// differences holds those of every project. It is safe for concurrent use.
type differences struct {
	mu     sync.Mutex
	bySync map[*projectSync]map[uri.URI][]difference
}

// replace stores those of one project, and returns the files where they changed.
func (d *differences) replace(p *projectSync, places []live.Place) []uri.URI {
	next := map[uri.URI][]difference{}
	for _, place := range places {
		for _, found := range place.Differences {
			at := results.LocationIn(p.project.Abs(found.File), found.Line)
			next[uri.File(at.File)] = append(next[uri.File(at.File)], difference{found, at, place.Name, p})
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	last := d.bySync[p]
	d.bySync[p] = next
	files := slices.AppendSeq(slices.Collect(maps.Keys(last)), maps.Keys(next))
	isSame := func(a, b difference) bool {
		return a.Difference == b.Difference && a.where == b.where && a.at.Equal(b.at)
	}
	return slices.DeleteFunc(files, func(file uri.URI) bool { return slices.EqualFunc(last[file], next[file], isSame) })
}

func (d *differences) in(file uri.URI) (all []difference) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, byFile := range d.bySync {
		all = append(all, byFile[file]...)
	}
	return all
}

func (d difference) diagnostic(now *snapshot) protocol.Diagnostic {
	severity, head := protocol.DiagnosticSeverityWarning, "Not in sync"
	if d.Conflict {
		severity, head = protocol.DiagnosticSeverityError, "Sync conflict"
	}
	return newDiagnostic(now.rangeOf(d.at), severity, fmt.Sprintf("%s with %s: %s", head, d.where, withSettings(d.Message)))
}

// conflictActions offers both sides anywhere in the file, since a choice is about all of it.
func (s *server) conflictActions(file uri.URI, now *snapshot) (actions []protocol.CommandOrCodeAction) {
	offers := [][2]string{{commandKeepFile, "Keep this file"}, {commandKeepStudio, "Keep Studio's version"}}
	if s.client.canCompare() {
		offers = slices.Insert(offers, 0, [2]string{commandCompare, "Compare with Studio's version"})
	}
	for _, d := range s.syncs.differences.in(file) {
		for _, side := range offers {
			actions = append(actions, quickFix([]protocol.Diagnostic{d.diagnostic(now)}, command(side[1], side[0], commandArgument{ID: d.ID, URI: file})))
		}
	}
	return actions
}

// chosenBy returns the difference with the argument's id, or with no id all of the file's.
func (d *differences) chosenBy(argument commandArgument) ([]difference, error) {
	chosen := slices.DeleteFunc(d.in(argument.URI), func(one difference) bool { return argument.ID != "" && one.ID != argument.ID })
	if len(chosen) == 0 {
		return nil, errors.New("Studio does not differ from this file, or no longer in that way")
	}
	return chosen, nil
}

// keep returns the command that settles differences in favour of one side.
func keep(choice live.Choice) commandFunc {
	return func(s *server, ctx context.Context, argument commandArgument) (any, error) {
		chosen, err := s.syncs.differences.chosenBy(argument)
		if err != nil {
			return nil, err
		}
		handleAsync(ctx)
		for _, d := range chosen {
			if err := d.sync.settle(ctx, d.ID, choice); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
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
