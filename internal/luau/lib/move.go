package lib

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/vm"
)

func tableMove(t *vm.Thread) vm.Result {
	source := t.CheckTable(1)
	first := t.CheckInt(2)
	last := t.CheckInt(3)
	to := t.CheckInt(4)
	target := source
	if !t.Arg(5).IsNil() {
		target = t.CheckTable(5)
	}
	count := last - first + 1
	if count <= 0 {
		return t.Give(target.Value())
	}
	checkArg(t, count <= math.MaxInt32, 3, "too many elements to move")
	checkArg(t, to+count-1 <= math.MaxInt32, 4, "destination wrap around")
	t.CheckWritable(target)
	const shortRange = 32
	if count > max(shortRange, 2*source.Room(), 2*target.Room()) {
		moveSparse(source, first, target, to, count)
		return t.Give(target.Value())
	}
	if to >= 1 && to <= len(target.Array())+1 {
		target.GrowArray(to + count - 1)
	}
	moveItems(source, first, target, to, count)
	return t.Give(target.Value())
}

// moveItems copies a run of items, which may overlap its destination.
func moveItems(source *vm.Table, from int, target *vm.Table, to, count int) {
	inArray := func(table *vm.Table, first int) bool { return first >= 1 && first+count-1 <= len(table.Array()) }
	switch {
	case inArray(source, from) && inArray(target, to):
		copy(target.Array()[to-1:], source.Array()[from-1:from-1+count])
	case source == target && to > from && to < from+count:
		for i := count - 1; i >= 0; i-- {
			target.SetInt(to+i, source.GetInt(from+i))
		}
	default:
		for i := range count {
			target.SetInt(to+i, source.GetInt(from+i))
		}
	}
}

// moveSparse is moveItems for a range that is mostly holes. Its cost follows the tables, not the range.
func moveSparse(source *vm.Table, from int, target *vm.Table, to, count int) {
	moved := itemsIn(source, from, count)
	for _, old := range itemsIn(target, to, count) {
		target.SetInt(to+old.offset, vm.Nil)
	}
	for _, item := range moved {
		target.SetInt(to+item.offset, item.value)
	}
}

type placedItem struct {
	offset int
	value  vm.Value
}

func itemsIn(table *vm.Table, first, count int) (items []placedItem) {
	for key, value := range table.All {
		if index, ok := key.AsNumber(); ok && index == math.Trunc(index) && index >= float64(first) && index < float64(first+count) {
			items = append(items, placedItem{int(index) - first, value})
		}
	}
	return items
}
