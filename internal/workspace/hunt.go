package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rbxls/rbxls/internal/atomicfile"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/coverage"
	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/hunt"
	"github.com/rbxls/rbxls/testing/run"
)

const findingsFolder = "findings" // in the project's state

// HuntRequest is a search for bugs.
type HuntRequest struct {
	// Scenario names the one that sets the stage. It may be empty.
	Scenario string
	hunt.Limits
	Settings
	// OnProgress and OnCoverage are as in hunt.Options.
	OnProgress func(hunt.Progress)
	OnCoverage func(coverage.Report) error
}

// command returns the words that ask for the same hunt.
func (r HuntRequest) command() []string {
	words := []string{"hunt"}
	if r.Scenario != "" {
		words = append(words, r.Scenario)
	}
	if r.Runs != 0 {
		words = append(words, "--runs", fmt.Sprint(r.Runs))
	}
	if r.For != 0 {
		words = append(words, "--for", r.For.String())
	}
	if r.Players != 0 {
		words = append(words, "--players", fmt.Sprint(r.Players))
	}
	if r.Shard.Count != 0 {
		words = append(words, "--shard", fmt.Sprintf("%d/%d", r.Shard.Index, r.Shard.Count))
	}
	return words
}

// Hunt looks for bugs in the game as its files are now. The sink and the error are as for Test.
// When ctx is done the hunt stops, and within a few seconds reports what it has found, as if its time were up.
func (w *Workspace) Hunt(ctx context.Context, request HuntRequest, sink event.Sink) (event.SuiteEnd, error) {
	asked := request.On
	request.On = defaultTarget
	return w.report(context.WithoutCancel(ctx), request.command(), request.Settings, sink, func(s *snapshot, stream *run.Stream) error {
		if asked != "" && !w.Capabilities(asked).Replays {
			return &diag.Diagnostic{Message: "a hunt runs only in the simulator, where it can harm no real place or data store", Fix: "Leave out --on."}
		}
		options := hunt.Options{Options: s.options, Limits: request.Limits, Save: w.saveFinding, OnProgress: request.OnProgress, OnCoverage: request.OnCoverage}
		if request.Scenario != "" {
			stages, err := w.Scenarios(request.Scenario)
			if err != nil {
				return err
			} else if len(stages) != 1 {
				return &diag.Diagnostic{Message: "a hunt takes one scenario", Fix: "Name one, or none."}
			}
			options.Stage = &stages[0]
		}
		// A folder that cannot be written should not cost a whole hunt.
		if _, err := w.openState(); err != nil {
			return err
		}
		return hunt.Run(ctx, options, stream)
	})
}

func (w *Workspace) saveFinding(name, source string) (string, error) {
	own, err := w.openState()
	if err != nil {
		return "", err
	}
	file := own.Path(findingsFolder, name)
	err = os.MkdirAll(filepath.Dir(file), 0o777)
	if err == nil {
		err = atomicfile.WriteDerived(file, []byte(source))
	}
	if err != nil {
		return "", &diag.Diagnostic{File: w.Rel(file), Message: "a finding's scenario cannot be written: " + diag.Cause(err).Error()}
	}
	return w.Rel(file), nil
}
