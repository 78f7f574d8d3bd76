// Package lib is Luau's standard library. It reaches nothing outside the VM:
// output, time and randomness all come from the host.
package lib

import (
	"time"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Options is what the library needs of its host.
type Options struct {
	// Print is print, for which Line makes the text.
	Print func(t *vm.Thread)
	// Clock is os.clock.
	Clock func() float64
	// Now is the date. Its location is what os.date takes for local time.
	Now func() time.Time
	// Generator returns the one that a thread's math.random uses.
	Generator func(t *vm.Thread) *Generator
}

// Open returns the built-in globals, to which the host may add before it
// freezes them. It also gives strings and vectors their metatables.
func Open(v *vm.VM, options Options) *vm.Table {
	builtins := v.NewTable(0, 128)
	openBase(v, builtins, options.Print)
	for _, library := range []struct {
		name  string
		table *vm.Table
	}{
		{"bit32", newLibrary(v, bitFunctions)},
		{"buffer", newLibrary(v, bufferFunctions)},
		{"coroutine", newLibrary(v, coroutineFunctions)},
		{"debug", newLibrary(v, debugFunctions)},
		{"math", openMath(v, options.Generator)},
		{"os", openOS(v, options)},
		{"string", openString(v)},
		{"table", newLibrary(v, tableFunctions)},
		{"utf8", openUTF8(v)},
		{"vector", openVector(v)},
	} {
		library.table.Freeze()
		builtins.SetField(library.name, library.table.Value())
	}
	return builtins
}

// Functions is a library in the making, in a fixed order so that pairs repeats.
type Functions []struct {
	Name string
	Call vm.NativeFunc
}

// AddTo puts the functions in a table, and returns it.
func (list Functions) AddTo(v *vm.VM, table *vm.Table) *vm.Table {
	for _, f := range list {
		table.SetField(f.Name, v.NewFunction(f.Name, f.Call))
	}
	return table
}

func newLibrary(v *vm.VM, list Functions) *vm.Table { return list.AddTo(v, v.NewTable(0, len(list))) }

func checkArg(t *vm.Thread, holds bool, n int, problem string) {
	if !holds {
		t.RaiseArg(n, problem)
	}
}
