package hunt

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
	"github.com/rbxls/rbxls/testing/scenario"
)

const lingerTime = 2 * time.Second

// attachTimelines plays the scenario of each finding that has been saved.
func (g *game) attachTimelines(ctx context.Context, findings []described, stream *run.Stream) {
	var all []run.Played
	for _, d := range findings {
		played := run.Played{
			Scenario: scenario.Scenario{File: d.Scenario, Source: g.scenarioOf(d)},
			Case:     d.Scenario, Title: strings.TrimSuffix(path.Base(d.Scenario), ".luau"), Status: event.Fail, Error: new(d.AsError()),
		}
		if d.found.Kind == checks.Spin {
			played.Status = event.Timeout
		}
		all = append(all, played)
	}
	// To be stopped is a usual end of a hunt, so that leaves a moment for this.
	g.runner.AttachTimelines(outlast(ctx, lingerTime), all, stream)
}
