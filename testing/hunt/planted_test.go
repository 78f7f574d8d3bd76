// These hunts are too long for the race detector, which the other tests of the package have.
//go:build !race

package hunt_test

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
)

const (
	plantedRuns = 300
	mostSteps   = 10
)

// plantedGame is one of testdata/planted.txtar, which says how they are written.
type plantedGame struct {
	name, source string
}

func plantedGames(t *testing.T) (client string, games []plantedGame) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/planted.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files[1:] {
		games = append(games, plantedGame{path.Dir(file.Name), string(file.Data)})
	}
	return string(archive.Files[0].Data), games
}

// without blanks the lines that end in a mark, so that both twins have the same line numbers.
func (g plantedGame) without(mark string) string {
	lines := strings.Split(g.source, "\n")
	for n, line := range lines {
		if strings.HasSuffix(line, mark) {
			lines[n] = ""
		}
	}
	return strings.Join(lines, "\n")
}

func (g plantedGame) wanted() string {
	what, _, _ := strings.Cut(strings.TrimPrefix(g.source, "-- "), ":")
	before, _, _ := strings.Cut(g.source, "-- here")
	return fmt.Sprintf("%s on line %d", what, strings.Count(before, "\n")+2)
}

func describe(f event.Finding) string {
	return fmt.Sprintf("%s %s on line %d", f.Severity, f.Check, f.Line)
}

func setPlanted(p project, server, client string) {
	p.setScripts("", client)
	p.write("Server.server.luau", strings.TrimSuffix(serverPrelude, "\n")+` remote("Action")`+"\n"+server)
}

func TestEachPlantedBugIsFoundWithAScenarioThatItsTwinPasses(t *testing.T) {
	client, games := plantedGames(t)
	for _, g := range games {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "", "")
			p.write("rbxls.toml", `timeout = "2s"`)
			setPlanted(p, g.without("-- fixed"), client)
			found := huntFor(p, g.wanted())
			if len(found.Steps) > mostSteps {
				t.Errorf("it takes %d steps: %q", len(found.Steps), found.Steps)
			}
			scenario := p.read(found.Scenario)
			if result, _ := p.run(scenario); result.Status == event.Pass {
				t.Errorf("the scenario passes on the faulty game:\n%s", scenario)
			}
			setPlanted(p, g.without("-- faulty"), client)
			if result, _ := p.run(scenario); result.Status != event.Pass {
				t.Errorf("the scenario gives %+v on the twin:\n%s", result.Error, scenario)
			}
		})
	}
}

// The twins share no data, so they are hunted together, as one game with a thread for each.
func TestNoTwinHasAnError(t *testing.T) {
	t.Parallel()
	client, games := plantedGames(t)
	server := ""
	for _, g := range games {
		server += "task.spawn(function()\n" + g.without("-- faulty") + "end)\n"
	}
	p := newProject(t, "", "")
	setPlanted(p, server, client)
	for _, f := range p.hunt(plantedRuns).findings {
		if f.Severity == "error" {
			t.Errorf("%s\n%s\n%q", strings.Split(server, "\n")[f.Line-2], f.Message, f.Steps)
		}
	}
}

// huntFor stops at the first finding, and hunts in full only if that is another.
func huntFor(p project, wanted string) event.Finding {
	p.Helper()
	ctx, stop := context.WithCancel(p.Context())
	defer stop()
	request := workspace.HuntRequest{Limits: hunt.Limits{Runs: plantedRuns}}
	request.OnProgress = func(progress hunt.Progress) {
		if progress.Findings > 0 && progress.Shrinking == 0 {
			stop()
		}
	}
	var all []string
	for _, ctx := range []context.Context{ctx, p.Context()} {
		all = nil
		for _, f := range p.huntWith(ctx, request).findings {
			if describe(f) == wanted {
				return f
			}
			all = append(all, describe(f)+": "+f.Message)
		}
	}
	p.Fatalf("there is no %s among %q", wanted, all)
	return event.Finding{}
}
