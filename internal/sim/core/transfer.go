package core

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// maxTableDepth keeps a chain of tables from using up Go's stack.
const maxTableDepth = 1000

// IsArray reports whether the engine reads a table as an array: it has [1], or is empty.
func IsArray(table *vm.Table) bool {
	if !table.GetInt(1).IsNil() {
		return true
	}
	for range table.All {
		return false
	}
	return true
}

// ArrayItems yields what the engine sees of an array, which ends at its first nil.
func ArrayItems(table *vm.Table) func(func(vm.Value) bool) {
	return func(yield func(vm.Value) bool) {
		for n := 1; !table.GetInt(n).IsNil() && yield(table.GetInt(n)); n++ {
			continue
		}
	}
}

// KeyText returns the string that a dictionary's key becomes.
func KeyText(t *vm.Thread, key vm.Value) string {
	if text, ok := key.ToText(); ok {
		return text
	}
	if i := engine.InstanceOf(key); i != nil {
		return fmt.Sprintf("<Instance> (%s)", i.Name())
	}
	return t.ToString(key)
}

// TableWalk is a walk down nested tables, which refuses a cycle.
type TableWalk struct {
	World *engine.World
	path  map[*vm.Table]bool
	Made  vm.Unrooted // a small table can repeat a large part, and so have a huge copy
	// refusesFunctions is set for a copy that goes to another Actor.
	refusesFunctions bool
}

func (d *TableWalk) Enter(table *vm.Table) {
	switch {
	case d.path[table]:
		d.World.Fail("tables cannot be cyclic")
	case len(d.path) >= maxTableDepth:
		d.World.Fail("tables cannot be nested more than %d deep", maxTableDepth)
	case d.path == nil:
		d.path = map[*vm.Table]bool{}
	}
	d.path[table] = true
	d.World.VM.Running().Poll()
}

func (d *TableWalk) Leave(table *vm.Table) { delete(d.path, table) }

// Transfer returns values as they arrive through a bindable: each table is a
// copy with no metatable, and is either an array or has only strings as keys. Buffers are copied too.
func Transfer(w *engine.World, values []vm.Value) []vm.Value {
	d := TableWalk{World: w}
	return d.copyAll(values)
}

func (d *TableWalk) copyAll(values []vm.Value) []vm.Value {
	copies := make([]vm.Value, len(values))
	for n, v := range values {
		copies[n] = d.copy(v)
	}
	return copies
}

func (d *TableWalk) copy(v vm.Value) vm.Value {
	if buffer := v.AsBuffer(); buffer != nil {
		return d.Made.Add(d.World.VM, d.World.VM.NewBufferOf(buffer.Bytes))
	}
	if d.refusesFunctions && v.IsFunction() {
		d.World.Fail("Attempt to load a function from a different Lua VM")
	}
	table := v.AsTable()
	if table == nil {
		d.Made.Add(d.World.VM, vm.Nil) // only its slot is new
		return v
	}
	d.Enter(table)
	defer d.Leave(table)
	twin := d.World.VM.NewTable(0, 0)
	d.Made.Add(d.World.VM, twin.Value())
	if IsArray(table) {
		for item := range ArrayItems(table) {
			twin.Append(d.copy(item))
		}
		return twin.Value()
	}
	for key, item := range table.All {
		twin.Set(vm.String(KeyText(d.World.VM.Running(), key)), d.copy(item))
	}
	return twin.Value()
}

// MaxNotesPerCall keeps a big table with one fault in every row from flooding the console.
const MaxNotesPerCall = 10
