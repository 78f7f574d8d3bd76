package lsp

// Before the user chooses between the files and Studio, the editor shows both: the VS Code
// extension in its diff view, and any other client as a unified diff in a temporary file.

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/rbxls/rbxls/internal/workspace/results"
	"github.com/rbxls/rbxls/sync/live"
)

// commandCompare takes the id of a difference, as its code action gives it.
const commandCompare = "rbxls.compare"

type compareParams struct {
	ID      string           `json:"id"`
	Title   string           `json:"title,omitempty"`
	Scripts []comparedScript `json:"scripts,omitempty"`
}

type comparedScript struct {
	Name   string `json:"name"` // its file, or else its full name
	Files  string `json:"files"`
	Studio string `json:"studio"`
}

func (c *client) canCompare() bool { return c.can.showRuns || c.can.showDocument }

// compare is the command.
func (s *server) compare(ctx context.Context, argument commandArgument) (any, error) {
	chosen, err := s.syncs.differences.chosenBy(argument)
	if err != nil {
		return nil, err
	}
	handleAsync(ctx)
	d := chosen[0]
	sides, err := d.sync.running.Compare(ctx, d.ID)
	if err != nil {
		return nil, err
	}
	if len(sides) == 0 {
		return nil, errors.New("there is no code to compare: " + d.Message)
	}
	return nil, d.sync.showSides(ctx, d.ID, d.Message, sides)
}

func (p *projectSync) showSides(ctx context.Context, id, title string, sides []live.Comparison) error {
	if p.server.client.can.showRuns {
		if err := p.openDiffView(ctx, id, title, sides); err == nil || !p.server.client.can.showDocument {
			return err
		}
	}
	return p.openDiffFile(ctx, sides)
}

func (p *projectSync) openDiffView(ctx context.Context, id, title string, sides []live.Comparison) error {
	params := compareParams{ID: id, Title: printable(title)}
	for _, side := range sides {
		params.Scripts = append(params.Scripts, comparedScript{printable(cmp.Or(side.File, side.Instance)), printable(side.Files), printable(side.Studio)})
	}
	_, err := p.server.client.conn.Call(ctx, methodCompare, encode(params), nil)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.compared = append(p.compared, id)
	p.closeComparisons() // it may have been settled while the view opened
	return err
}

// closeComparisons closes the diff views of what is settled. It needs p.mu.
func (p *projectSync) closeComparisons() {
	open := p.openIDs()
	p.compared = slices.DeleteFunc(p.compared, func(id string) bool {
		if !open[id] {
			p.server.client.notify(p.ctx, methodSettled, compareParams{ID: id})
		}
		return !open[id]
	})
}

func (p *projectSync) openDiffFile(ctx context.Context, sides []live.Comparison) error {
	var text strings.Builder
	for _, side := range sides {
		text.WriteString(udiff.Unified("Studio: "+side.Instance, "Files: "+cmp.Or(side.File, side.Instance), results.NormalizeLines(side.Studio), results.NormalizeLines(side.Files)))
	}
	file, err := os.CreateTemp("", "rbxls-*.diff")
	if err != nil {
		return err
	}
	p.server.background.Go(func() {
		<-p.ctx.Done()
		_ = os.Remove(file.Name()) // the system clears that folder too
	})
	_, err = file.WriteString(text.String())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, err = p.server.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: uri.File(file.Name()), TakeFocus: new(true)})
	return err
}
