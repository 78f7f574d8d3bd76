package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/control"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

const (
	// changeTimeout is how long Studio gets to start or stop a playtest.
	changeTimeout = 2 * time.Minute
	// stopTimeout is how long that is once the user has interrupted.
	stopTimeout = 3 * time.Second
)

// questioner puts questions to one window, each in the kind of playtest that it needs.
type questioner struct {
	playtests *playtest.Manager
	window    studio.Info
	port      int
}

func (q *questioner) version(ctx context.Context) (string, error) {
	if q.window.Headless {
		return "headless", nil
	}
	return probing(event.Edit, "version")(ctx, q)
}

func (q *questioner) askAll(ctx context.Context, asked []question) (answers []Answer, err error) {
	answers = []Answer{}
	for len(asked) > 0 && err == nil {
		mode := asked[0].mode
		err = q.during(ctx, mode, func() error {
			for ; len(asked) > 0 && asked[0].mode == mode; asked = asked[1:] {
				answer, err := q.ask(ctx, asked[0])
				if err != nil {
					return err
				}
				answers = append(answers, answer)
			}
			return nil
		})
	}
	return answers, err
}

// ask takes Studio's refusal for an answer too.
func (q *questioner) ask(ctx context.Context, asked question) (Answer, error) {
	answer, err := asked.ask(ctx, q)
	if refusal, refused := errors.AsType[*studio.Error](err); refused && !errors.Is(err, studio.ErrGone) {
		answer, err = "failed: "+refusal.Message, nil
	} else if _, skipped := errors.AsType[notAsked](err); skipped {
		return Answer{Question: asked.name, Answer: err.Error()}, nil
	}
	return Answer{asked.name, answer, asked.assumed}, err
}

// during does work in a playtest in which the game's own scripts stay off.
func (q *questioner) during(ctx context.Context, mode target.Mode, work func() error) error {
	if mode == target.ModeEdit {
		return work()
	}
	players := map[target.Mode]int{target.ModePlay: 1, target.ModeMultiplayer: 2}[mode]
	state, err := q.playtests.Start(ctx, q.window.ID, playtest.Start{Mode: mode, Players: players, Args: json.RawMessage(control.JobArgs)})
	if errors.Is(err, target.ErrRunning) { // it is the user's
		return err
	}
	if err == nil {
		err = q.await(ctx, state, "start a playtest", func(s playtest.State) bool { return len(s.Players) == players })
	}
	if err == nil {
		err = work()
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
	}
	state, stopErr := q.playtests.Stop(ctx, q.window.ID)
	if stopErr == nil {
		stopErr = q.await(ctx, state, "stop its playtest", func(s playtest.State) bool { return s.Mode == target.ModeEdit })
	}
	return cmp.Or(err, stopErr)
}

func (q *questioner) await(ctx context.Context, state playtest.State, what string, done func(playtest.State) bool) (err error) {
	for began := time.Now(); err == nil && !done(state); {
		if state.Mode == target.ModeEdit || time.Since(began) > changeTimeout {
			return &studio.Error{Message: "Studio did not " + what, Fix: "Look for a dialog in Studio, or for an error from rbxls in its Output."}
		}
		state, err = q.playtests.Wait(ctx, q.window.ID, time.Second)
	}
	return err
}
