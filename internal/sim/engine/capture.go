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
	names = slices.AppendSeq(names, maps.Keys(i.own))
	slices.Sort(names)
	return slices.Compact(names)
}

// maxCapturedInstances is where a copy or a picture of a side would take gigabytes, as after a loop that makes parts for ever.
const maxCapturedInstances = 500_000

// CanCapture reports whether the side is open, built, and small enough to be copied or drawn for a report.
func (s *Side) CanCapture() bool {
	return !s.closed && s.Game != nil && s.Game.countBuilt() <= maxCapturedInstances
}

func (i *Instance) countBuilt() int {
	count := 1
	for _, child := range i.children {
		count += child.countBuilt()
	}
	return count
}
