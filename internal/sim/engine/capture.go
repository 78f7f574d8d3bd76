package engine

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/tree"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Capture is Save for looking at a side: it leaves nothing out, and a reference
// holds its target's full name. It runs no Luau, and changes nothing.
func (s *Side) Capture() *tree.Instance {
	all := saver{nodes: map[*Instance]*tree.Instance{}, everything: true}
	game := all.one(s.Game)
	for _, reference := range all.references {
		if reference.to != nil {
			reference.from.Properties[reference.name] = value.Ref{ID: reference.to.FullName()}
		}
	}
	return game
}

// GivenProperties returns the names, sorted, of those that a file or a script has given a value.
func (i *Instance) GivenProperties() []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(i.stored)), func(name string) bool { return slices.Contains(i.class.derived, name) })
	for _, property := range i.own {
		names = append(names, property.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CanCapture reports whether the side can be copied or drawn for a report.
// After a loop has filled the memory with parts, that would take gigabytes more.
func (s *Side) CanCapture() bool { return !s.closed && s.Game != nil && !s.World.VM.IsOutOfMemory() }
