package dap

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/workspace"
)

// The filters of errors.
const (
	uncaughtFilter = "uncaught"
	allFilter      = "all"
)

func (s *server) setBreakpoints(arguments dap.SetBreakpointsArguments) (any, error) {
	path := arguments.Source.Path
	if path == "" {
		return nil, errors.New("the source needs a path")
	}
	var wanted []debugger.Breakpoint
	for _, b := range arguments.Breakpoints {
		s.lastBreakpoint++
		wanted = append(wanted, debugger.Breakpoint{
			ID: s.lastBreakpoint, Line: b.Line - s.firstLine + 1, Condition: b.Condition, HitCondition: b.HitCondition, LogMessage: b.LogMessage,
		})
	}
	source, err := workspace.ReadScript(path)
	s.breakpoints[path] = debugger.Place(source, wanted)
	body := dap.SetBreakpointsResponseBody{Breakpoints: []dap.Breakpoint{}}
	for _, b := range s.breakpoints[path] {
		if err != nil {
			b.Problem = err.Error()
		}
		body.Breakpoints = append(body.Breakpoints, dap.Breakpoint{Id: b.ID, Verified: b.Problem == "", Message: b.Problem, Line: s.clientLine(b.Line)})
	}
	s.install(path)
	return body, nil
}

// install gives the debugger a file's breakpoints, once the launch has said what the file's name in the project is.
func (s *server) install(path string) {
	if s.launched == nil || s.launched.NoDebug {
		return
	}
	ws := s.launched.workspace
	s.debugger.SetBreakpoints(ws.Rel(path), s.breakpoints[path])
	// The editor may have reached the project through a link, or the other way round.
	if file, err := filepath.Rel(paths.Real(ws.Dir()), paths.Real(path)); err == nil {
		s.debugger.SetBreakpoints(filepath.ToSlash(file), s.breakpoints[path])
	}
}

func (s *server) setExceptionBreakpoints(arguments dap.SetExceptionBreakpointsArguments) (any, error) {
	filter := debugger.NoErrors
	for _, name := range arguments.Filters {
		switch name {
		case uncaughtFilter:
			filter = max(filter, debugger.UncaughtErrors)
		case allFilter:
			filter = debugger.AllErrors
		default:
			return nil, fmt.Errorf("the filters are %s and %s, and not %q", uncaughtFilter, allFilter, name)
		}
	}
	if s.launched == nil || !s.launched.NoDebug {
		s.debugger.StopAt(filter)
	}
	return nil, nil
}

func (s *server) clientLine(line int) int { return line - 1 + s.firstLine }
