package run

import (
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/testing/discover"
	"github.com/rbxls/rbxls/testing/event"
)

// A run knows only Luau. This file has what it does for Luau that was compiled from another language.

// MapToSource makes every later event name the source that the Luau was compiled from.
func (s *Stream) MapToSource(m *compiled.Map) {
	if m == nil {
		return
	}
	s.update(func() {
		s.sources = m
		next := s.sink
		s.sink = func(e event.Event) { next(InSource(m, e)) }
	})
}

// InSource maps every place in an event.
func InSource(m *compiled.Map, e event.Event) event.Event {
	switch e := e.(type) {
	case event.Listed:
		e.ID = MoveID(e.ID, m.Source)
		e.Name, e.Path = nameInSource(m, e.File, e.Name, e.Path)
		e.File, e.Line = siteInSource(m, e.File, e.Line)
		return e
	case event.Case:
		e.ID = MoveID(e.ID, m.Source)
		e.Name, e.Path = nameInSource(m, e.File, e.Name, e.Path)
		e.File, e.Line = siteInSource(m, e.File, e.Line)
		if e.Error != nil {
			e.Error = new(m.Error(*e.Error))
		}
		return e
	case event.Log:
		e.Case = MoveID(e.Case, m.Source)
		return m.Log(e)
	case event.Finding:
		return m.Finding(e)
	case event.Reach:
		return m.Reach(e)
	case event.Attachment:
		e.Case = MoveID(e.Case, m.Source)
		if path.Ext(e.Name) == ".txt" {
			e.Data = []byte(m.Rewrite(string(e.Data)))
		}
		return e
	}
	return e
}

// siteInSource keeps a test in the file that its id names, even on a line that the compiler added.
func siteInSource(m *compiled.Map, file string, line int) (string, int) {
	if m.IsAdded(file, line) {
		return m.SourceFile(file), 1
	}
	return m.Source(file, line)
}

// nameInSource renames the case of a whole file, which goes by the file's name.
func nameInSource(m *compiled.Map, file, name string, phrases []string) (string, []string) {
	if len(phrases) != 1 || name != path.Base(file) {
		return name, phrases
	}
	name = path.Base(m.SourceFile(file))
	return name, []string{name}
}

// MoveID gives an id another file, and another line if it has one. move gets 0 for an id with no line.
func MoveID(id string, move func(file string, line int) (string, int)) string {
	picked := parseID(id)
	file, line := move(picked.File, picked.Line)
	if file == picked.File {
		return id
	}
	if picked.Line > 0 {
		return lineID(file, line)
	}
	_, rest := SplitID(id)
	return escapeID(file) + rest
}

// OutlineOfNodes is OutlineOf for the tests of a spec in another language.
func OutlineOfNodes(file string, nodes []*discover.Node) *Outline {
	root := &Outline{ID: escapeID(file), Kind: File}
	root.adopt(file, nodes)
	return root
}

// LineAround returns the first line of the innermost test or block that holds a line, or else that line.
func (o *Outline) LineAround(line int) int {
	around := slices.Concat([]int{line}, o.linesAround(line))
	return around[len(around)-1]
}

// LogErrors shows mistakes that keep a run from starting, beside the one that ends it.
func (s *Stream) LogErrors(errors []*diag.Diagnostic) {
	for _, each := range errors {
		log := warningLog(each)
		log.Level = event.LevelError
		s.log(log)
	}
}

// withReloadableRuntime lifts a check in roblox-ts's runtime. That notes each module in _G, and refuses one that
// another copy of it has imported. But Jest loads a new copy for each test file, and they all share _G.
func withReloadableRuntime(place *tree.Instance) *tree.Instance {
	const check = "if _G[module] then"
	return editEach(place, func(instance *tree.Instance) bool {
		return instance.Name == "RuntimeLib" && strings.Contains(instance.Source(), check)
	}, func(runtime *tree.Instance) {
		runtime.Properties = with(runtime.Properties, "Source", strings.Replace(runtime.Source(), check, "if false then", 1))
	})
}
