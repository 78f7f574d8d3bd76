package lib

import "github.com/rbxls/rbxls/internal/luau/vm"

var tableFunctions = Functions{
	{"clear", tableClear},
	{"clone", func(t *vm.Thread) vm.Result { return t.Give(checkUnprotected(t).Clone().Value()) }},
	{"concat", tableConcat},
	{"create", tableCreate},
	{"find", tableFind},
	{"foreach", tableForEach},
	{"foreachi", tableForEachItem},
	{"freeze", tableFreeze},
	{"getn", func(t *vm.Thread) vm.Result { return t.Give(vm.Int(t.CheckTable(1).Len())) }},
	{"insert", tableInsert},
	{"isfrozen", func(t *vm.Thread) vm.Result { return t.Give(vm.Bool(t.CheckTable(1).Frozen())) }},
	{"maxn", tableMaxN},
	{"move", tableMove},
	{"pack", tablePack},
	{"remove", tableRemove},
	{"sort", tableSort},
	{"unpack", tableUnpack},
}

func checkUnprotected(t *vm.Thread) *vm.Table {
	table := t.CheckTable(1)
	checkArg(t, table.Metatable().Protection().IsNil(), 1, "table has a protected metatable")
	return table
}

// optLast returns an argument that is the end of a range, and defaults to the table's length.
func optLast(t *vm.Thread, n int, table *vm.Table) int {
	if t.Arg(n).IsNil() {
		return table.Len()
	}
	return t.CheckInt(n)
}

func tableClear(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	t.CheckWritable(table)
	table.Clear()
	return t.Return()
}

func tableFreeze(t *vm.Thread) vm.Result {
	checkArg(t, !t.CheckTable(1).Frozen(), 1, "table is already frozen")
	checkUnprotected(t).Freeze()
	return t.Give(t.Arg(1))
}

func tableConcat(t *vm.Thread) vm.Result {
	separator := t.OptString(2, "")
	table := t.CheckTable(1)
	first, last := t.OptInt(3, 1), optLast(t, 4, table)
	text := newBuilder(t)
	for i := first; i <= last; i++ {
		if i > first {
			text.add(separator)
		}
		if item := table.GetInt(i); !text.addTextual(item) {
			t.Raisef("invalid value (%s) at index %d in table for 'concat'", t.VM().TypeName(item), i)
		}
	}
	return t.Give(text.value())
}

func tableCreate(t *vm.Thread) vm.Result {
	size := t.CheckInt(1)
	checkArg(t, size >= 0, 1, "size out of range")
	table := t.VM().NewTable(size, 0)
	if filling := t.Arg(2); !filling.IsNil() {
		items := table.Array()
		for i := range items {
			items[i] = filling
		}
	}
	return t.Give(table.Value())
}

func tableFind(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	wanted := t.CheckAny(2)
	first := t.OptInt(3, 1)
	checkArg(t, first >= 1, 3, "index out of range")
	for i := first; ; i++ {
		t.Poll()
		if item := table.GetInt(i); item.IsNil() {
			return t.Give(vm.Nil)
		} else if t.Equal(wanted, item) {
			return t.Give(vm.Int(i))
		}
	}
}

func tableForEach(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	visit := t.CheckKind(2, vm.KindFunction)
	for key, value := range table.All {
		if result := t.Call(visit, key, value); !result.IsNil() {
			return t.Give(result)
		}
	}
	return t.Return()
}

func tableForEachItem(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	visit := t.CheckKind(2, vm.KindFunction)
	for i := range table.Len() {
		if result := t.Call(visit, vm.Int(i+1), table.GetInt(i+1)); !result.IsNil() {
			return t.Give(result)
		}
	}
	return t.Return()
}

func tableInsert(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	length := table.Len()
	position := length + 1
	if t.ArgCount() == 3 {
		position = t.CheckInt(2)
	} else if t.ArgCount() != 2 {
		t.Raisef("wrong number of arguments to 'insert'")
	}
	t.CheckWritable(table)
	if position >= 1 && position <= length {
		moveItems(table, position, table, position+1, length-position+1)
	}
	table.SetInt(position, t.Arg(t.ArgCount()))
	return t.Return()
}

func tableRemove(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	length := table.Len()
	position := t.OptInt(2, length)
	if position < 1 || position > length {
		return t.Return()
	}
	t.CheckWritable(table)
	removed := table.GetInt(position)
	if position < length {
		moveItems(table, position+1, table, position, length-position)
	}
	table.SetInt(length, vm.Nil)
	return t.Give(removed)
}

func tableMaxN(t *vm.Thread) vm.Result {
	largest := 0.0
	for key := range t.CheckTable(1).All {
		if n, ok := key.AsNumber(); ok && n > largest {
			largest = n
		}
	}
	return t.Give(vm.Number(largest))
}

func tablePack(t *vm.Thread) vm.Result {
	packed := t.VM().NewTable(t.ArgCount(), 1)
	copy(packed.Array(), t.ArgsFrom(1))
	packed.SetField("n", vm.Int(t.ArgCount()))
	return t.Give(packed.Value())
}

func tableUnpack(t *vm.Thread) vm.Result {
	table := t.CheckTable(1)
	first, last := t.OptInt(2, 1), optLast(t, 3, table)
	count := max(last-first+1, 0)
	if !t.HasRoom(count) {
		t.Raisef("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		t.Push(table.GetInt(i))
	}
	return t.ReturnPushed(count)
}
