package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/sync/live"
	"github.com/rbxls/rbxls/sync/project"
)

// places says which of the places in Studio may be the project's.
type places struct {
	projectFile string
	game        project.Settings
	defaults    config.Config
	broken      error // why the ids cannot be read
}

// places reads the ids as they are now.
func (w *Workspace) places() places {
	p := places{projectFile: w.projectFile}
	var configErr error
	p.defaults, configErr = config.Load(w.dir)
	if exists(w.projectFile) { // a pull may be about to make it
		p.game, p.broken = project.LoadSettings(w.projectFile)
	}
	p.broken = cmp.Or(p.broken, configErr)
	return p
}

func nonZero(ids ...int64) []int64 {
	return slices.Compact(slices.DeleteFunc(ids, func(id int64) bool { return id == 0 }))
}

func (p places) ownPlaces() []int64 { return nonZero(p.defaults.PlaceID, p.game.PlaceID) }
func (p places) ownGames() []int64  { return nonZero(p.defaults.GameID, p.game.GameID) }

// refusal says why a window's place is not the project's, or returns nil. A place that
// is not published has no id to go by, and is what `rbxls build` makes, so it is taken.
func (p places) refusal(info studio.Info) error {
	own, games := p.ownPlaces(), p.ownGames()
	var reason string
	switch {
	case p.broken != nil && info.PlaceID != 0:
		return p.broken
	case slices.Contains(p.game.BlockedPlaceIDs, info.PlaceID):
		reason = "the project lists it in blockedPlaceIds"
	case slices.Contains(own, info.PlaceID), slices.Contains(p.game.ServePlaceIDs, info.PlaceID):
		return nil
	case p.game.ServePlaceIDs != nil:
		reason = "the project's servePlaceIds do not list it"
	case info.PlaceID == 0, info.PlaceID == p.defaults.TestPlaceID:
		return nil
	case len(own) > 0:
		reason = fmt.Sprintf("the project's place is %d", own[0])
	case len(games) > 0 && !slices.Contains(games, info.GameID):
		reason = fmt.Sprintf("it is not in the project's game, %d", games[0])
	default:
		return nil
	}
	return &diag.Diagnostic{
		Message: fmt.Sprintf("Studio has %q open, which is not the place that is needed: its id is %d, and %s", info.PlaceName, info.PlaceID, reason),
		Fix:     `Open the project's place in Studio. If this place is the project's too, list its id in "servePlaceIds" in the project file.`,
	}
}

// DescribePlace names a place that is open in Studio.
func DescribePlace(name string, id int64) string {
	if id == 0 {
		return fmt.Sprintf("%q (not published)", name)
	}
	return fmt.Sprintf("%q (place %d)", name, id)
}

// choose never guesses between windows, since code that runs in one may change it.
func (p places) choose(ctx context.Context, bridge *studio.Bridge) (*studio.Session, error) {
	waiting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	first, err := bridge.Wait(waiting, func(info studio.Info) bool { return info.Role == studio.Edit })
	if err != nil {
		return nil, err
	}
	if err := bridge.WaitForWindows(ctx); err != nil {
		return nil, err
	}

	var windows, projects []*studio.Session
	var names []string
	for _, session := range bridge.Sessions() {
		info := session.Info()
		if info.Role != studio.Edit || p.refusal(info) != nil {
			continue
		}
		windows = append(windows, session)
		names = append(names, fmt.Sprintf("%q", info.PlaceName))
		if slices.Contains(p.ownPlaces(), info.PlaceID) {
			projects = append(projects, session)
		}
	}
	switch {
	case len(projects) == 1:
		return projects[0], nil
	case len(windows) == 1:
		return windows[0], nil
	case len(windows) == 0:
		if err := p.refusal(first.Info()); err != nil {
			return nil, err
		}
		return first, nil // it has just left, which its first call will say
	}
	if live.IsPaired(p.projectFile) {
		if paired, err := live.Find(ctx, bridge, p.projectFile); err == nil && p.refusal(paired.Info()) == nil {
			return paired, nil
		}
	}
	return nil, &studio.Error{
		Message: "Studio has several places open, and any could be this project's: " + strings.Join(names, ", "),
		Fix:     "Sync with one through `rbxls serve`, set PlaceId in rbxls.toml, or close the others.",
	}
}

// gameOf returns the published game whose data stores a window reaches, or 0.
func (p places) gameOf(info studio.Info) int64 {
	if info.GameID == 0 && live.IsPaired(p.projectFile) {
		return p.game.GameID // sync gives it to the place after the window has said what it is
	}
	return info.GameID
}
