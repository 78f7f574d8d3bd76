package workspace

import (
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/playtest"
	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// PlayRequest is a playtest from its start to its end.
type PlayRequest struct {
	playtest.PlayOptions
	Settings
}

// command returns the words that ask for the same playtest.
func (r PlayRequest) command() []string {
	words := []string{"play"}
	if r.Mode == target.ModeRun {
		words = append(words, "--mode", "run")
	}
	if r.Players != 0 {
		words = append(words, "--players", fmt.Sprint(r.Players))
	}
	if r.Device != "" {
		words = append(words, "--device", r.Device)
	}
	if r.Duration != 0 {
		words = append(words, "--duration", fmt.Sprint(r.Duration))
	}
	if r.Collect {
		words = append(words, "--collect")
	}
	return words
}

// Play plays the game as its files are now. The sink and the error are as for Test.
// An error in the game is a log event, and makes the run's status fail.
func (w *Workspace) Play(ctx context.Context, request PlayRequest, sink event.Sink) (event.SuiteEnd, error) {
	request.KnownCode = !request.Collect
	return w.report(ctx, request.command(), request.Settings, sink, func(s *snapshot, stream *run.Stream) error {
		if err := request.Permit(); err != nil {
			return err
		}
		return playtest.Play(ctx, s.options, request.PlayOptions, stream)
	})
}
