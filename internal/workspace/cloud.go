package workspace

import (
	"os"
	"slices"

	"github.com/rbxls/rbxls/internal/cloud"
	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/modelfile"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/internal/target/cloudtarget"
	"github.com/rbxls/rbxls/sync/build"
	"github.com/rbxls/rbxls/sync/project"
)

// cloudTarget takes only a place that is named for tests, since a run replaces what Studio would open in it.
func cloudTarget(own places, settings Settings) (target.Target, error) {
	defaults := own.defaults
	game := own.game
	switch id := defaults.TestPlaceID; {
	case id == 0 || defaults.TestGameID == 0:
		return nil, &diag.Diagnostic{
			Message: "--on cloud needs a place to run the tests in",
			Fix:     "Make a game for tests alone, and set TestGameId and TestPlaceId in " + config.FileName + ".",
		}
	case id == defaults.PlaceID || id == game.PlaceID || slices.Contains(game.ServePlaceIDs, id) || slices.Contains(game.BlockedPlaceIDs, id):
		return nil, &diag.Diagnostic{
			File: config.FileName, Message: "TestPlaceId is one of the game's own places, which each run would save over",
			Fix: "Make a game for tests alone, and give its ids.",
		}
	case slices.Contains(own.ownGames(), defaults.TestGameID):
		return nil, &diag.Diagnostic{
			File: config.FileName, Message: "TestGameId is the project's own game, so tests would use its players' real data stores",
			Fix: "Make a game for tests alone, and give its ids. A second place in the same game shares its data stores.",
		}
	}
	client, err := cloud.New(os.Getenv(cloud.URLVariable), os.Getenv(cloud.KeyVariable), defaults.TestGameID, defaults.TestPlaceID)
	if err != nil {
		return nil, err
	}
	if settings.OnPlace != nil {
		settings.OnPlace("", defaults.TestPlaceID, defaults.TestGameID)
	}
	return &cloudtarget.Target{Client: client, Encode: func(place *tree.Instance) ([]byte, error) {
		return build.File(&project.Project{Root: place}, nil, modelfile.RBXL, func(*diag.Diagnostic) {})
	}}, nil
}
