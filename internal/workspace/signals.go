package workspace

import (
	"context"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/studio"
)

// withSignalBehavior adds to a place that was read from Studio the signal mode, which the plugin finds by trying.
// Immediate stays unset, since it cannot be told from Default.
func withSignalBehavior(ctx context.Context, session *studio.Session, game *tree.Instance) (*tree.Instance, error) {
	const property = "SignalBehavior"
	var mode string
	if err := session.Call(ctx, "place.signals", nil, &mode); err != nil {
		return nil, err
	}
	enum := api.Enum(property)
	item, isKnown := enum.Item(mode)
	at := slices.IndexFunc(game.Children, func(service *tree.Instance) bool { return service.Class == "Workspace" })
	if !isKnown || mode == "Immediate" || at < 0 {
		return game, nil
	}
	changed := *game
	changed.Children = slices.Clone(game.Children)
	changed.Children[at] = game.Children[at].With(property, enum.Value(item))
	return &changed, nil
}
