package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/sync/project"
)

//go:embed shopper.luau
var shopper string

const (
	// Each timed stretch of the game is this long. The first follows one that is not timed.
	playedSeconds   = 60
	playedFrames    = playedSeconds * 60
	stretchesPerRun = 6
)

func exampleDir(name string) (string, error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("finding the example game: %w", err)
	}
	return filepath.Join(strings.TrimSpace(string(module)), "examples", name), nil
}

// playGame runs the example game in this process. Every frame is run, even one that the simulator would pass over.
func playGame(out io.Writer, _, _ string, runs int) error {
	dir, err := exampleDir("shop")
	if err != nil {
		return err
	}
	shop, err := project.Load(filepath.Join(dir, "default.project.json"), project.Options{})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "players\tidle parts\tper frame\ttimes real time\tratio to the row above\t")
	for _, group := range [][]crowd{
		{{players: 2, walking: true}},
		{{players: 5}, {players: 50}},
		{{players: 2, walking: true, idleParts: 5_000}, {players: 2, walking: true, idleParts: 50_000}},
	} {
		took, err := playInTurns(shop.Root, group, runs*stretchesPerRun)
		if err != nil {
			return err
		}
		for n, row := range group {
			doing, ratio := "standing", ""
			if row.walking {
				doing = "playing"
			}
			if n > 0 {
				ratio = fmt.Sprintf("%.2f", took[n].Seconds()/took[n-1].Seconds())
			}
			fmt.Fprintf(table, "%d %s\t%d\t%.2f µs\t%.0f\t%s\t\n",
				row.players, doing, row.idleParts, took[n].Seconds()*1e6/playedFrames, playedSeconds/took[n].Seconds(), ratio)
		}
	}
	return table.Flush()
}

// playInTurns returns the mean time of a stretch of each game. The least would leave out work that falls in only some.
func playInTurns(place *tree.Instance, crowds []crowd, stretches int) ([]time.Duration, error) {
	var games []func() error
	for _, c := range crowds {
		playStretch, err := c.start(place)
		if err != nil {
			return nil, err
		}
		games = append(games, playStretch)
	}
	runtime.GC()
	took := make([]time.Duration, len(games))
	for range stretches {
		for n, playStretch := range games {
			started := time.Now()
			if err := playStretch(); err != nil {
				return nil, err
			}
			took[n] += time.Since(started) / time.Duration(stretches)
		}
	}
	return took, nil
}

// crowd is who and what is in the game.
type crowd struct {
	players, idleParts int
	walking            bool
}

// start boots a game, and returns what plays its next stretch.
func (c crowd) start(place *tree.Instance) (func() error, error) {
	var problem error
	rounds := 0
	w := sim.NewWorld(engine.Options{Log: func(line engine.Log) {
		if line.Level != engine.LevelPrint {
			problem = errors.Join(problem, errors.New(line.Message))
		} else if line.Message == "round" {
			rounds++
		}
	}})
	game := sim.NewGame(w, withIdleParts(place, c.idleParts))
	game.Boot()
	for n := range c.players {
		client, err := game.AddPlayer(sim.Identity{Name: fmt.Sprint("Player", n+1)})
		if err != nil {
			return nil, err
		}
		if c.walking {
			context := client.Side.NewContext(nil)
			body, err := context.Load(shopper, "shopper")
			if err != nil {
				return nil, err
			}
			context.Spawn(body)
		}
	}
	game.Step(playedSeconds, 0)
	return func() error {
		before := rounds
		for range playedFrames {
			w.Step(engine.Frame)
		}
		if c.walking && rounds < before+c.players {
			return errors.Join(problem, errors.New("the players have stopped going round"))
		}
		return problem
	}, nil
}

// withIdleParts returns a place with rows of crates beside its map, each as far from the next whatever their number.
func withIdleParts(place *tree.Instance, count int) *tree.Instance {
	const perRow, apart, nearest = 250, 4, 60
	crates := &tree.Instance{Class: "Folder", Name: "Crates"}
	for n := range count {
		at := value.Vector3{X: float32(n%perRow-perRow/2) * apart, Y: 1, Z: float32(nearest + n/perRow*apart)}
		crates.Children = append(crates.Children, &tree.Instance{Class: "Part", Name: "Crate", Properties: map[string]any{
			"Anchored": true, "CFrame": value.CFrameAt(at), "Size": value.Vector3{X: 2, Y: 2, Z: 2},
		}})
	}
	crowded := *place
	crowded.Children = slices.Clone(place.Children)
	for n, service := range crowded.Children {
		if service.Class == "Workspace" {
			workspace := *service
			workspace.Children = append(slices.Clip(service.Children), crates)
			crowded.Children[n] = &workspace
		}
	}
	return &crowded
}
