package simtarget

import (
	"context"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/target"
)

type simPlaytest struct{ *sim.Playtest }

func (Target) Play(ctx context.Context, options target.PlayOptions) (target.Playtest, error) {
	play := sim.PlayOptions{
		Place: options.Place, RunMode: options.Mode == target.ModeRun, Players: options.Players, Args: options.Args,
		Timeout: options.Timeout, Options: engineOptions(options.Engine, &scene{}, options.Console),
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

func (p simPlaytest) State() target.PlayState {
	state := target.PlayState{Seconds: p.Game.World.Now().Seconds()}
	state.Result, state.Ended = p.Ended()
	for _, client := range p.Game.Clients() {
		state.Players = append(state.Players, client.Side.Player)
	}
	return state
}

func (p simPlaytest) Stop(ctx context.Context) (target.Summary, error) {
	err := p.Playtest.Stop(ctx)
	return target.Summary{NotSimulated: p.Game.World.NotSimulated(), NoScriptRan: !p.Game.ScriptRan()}, err
}
