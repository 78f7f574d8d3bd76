package member

import (
	"maps"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// Dictionary makes a table of alternating names and values.
func Dictionary(w *engine.World, pairs ...any) vm.Value {
	table := w.VM.NewTable(0, len(pairs)/2)
	for n := 0; n < len(pairs); n += 2 {
		if v := w.ToLuau(pairs[n+1]); !v.IsNil() {
			table.SetField(pairs[n].(string), v)
		}
	}
	return table.Value()
}

// ArrayOf makes a table of what convert gives for each item.
func ArrayOf[T any](w *engine.World, items []T, convert func(T) any) vm.Value {
	list := w.VM.NewTable(len(items), 0)
	for n, item := range items {
		list.SetInt(n+1, w.ToLuau(convert(item)))
	}
	return list.Value()
}

func LuauValues(w *engine.World, values ...any) []vm.Value {
	converted := make([]vm.Value, len(values))
	for n, v := range values {
		converted[n] = w.ToLuau(v)
	}
	return converted
}

// Emit fires an event with Go values.
func Emit(i *engine.Instance, event string, values ...any) {
	if i.Watched() {
		i.Fire(event, LuauValues(i.World(), values...)...)
	}
}

// NewRecord makes an instance that only carries properties, given as alternating names and values.
func NewRecord(side *engine.Side, class string, pairs ...any) *engine.Instance {
	record := side.New(class)
	for n := 0; n < len(pairs); n += 2 {
		record.Store(pairs[n].(string), pairs[n+1])
	}
	return record
}

// ItemName returns the name of the enum item that a property holds.
func ItemName(i *engine.Instance, property string) string {
	return engine.Get[value.EnumItem](i, property).Name
}

// NumberOf returns a property that is a number of any width, or zero.
func NumberOf(i *engine.Instance, property string) float64 { return NumberIn(i, i.Get(property)) }

func NumberIn(i *engine.Instance, v any) float64 {
	number, _ := i.World().ToLuau(v).AsNumber()
	return number
}

// EnumItem returns an item that must exist.
func EnumItem(enum, name string) value.EnumItem {
	info := api.Enum(enum)
	item, found := info.Item(name)
	if !found {
		panic("there is no Enum." + enum + "." + name)
	}
	return info.Value(item)
}

// List makes a table of Go values.
func List[T any](w *engine.World, items []T) vm.Value {
	return ArrayOf(w, items, func(item T) any { return item })
}

// SortedDictionary makes a table of a map, in an order that repeats.
func SortedDictionary[V any](w *engine.World, fields map[string]V) vm.Value {
	var pairs []any
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		pairs = append(pairs, name, fields[name])
	}
	return Dictionary(w, pairs...)
}
