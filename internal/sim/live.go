package sim

import (
	"context"
	"errors"
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Code is a call of a module that stays loaded on a side, outside its DataModel.
type Code struct {
	// Runtime is built once for each side, and Main is the module's path in it.
	Runtime *tree.Instance
	Main    []string
	// The module's result is called with these two, and returns a text.
	Payload *tree.Instance
	Request string
}

// liveRuntime is the state of a DataModel.
type liveRuntime struct{ root *engine.Instance }

func (l *liveRuntime) Trace(m *vm.Marker) { m.Mark(l.root.Value()) }

// RuntimeModule returns a module of the side's one copy of a runtime, which is built at first use.
func RuntimeModule(side *engine.Side, runtime *tree.Instance, path ...string) *engine.Instance {
	live := engine.StateOf[liveRuntime](side.Game)
	if live.root == nil {
		live.root = side.Build(runtime)
	}
	module := live.root
	for _, name := range path {
		module = module.Child(name)
	}
	return module
}

// run lets frames pass until the call has returned, or goOn, which is asked after each, gives an error.
func (c Code) run(side *engine.Side, goOn func() error) (reply string, err error) {
	w, main := side.World, RuntimeModule(side, c.Runtime, c.Main...)
	host, payload := side.NewContext(nil), side.Build(c.Payload)
	body, err := host.Load("return require((...))(select(2, ...))", "rbxls")
	if err != nil {
		return "", err
	}
	done := false
	job := host.NewJob(body, func(outcome *engine.Outcome) {
		done = true
		if outcome.Failure != nil {
			err = fmt.Errorf("the code could not be run: %w", outcome.Failure)
		} else {
			reply, _ = outcome.Results[0].AsString()
		}
	})
	job.Start(main.Value(), payload.Value(), vm.String(c.Request), vm.Nil, stackFunction(w))
	w.Drain()
	for !done {
		if err := goOn(); err != nil {
			payload.SetName("cancelled")
			return "", err
		}
		if w.Halted() || !w.Advance() {
			return "", ErrStalled
		}
	}
	return reply, err
}

// Eval runs code on the first server, or on a player's client if one is named.
func (p *Playtest) Eval(ctx context.Context, code Code, player string) (reply string, err error) {
	side := p.Game.Server
	if player != "" {
		client := p.Experience.ClientNamed(player)
		if client == nil {
			return "", fmt.Errorf("no player named %s is in the game", player)
		}
		side = client.Side
	}
	return p.EvalOn(ctx, code, side)
}

// EvalOn runs code on any server or client of the game.
func (p *Playtest) EvalOn(ctx context.Context, code Code, side *engine.Side) (reply string, err error) {
	if p.outOfMemory {
		return "", errors.New("the playtest has ended, since its scripts ran out of memory")
	}
	p.console.runtime = RuntimeModule(side, code.Runtime, code.Main[0]).FullName() + "."
	var failure error
	err = p.watched(ctx, func() {
		reply, failure = code.run(side, func() error {
			p.endFrame()
			switch {
			case side.Closed() && side.Role == engine.Server:
				return errors.New("the server closed while the code was running")
			case side.Closed():
				return fmt.Errorf("%s left the game while the code was running", side.Player)
			case p.test.Ended:
				return errors.New("the playtest ended before the code had returned")
			}
			return ctx.Err()
		})
	})
	if err != nil {
		return "", err
	}
	return reply, failure
}

// EvalInEdit runs code in a new copy of a place, in which no script starts. Of the options it leaves out the playtest's.
func EvalInEdit(ctx context.Context, code Code, options PlayOptions) (string, error) {
	w := NewWorld(options.Options)
	var dog watchdog
	defer dog.watch(ctx, w.VM, options.Timeout)()
	return code.run(OpenSide(w, engine.Edit, options.Place), func() error {
		dog.feed()
		return ctx.Err()
	})
}
