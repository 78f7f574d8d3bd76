package target

import (
	"context"

	"github.com/rbxls/rbxls/internal/sim"
)

type simPlaytest struct{ *sim.Playtest }

func (simulator) Play(ctx context.Context, options PlayOptions) (Playtest, error) {
	play := sim.PlayOptions{
		Place: options.Place, RunMode: options.Mode == ModeRun, Players: options.Players, Args: options.Args,
		Timeout: options.Timeout, Options: options.inSimulator(options.Console),
	}
	if options.Stubs != nil {
		play.SetUp = &sim.Job{Place: options.Stubs.Place, Main: options.Stubs.Main, Emit: options.Emit}
	}
	started, err := sim.Play(ctx, play)
	if err != nil {
		return nil, err
	}
	return simPlaytest{started}, nil
}

func (p simPlaytest) State() PlayState {
	state := PlayState{Seconds: p.Game.World.Now().Seconds()}
	state.Result, state.Ended = p.Ended()
	for _, client := range p.Game.Clients() {
		state.Players = append(state.Players, client.Side.Player)
	}
	return state
}

func (p simPlaytest) Stop(ctx context.Context) (Summary, error) {
	err := p.Playtest.Stop(ctx)
	return Summary{NotSimulated: p.Game.World.NotSimulated(), NoScriptRan: !p.Game.ScriptRan()}, err
}
