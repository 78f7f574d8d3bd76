package datatype

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

// sharedTable needs no lock, as the simulator runs one thread at a time.
type sharedTable struct{ entries *vm.Table }

func (s sharedTable) Trace(m *vm.Marker) { m.MarkTable(s.entries) }

// NewSharedTable returns an empty SharedTable.
func (ts *Types) NewSharedTable() vm.Value { return ts.wrap(sharedTable{ts.vm.NewTable(0, 0)}) }

func defineSharedTable(cat *catalog) {
	type T = sharedTable
	d := define[T](cat, "SharedTable", plainName)
	d.index = func(c call, self any, key vm.Value) (vm.Value, bool) {
		return self.(T).entries.Get(c.sharedKey(key)), true
	}
	d.newIndex = func(c call, self any, key, assigned vm.Value) { self.(T).store(c, key, assigned) }
	d.operator("__iter", func(c call) any { return tuple{c.VM().NewNext("next"), arg[T](c, 1).entries.Clone().Value()} })

	d.function("new", func(c call) any {
		if c.Arg(1).IsNil() {
			return c.types.NewSharedTable()
		}
		return c.share(c.CheckTable(1), copyRule{})
	})
	d.function("clone", func(c call) any { return c.share(arg[T](c, 1).entries, copyRule{deep: c.Arg(2).Truthy()}) })
	d.function("cloneAndFreeze", func(c call) any {
		return c.share(arg[T](c, 1).entries, copyRule{deep: c.Arg(2).Truthy(), freeze: true})
	})
	d.function("isFrozen", func(c call) any { return arg[T](c, 1).entries.Frozen() })
	d.function("size", func(c call) any {
		size := 0
		for range arg[T](c, 1).entries.All {
			size++
		}
		return size
	})
	d.function("clear", func(c call) any {
		arg[T](c, 1).writable(c).Clear()
		return tuple{}
	})
	d.function("increment", func(c call) any {
		s := arg[T](c, 1)
		key := c.sharedKey(c.Arg(2))
		delta := c.CheckNumber(3)
		old, ok := s.entries.Get(key).AsNumber()
		if !ok {
			c.fail("the SharedTable element to increment is not a number")
		}
		s.store(c, key, vm.Number(old+delta))
		return old
	})
	d.function("update", func(c call) any {
		s := arg[T](c, 1)
		key := c.sharedKey(c.Arg(2))
		s.store(c, key, c.Call(c.CheckKind(3, vm.KindFunction), s.writable(c).Get(key)))
		return tuple{}
	})
}

func (s sharedTable) writable(c call) *vm.Table {
	if s.entries.Frozen() {
		c.fail("attempt to modify a frozen SharedTable")
	}
	return s.entries
}

func (s sharedTable) store(c call, key, element vm.Value) {
	if table := element.AsTable(); table != nil {
		element = c.share(table, copyRule{})
	}
	s.writable(c).Set(c.sharedKey(key), c.sharedElement(element))
}

func (c call) sharedKey(key vm.Value) vm.Value {
	number, isNumber := key.AsNumber()
	if isIndex := isNumber && number == math.Trunc(number) && number >= 0 && number <= math.MaxUint32; !isIndex && key.Kind() != vm.KindString {
		c.fail("a SharedTable key must be a string or a whole number from 0 to 4294967295")
	}
	return key
}

func (c call) sharedElement(element vm.Value) vm.Value {
	if _, ok := c.types.FromLuau(element); !ok {
		c.fail("a SharedTable cannot hold a %s", c.VM().TypeName(element))
	}
	return element
}

// copyRule says how share treats the SharedTables that it finds and makes.
type copyRule struct{ deep, freeze bool }

// share copies entries into a new SharedTable, and the tables among them too.
// It keeps cycles, and works from a queue so that no depth overflows the stack.
func (c call) share(entries *vm.Table, rule copyRule) vm.Value {
	type job struct{ from, to *vm.Table }
	var queue []job
	copies := map[*vm.Table]vm.Value{}
	copyOf := func(from *vm.Table) vm.Value {
		if _, made := copies[from]; !made {
			to := c.VM().NewTable(0, 0)
			copies[from] = c.types.wrap(sharedTable{to})
			queue = append(queue, job{from, to})
		}
		return copies[from]
	}
	root := copyOf(entries)
	for ; len(queue) > 0; queue = queue[1:] {
		c.Poll()
		next := queue[0]
		for key, element := range next.from.All {
			if nested, ok := as[sharedTable](element); ok && rule.deep {
				element = copyOf(nested.entries)
			} else if table := element.AsTable(); table != nil {
				element = copyOf(table)
			}
			next.to.Set(c.sharedKey(key), c.sharedElement(element))
		}
		if rule.freeze {
			next.to.Freeze()
		}
	}
	return root
}
