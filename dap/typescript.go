package dap

import (
	"maps"
	"slices"

	"github.com/google/go-dap"

	"github.com/rbxls/rbxls/internal/debugger"
	"github.com/rbxls/rbxls/internal/robloxts"
	"github.com/rbxls/rbxls/internal/workspace"
)

// placeInTypeScript can place nothing before the launch, which compiles the project.
func (s *server) placeInTypeScript(path string, wanted []debugger.Breakpoint) []debugger.Breakpoint {
	if s.launched == nil {
		return refuse(wanted, "this file has not been compiled yet")
	}
	for _, file := range s.namesOf(path) {
		known := s.debugger.Sources().OfSource(file)
		if known == nil {
			continue
		}
		luau, err := workspace.ReadScript(s.launched.workspace.Abs(known.Output))
		if err != nil || known.Lines == nil {
			return refuse(wanted, "rbxls does not know which Luau this file's lines became, so set the breakpoint in "+known.Output)
		}
		return debugger.PlaceInSource(luau, known.Lines, wanted)
	}
	return refuse(wanted, "this file is not compiled into the game")
}

// placeWaiting places the breakpoints that were set in TypeScript before the launch, and tells the editor.
func (s *server) placeWaiting() {
	for _, path := range slices.Sorted(maps.Keys(s.breakpoints)) {
		if !robloxts.IsSource(path) {
			continue
		}
		for i := range s.breakpoints[path] {
			s.breakpoints[path][i].Problem = ""
		}
		s.breakpoints[path] = s.placeInTypeScript(path, s.breakpoints[path])
		for _, b := range s.breakpoints[path] {
			s.notify("breakpoint", dap.BreakpointEventBody{Reason: "changed", Breakpoint: s.clientBreakpoint(b)})
		}
	}
}
