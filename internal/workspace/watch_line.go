package workspace

import (
	"context"
	"fmt"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/testing/run"
)

// WatchLine plays a run, and gives the values of some expressions each time that a line is about to run.
// The watch's File is a path. A line with no statement means the next that has one, which is returned.
func (w *Workspace) WatchLine(ctx context.Context, request ReplayRequest, watch debugger.Watch) (watched debugger.Watched, line int, err error) {
	path, err := w.selectionPath(watch.File, w.overlays.freeze())
	if err != nil {
		return watched, 0, &diag.Diagnostic{Message: watch.File + " does not exist", Fix: "Give a script's file, from the project's folder."}
	}
	request.On = defaultTarget
	watch.File = path.File
	toSource := func(line int) int { return line }
	if !run.IsLuauFile(path.File) {
		s, err := w.snapshot(request.Settings)
		if err != nil {
			return watched, 0, err
		}
		compiled := s.options.Compiled.OfSource(path.File)
		if compiled == nil || compiled.OutputLine(watch.Line) == 0 {
			return watched, 0, &diag.Diagnostic{File: path.File, Line: watch.Line, Message: "no Luau of the game comes from this line", Fix: "Give the first line of a statement in a script."}
		}
		watch.File = compiled.Output
		watch.Line = compiled.OutputLine(watch.Line)
		toSource = func(line int) int {
			_, line = s.options.Compiled.Source(compiled.Output, line)
			return line
		}
	}
	source, err := w.ReadFile(w.Abs(watch.File))
	if err != nil {
		return watched, 0, &diag.Diagnostic{File: watch.File, Message: fmt.Sprint("cannot be read: ", diag.Cause(err))}
	}
	watch.Breakpoint = debugger.Place(source, []debugger.Breakpoint{watch.Breakpoint})[0]
	if watch.Problem != "" {
		return watched, 0, &diag.Diagnostic{File: path.File, Line: toSource(watch.Line), Message: watch.Problem}
	}
	replay, err := w.Replayable(request)
	if err != nil {
		return watched, 0, err
	}
	watched, err = watch.Run(ctx, debugger.Program(replay))
	return watched, toSource(watch.Line), err
}
