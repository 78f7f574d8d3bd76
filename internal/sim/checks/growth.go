package checks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// maxSearchDepth is how many functions and tables may lie between a handler and a table that is looked at.
const maxSearchDepth = 4

// keptPlayerSearch looks through what a server's handlers can reach, for tables whose keys are players who have left.
// Keys that are UserIds do not count: games keep those on purpose, so that rejoining resets no cooldown.
type keptPlayerSearch struct {
	departed map[*engine.Instance]bool
	seen     map[any]bool
	found    func(name string, in vm.Frame, count int)
}

func (c *Checker) reportKeptPlayers(server *engine.Side) {
	state := stateOf(server)
	if len(state.departed) < 2 {
		return
	}
	search := keptPlayerSearch{departed: map[*engine.Instance]bool{}, seen: map[any]bool{}}
	for _, v := range state.departed {
		search.departed[v.player] = true
	}
	search.found = func(name string, in vm.Frame, count int) {
		c.addAt(Growth, Warning, server, []vm.Frame{in}, "The table %s, which this function uses, still has %d players who have left as keys. "+
			"Remove each in PlayerRemoving.", name, count)
	}
	byLocation := func(a, b location) int { return cmp.Or(cmp.Compare(a.script, b.script), cmp.Compare(a.line, b.line)) }
	for _, at := range slices.SortedFunc(maps.Keys(state.handlers), byLocation) {
		search.visit(state.handlers[at], "", vm.Frame{}, 0)
	}
}

func (s keptPlayerSearch) visit(v vm.Value, name string, in vm.Frame, depth int) {
	if depth > maxSearchDepth {
		return
	}
	if closure := v.AsClosure(); closure != nil && !s.seen[closure] && vm.Describe(v).Script != nil {
		s.seen[closure] = true
		for _, upvalue := range closure.Upvalues() {
			s.visit(upvalue.Value, upvalue.Name, vm.Describe(v), depth+1)
		}
	}
	table := v.AsTable()
	if table == nil || s.seen[table] || hasWeakKeys(table) {
		return
	}
	s.seen[table] = true
	count := 0
	for key, value := range table.All {
		if field, isText := key.AsString(); isText && (value.AsTable() != nil || value.IsFunction()) {
			s.visit(value, name+"."+field, in, depth+1)
		} else if s.departed[engine.InstanceOf(key)] {
			count++
		}
	}
	if count == len(s.departed) {
		s.found(name, in, count)
	}
}

func hasWeakKeys(table *vm.Table) bool {
	if table.Metatable() == nil {
		return false
	}
	mode, _ := table.Metatable().GetField("__mode").AsString()
	return strings.Contains(mode, "k")
}
