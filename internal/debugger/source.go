package debugger

import (
	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/testing/locate"
)

// This file lets the user debug the source that their Luau was compiled from.

// UseSources must come before the first Move. dependencies are more folders of packages.
func (d *Debugger) UseSources(sources *compiled.Map, dependencies []string) {
	d.sources = sources
	d.dependencies = dependencies
}

// Sources returns the map that UseSources gave.
func (d *Debugger) Sources() *compiled.Map { return d.sources }

func (d *Debugger) isLibrary(file string) bool { return locate.IsDependency(file, d.dependencies) }

// sourceLines returns the line of the source for each line of Luau, or 0 where the compiler added it.
func sourceLines(luauLines []int32, table []int) []int32 {
	if table == nil {
		return luauLines
	}
	lines := make([]int32, len(luauLines))
	for i, line := range luauLines {
		if int(line) <= len(table) {
			lines[i] = int32(table[line-1])
		}
	}
	return lines
}

// setSource gives a chunk the name and the lines that the user knows.
func (c *chunk) setSource(sources *compiled.Map) {
	c.lines = c.compiled.Counted
	if source := sources.SourceFile(c.file); source != c.file {
		c.file = source
		c.lines = sourceLines(c.lines, sources.OfSource(source).Lines)
		c.isCompiled = true
	}
}

type sourceLine struct {
	chunk *chunk
	line  int32
}

// beginsLine reports whether a step may end at a statement. One line of a source can become many statements of Luau.
func (s *threadState) beginsLine(c *chunk, statement, depth int) bool {
	if !c.isCompiled {
		s.lines = s.lines[:min(len(s.lines), depth)]
		return true
	}
	for len(s.lines) <= depth {
		s.lines = append(s.lines, sourceLine{})
	}
	now := sourceLine{c, c.lines[statement]}
	begins := now.line != 0 && now != s.lines[depth]
	s.lines = append(s.lines[:depth], now)
	return begins
}
