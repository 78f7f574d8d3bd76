package hunt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/sim/checks"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/explore"
)

// setting is what is chosen before the game starts.
type setting struct {
	seed          int64 // of the game's random numbers
	defersSignals bool
}

// recipe is a whole run.
type recipe struct {
	setting
	steps []explore.Step
	// ignored has texts of the game's other bugs, which should not fail the scenario.
	ignored []string
}

func (r recipe) tampers() bool { return slices.ContainsFunc(r.steps, explore.Step.Tampers) }

// source returns the scenario of a recipe. If it explores, its steps are left to world:Explore. With a kind, that check fails it.
func (g *game) source(r recipe, explores bool, kind checks.Kind) string {
	var body []string
	if kind == scenarioFailed {
		kind = checks.BrokenRule // the scenario fails by itself, and no other bug of the game should fail it
	}
	if kind != "" {
		body = append(body, fmt.Sprintf("world:Check(%s)", syntax.Quote(string(kind))))
	}
	for _, text := range r.ignored {
		body = append(body, fmt.Sprintf("world:ExpectError(%s) -- another bug", syntax.Quote(text)))
	}
	body = append(body, "world:SetStudio(false)", fmt.Sprintf("world:SetSeed(%d)", r.seed))
	if r.defersSignals || g.Engine.Signals == string(engine.Deferred) {
		body = append(body, "world:DeferSignals()")
	}

	switch {
	case g.Stage != nil:
		if !explores {
			body = slices.Concat(body, explore.Declarations(r.steps...), replayLines(r.steps))
		}
		stage := fmt.Sprintf("require(%s)", syntax.Quote("@scenarios/"+g.Stage.Name))
		if g.Stage.Test != "" {
			stage += "[" + syntax.Quote(g.Stage.Test) + "]"
		}
		body = append(body, "local scenario = "+stage, "scenario(world)")
	case explores:
		body = append(body, "world:Boot()", "world:Explore()")
	default:
		body = append(body, "world:Boot()")
		body = append(body, explore.Declarations(r.steps...)...)
		for _, step := range r.steps {
			body = append(body, step.Code())
		}
	}
	return "return function(world)\n\t" + strings.Join(body, "\n\t") + "\nend\n"
}

// replayLines gives each call of world:Explore its steps.
func replayLines(steps []explore.Step) []string {
	lines := []string{"world:Replay(function()"}
	part := 0
	for _, step := range steps {
		for ; part < step.Part; part++ {
			lines = append(lines, "end, function()")
		}
		lines = append(lines, "\t"+step.Code())
	}
	return append(lines, "end)")
}
