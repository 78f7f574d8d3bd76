package worldapi

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

//go:embed Attach.luau
var attachSource string

// Attached is the `world` of a playtest that is already running.
type Attached struct {
	r    *runner
	test *sim.Playtest
	// run is the function that Attach.luau returns.
	run     vm.Value
	running bool
}

// Attach gives a playtest a world. Log gets what a rule of the world's reports between two calls of Eval.
func Attach(ctx context.Context, test *sim.Playtest, runtime *tree.Instance, log func(engine.Log)) (*Attached, error) {
	script := Script{Runtime: runtime, Say: log, Note: log, Match: func(Comparison) error {
		return errors.New("a playtest has no baselines. Put this call in a scenario's file")
	}}
	a := &Attached{r: newRunner(script, test.Console(), test.Experience), test: test}
	r := a.r
	r.world.VM.AddRoot(a)
	live := sim.RuntimeModule(r.game.Server, runtime, "rbxls", "Live")
	setUp, setUpErr := r.code.Load(attachSource, WorldChunk)
	build, buildErr := r.code.Load(worldSource, WorldChunk)
	// Its threads must be the scenario's, which outlive any server.
	loadLive, liveErr := r.code.Load("local script = ... "+runtime.Find("rbxls", "Live").Source(), live.FullName())
	err := cmp.Or(setUpErr, buildErr, liveErr)
	if err != nil {
		return nil, err
	}
	a.run, err = a.call(ctx, setUp, build, r.natives(), loadLive, live.Value(), test.StackFunction())
	if err == nil {
		a.eachFrame()
	}
	return a, err
}

// Trace keeps the world alive.
func (a *Attached) Trace(m *vm.Marker) { m.Mark(a.run) }

// eachFrame lets threads that earlier code left waiting go on, whatever it is that runs the frames.
func (a *Attached) eachFrame() {
	r := a.r
	r.world.After(engine.Frame, a.eachFrame)
	if a.running {
		return
	}
	if failure := a.takeFailure(); failure != nil {
		r.Say(*failure)
	}
	isOver := func(p pause) bool { return p.until <= r.world.Now() }
	for _, p := range r.pauses {
		if isOver(p) {
			r.world.WakeLater(p.waiter)
		}
	}
	r.pauses = slices.DeleteFunc(r.pauses, isOver)
}

// takeFailure returns what would have ended a scenario. A playtest goes on.
func (a *Attached) takeFailure() *engine.Log {
	failure := a.r.Failure
	a.r.Failure = nil
	a.r.ended = false
	return failure
}

func (a *Attached) call(ctx context.Context, function vm.Value, args ...vm.Value) (vm.Value, error) {
	a.running = true
	defer func() { a.running = false }()
	var outcome *engine.Outcome
	var job *engine.Job
	err := a.test.Drive(ctx, func() bool {
		if job == nil {
			job = a.r.code.NewJob(function, func(ended *engine.Outcome) { outcome = ended })
			job.Start(args...)
		}
		a.r.world.Drain()
		return outcome != nil || a.r.ended || !a.r.advance()
	})
	switch failure := a.takeFailure(); {
	case err != nil:
		return vm.Nil, err
	case failure != nil:
		a.r.Say(*failure)
		return vm.Nil, errors.New(failure.Message)
	case outcome == nil:
		return vm.Nil, sim.ErrStalled
	case outcome.Failure != nil:
		return vm.Nil, fmt.Errorf("the code could not be run: %w", outcome.Failure)
	}
	return outcome.Results[0], nil
}

// Eval is Playtest.Eval for code that has `world` in scope.
func (a *Attached) Eval(ctx context.Context, code sim.Code) (string, error) {
	chunk, err := a.r.code.Load("local world, expect = ... "+code.Payload.Source(), code.Payload.Name)
	if err != nil {
		return "", err
	}
	payload := a.r.game.Server.Build(code.Payload)
	result, err := a.call(ctx, a.run, chunk, payload.Value(), vm.String(code.Request))
	if err != nil {
		payload.SetName("cancelled")
	}
	reply, _ := result.AsString()
	return reply, err
}
