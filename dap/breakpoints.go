package dap

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/robloxts"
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
	s.breakpoints[path] = s.place(path, wanted)
	body := dap.SetBreakpointsResponseBody{Breakpoints: []dap.Breakpoint{}}
	for _, b := range s.breakpoints[path] {
		body.Breakpoints = append(body.Breakpoints, s.clientBreakpoint(b))
	}
	s.install(path)
	return body, nil
}

func (s *server) place(path string, wanted []debugger.Breakpoint) []debugger.Breakpoint {
	if robloxts.IsSource(path) {
		return s.placeInTypeScript(path, wanted)
	}
	source, err := workspace.ReadScript(path)
	if err != nil {
		return refuse(wanted, err.Error())
	}
	return debugger.Place(source, wanted)
}

func refuse(wanted []debugger.Breakpoint, problem string) []debugger.Breakpoint {
	for i := range wanted {
		wanted[i].Problem = problem
	}
	return wanted
}

func (s *server) clientBreakpoint(b debugger.Breakpoint) dap.Breakpoint {
	return dap.Breakpoint{Id: b.ID, Verified: b.Problem == "", Message: b.Problem, Line: s.clientLine(b.Line)}
}

// install gives the debugger a file's breakpoints, once the launch has said what the file's name in the project is.
func (s *server) install(path string) {
	if s.launched == nil || s.launched.NoDebug {
		return
	}
	for _, file := range s.namesOf(path) {
		s.debugger.SetBreakpoints(file, s.breakpoints[path])
	}
}

// namesOf returns the names that the project may have for a file.
func (s *server) namesOf(path string) []string {
	ws := s.launched.workspace
	names := []string{ws.Rel(path)}
	// The editor may have reached the project through a link, or the other way round.
	if file, err := filepath.Rel(paths.Real(ws.Dir()), paths.Real(path)); err == nil {
		names = append(names, filepath.ToSlash(file))
	}
	return names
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
