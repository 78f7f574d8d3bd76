package workspace

import (
	"cmp"
	"context"

	"github.com/rbxls/rbxls/testing/event"
	"github.com/rbxls/rbxls/testing/run"
)

// StdinName is the file name of code that has none.
const StdinName = "stdin"

// ExecRequest is a piece of Luau to run against the project.
type ExecRequest struct {
	File    string
	Source  string     // the code, when File is empty
	Context event.Side // empty for edit
	Settings
}

// Exec runs code on the files as they are now. The sink gets its output, as
// event.Log. An error in the code is part of the result; the error is as for Test.
func (w *Workspace) Exec(ctx context.Context, request ExecRequest, sink event.Sink) (run.ExecResult, error) {
	request.KnownCode = true
	s, err := w.snapshot(request.Settings)
	if err != nil {
		return run.ExecResult{}, err
	}
	code := &run.Script{File: StdinName, Source: request.Source}
	if request.File != "" {
		code, err = w.script(w.absolute(request.File), s.overlays, "exec")
		if err != nil {
			return run.ExecResult{}, err
		}
	}
	sources := s.options.Compiled
	result, err := run.Exec(ctx, s.options, *code, cmp.Or(request.Context, event.Edit), func(e event.Event) { sink(run.InSource(sources, e)) })
	if result.Error != nil {
		result.Error = new(sources.Error(*result.Error))
	}
	return result, err
}
