package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// MaxPlayers is the most that one playtest takes.
const MaxPlayers = 200

// Session says who is in a playtest.
type Session struct {
	// Mode is ModePlay unless it is given. With several players that is ModeMultiplayer.
	Mode target.Mode
	// Players is 1 unless it is given, or 2 in ModeMultiplayer.
	Players int
	// Args is what StudioTestService:GetTestArgs returns, as encoding/json takes it.
	Args any
}

func (s Session) settled() (Session, error) {
	switch {
	case s.Mode == target.ModeRun && s.Players > 0:
		return s, &diag.Diagnostic{Message: "the run mode has no players", Fix: "Leave out --players, or use --mode play."}
	case s.Mode == target.ModeRun:
	case s.Mode == target.ModeMultiplayer || s.Players > 1:
		s.Mode, s.Players = target.ModeMultiplayer, cmp.Or(s.Players, 2)
	default:
		s.Mode, s.Players = target.ModePlay, cmp.Or(s.Players, 1)
	}
	return s, checkPlayers(s.Players)
}

func checkPlayers(count int) error {
	if count < 0 || count > MaxPlayers {
		return &diag.Diagnostic{Message: fmt.Sprintf("a playtest cannot have %d players", count), Fix: fmt.Sprintf("Ask for at most %d.", MaxPlayers)}
	}
	return nil
}

// Playtest is a game that is being played, with its console in file terms. It is not for concurrent use.
type Playtest struct {
	game    target.Playtest
	options Options
	mode    target.Mode
	relay   relay
	judge   *judge
	// wanted has the states yet to be asked for, and pause ends the wait that holds them up.
	wanted []wantedState
	pause  func()
}

func newPlaytest(options Options) *Playtest {
	p := &Playtest{options: options, judge: newJudge(options)}
	p.relay.lookIn(options.Place, options)
	return p
}

func (p *Playtest) start(ctx context.Context, session Session, console func(target.Log)) error {
	on := p.options.Target
	if on.Capabilities().MaxPlayers == 0 {
		return &diag.Diagnostic{Message: "a playtest cannot run on " + p.options.Target.Name(), Fix: "Use --on sim."}
	}
	session, err := session.settled()
	if err != nil {
		return err
	}
	p.mode = session.Mode
	play := target.PlayOptions{
		Place: p.options.Place, Mode: session.Mode, Players: session.Players,
		Console: console, Timeout: p.options.Timeout, Engine: p.options.Engine,
	}
	if session.Args != nil {
		text, err := json.Marshal(session.Args)
		if err != nil {
			return fmt.Errorf("the playtest's arguments cannot be sent: %w", err)
		}
		play.Args = string(text)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if p.options.Stubs != nil {
		l := newLaunch(p.options.Place, event.Server, job{Kind: stubsJob, Live: true}, p.options)
		p.relay.lookIn(l.place, p.options)
		play.Stubs = new(l.targetJob(p.options))
		play.Emit = func(text string) {
			p.relay.Emit(text) // which only a fault sends
			cancel()
		}
	}
	p.game, err = on.Play(ctx, play)
	return cmp.Or(p.relay.fault, err)
}

// Mode returns the kind of the playtest.
func (p *Playtest) Mode() target.Mode { return p.mode }

// State returns where the playtest stands.
func (p *Playtest) State() target.PlayState { return p.game.State() }

// Advance lets seconds of the game's time pass, or fewer if the game ends.
func (p *Playtest) Advance(ctx context.Context, seconds float64) error {
	return p.game.Advance(ctx, seconds)
}

// AddPlayers joins more players.
func (p *Playtest) AddPlayers(ctx context.Context, count int) error {
	if p.mode == target.ModeRun {
		return &diag.Diagnostic{Message: "the run mode has no players", Fix: "Stop the playtest, and start one with players."}
	}
	if err := cmp.Or(checkPlayers(count), checkPlayers(len(p.State().Players)+count)); err != nil {
		return err
	}
	return p.game.AddPlayers(ctx, count)
}

// Stop closes the game, and returns the API members that were used but had no effect.
func (p *Playtest) Stop(ctx context.Context) (notSimulated []string, err error) {
	summary, err := p.game.Stop(ctx)
	p.judge.noteScripts(summary.NoScriptRan)
	return summary.NotSimulated, err
}

// PlayerFor checks a player's name for a side, and turns none into the first.
func (p *Playtest) PlayerFor(side event.Side, name string) (string, error) {
	players := p.State().Players
	switch {
	case side != event.Server && side != event.Client:
		return "", &diag.Diagnostic{Message: fmt.Sprintf("a playtest has no %s side", side), Fix: "Use server or client."}
	case len(players) == 0 && (name != "" || side == event.Client):
		return "", &diag.Diagnostic{Message: "no player is in the game", Fix: "Add one, or run the code on the server."}
	case name == "" && len(players) > 0:
		return players[0], nil
	case name != "" && !slices.Contains(players, name):
		return "", &diag.Diagnostic{Message: fmt.Sprintf("no player named %q is in the game", name), Fix: "Use one of " + strings.Join(players, ", ") + "."}
	}
	return name, nil
}
