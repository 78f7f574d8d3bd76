package lsp

// What `rbxls trust` allows on the command line, a prompt allows in the editor.

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/internal/workspace"
)

const allowLabel, denyLabel = "Allow", "Don't allow"

func lacksConsent(err error) bool {
	_, lacks := errors.AsType[*trust.Needed](err)
	return lacks
}

// askConsent reports whether the user has now allowed what a project needs.
func (c *client) askConsent(ctx context.Context, needed *trust.Needed) bool {
	if c.choose(ctx, needed.Question(), allowLabel, denyLabel) != allowLabel {
		return false
	}
	if err := needed.Grant(); err != nil {
		c.show(ctx, protocol.MessageTypeError, explain(err))
		return false
	}
	return true
}

// withConsent calls try again each time that it lacked a consent which the user then gave.
func (c *client) withConsent(ctx context.Context, try func() error) {
	for ctx.Err() == nil {
		needed, lacks := errors.AsType[*trust.Needed](try())
		if !lacks || !c.askConsent(ctx, needed) {
			return
		}
	}
}

// askForOutsideWrites is for a two-way sync, whose writes beyond the repository are refused until then.
func (c *client) askForOutsideWrites(ctx context.Context, project *workspace.Workspace) {
	for _, needed := range project.OutsideWrites() {
		c.askConsent(ctx, needed)
	}
}

// consentMessage replaces the advice to run `rbxls trust`.
func consentMessage(needed *trust.Needed) string {
	return "rbxls needs your consent first. " + needed.Question() + " To be asked, start the run from a lens or the Testing view."
}
