package web

import (
	"cmp"
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineMemoryMaps(c *engine.Catalog) {
	for class, kind := range map[string]mapKind{"MemoryStoreHashMap": {sorted: false}, "MemoryStoreSortedMap": {sorted: true}} {
		c.Define(class, engine.Model{Members: engine.Members{
			"GetAsync":    memoryMethod(kind.get),
			"SetAsync":    memoryMethod(kind.set),
			"UpdateAsync": memoryMethod(kind.update),
			"RemoveAsync": memoryMethod(func(c engine.Call, h *memoryHandle) member.Reply {
				key := memoryKeyArg(c)
				return func() []any {
					h.remove(key)
					return nil
				}
			}),
		}})
	}
	c.Define("MemoryStoreHashMap", engine.Model{Members: engine.Members{"ListItemsAsync": memoryMethod(listMapItems)}})
	c.Define("MemoryStoreSortedMap", engine.Model{Members: engine.Members{
		"GetRangeAsync": memoryMethod(getMapRange),
		"GetSizeAsync": memoryMethod(func(_ engine.Call, h *memoryHandle) member.Reply {
			return func() []any { return member.Results(len(h.live())) }
		}),
	}})
}

// mapKind is a sorted map, whose items have sort keys, or a hash map.
type mapKind struct{ sorted bool }

func memoryKeyArg(c engine.Call) string {
	key := c.Text(1)
	if key == "" || len(key) > maxMemoryKey {
		c.World.Fail("InvalidRequest: A key must have from 1 to %d characters.", maxMemoryKey)
	}
	return key
}

func (kind mapKind) sortKey(w *engine.World, v vm.Value) vm.Value {
	if !kind.sorted || v.IsNil() {
		return vm.Nil
	}
	number, isNumber := v.AsNumber()
	if text, isText := v.AsString(); isNumber && math.IsNaN(number) || !isNumber && (!isText || len(text) > maxMemoryKey) {
		w.Fail("InvalidRequest: Unable to convert sortKey to a valid number or string.")
	}
	return v
}

func (kind mapKind) contents(w *engine.World, item *memoryItem) []any {
	values := member.Results(nil, nil)
	if item != nil {
		values = member.Results(item.copy(w), item.sortKey)
	}
	if kind.sorted {
		return values
	}
	return values[:1]
}

func (kind mapKind) get(c engine.Call, h *memoryHandle) member.Reply {
	key := memoryKeyArg(c)
	return func() []any { return kind.contents(c.World, h.find(key)) }
}

func (kind mapKind) set(c engine.Call, h *memoryHandle) member.Reply {
	item := memoryItem{key: memoryKeyArg(c), stored: memoryValue(c, c.Required(2)), sortKey: kind.sortKey(c.World, c.Arg(4))}
	lifetime := expirationArg(c, 3)
	return func() []any {
		isNew := h.find(item.key) == nil
		h.put(item, lifetime)
		return member.Results(isNew)
	}
}

func (kind mapKind) update(c engine.Call, h *memoryHandle) member.Reply {
	key, transform, lifetime := memoryKeyArg(c), c.Callback(2), expirationArg(c, 3)
	return func() []any {
		if !kind.sorted {
			h.spend(1)
		}
		returned, ok := transformNow(transform, member.LuauValues(c.World, kind.contents(c.World, h.find(key))...)...)
		if !ok {
			c.World.Fail("TransformCallbackFailed: Failed to invoke transformation callback function.")
		}
		returned = append(returned, vm.Nil, vm.Nil)
		if returned[0].IsNil() {
			return kind.contents(c.World, nil)
		}
		item := memoryItem{key: key, stored: memoryValue(c, returned[0]), sortKey: kind.sortKey(c.World, returned[1])}
		h.put(item, lifetime)
		return kind.contents(c.World, &item)
	}
}

// compareSortKeys puts numbers before strings, and those before no sort key.
func compareSortKeys(a, b vm.Value) int {
	rank := func(v vm.Value) int {
		return slices.Index([]vm.Kind{vm.KindNumber, vm.KindString, vm.KindNil}, v.Kind())
	}
	if order := cmp.Compare(rank(a), rank(b)); order != 0 || a.IsNil() {
		return order
	}
	if x, ok := a.AsNumber(); ok {
		y, _ := b.AsNumber()
		return cmp.Compare(x, y)
	}
	x, _ := a.AsString()
	y, _ := b.AsString()
	return cmp.Compare(x, y)
}

func compareMapItems(a, b *memoryItem) int {
	return cmp.Or(compareSortKeys(a.sortKey, b.sortKey), cmp.Compare(a.key, b.key))
}

func (item *memoryItem) describe(w *engine.World) any {
	return member.Dictionary(w, "key", item.key, "value", item.copy(w), "sortKey", item.sortKey)
}

// boundArg returns how an item compares with a bound, or gives open when there is none.
func boundArg(c engine.Call, n, open int) func(*memoryItem) int {
	var bound memoryItem
	if table := c.Arg(n).AsTable(); table != nil {
		bound.key, _ = table.GetField("key").ToText()
		bound.sortKey = mapKind{sorted: true}.sortKey(c.World, table.GetField("sortKey"))
	} else {
		bound.key = member.TextOr(c, n, "")
	}
	return func(item *memoryItem) int {
		switch {
		case bound.key != "":
			return compareMapItems(item, &bound)
		case !bound.sortKey.IsNil():
			return compareSortKeys(item.sortKey, bound.sortKey)
		}
		return open
	}
}

func getMapRange(c engine.Call, h *memoryHandle) member.Reply {
	descending, count := member.ItemArg(c, 1, "SortDirection", "") == "Descending", countArg(c, 2, maxMemoryRange)
	lower, upper := boundArg(c, 3, 1), boundArg(c, 4, -1)
	return func() []any {
		items := slices.DeleteFunc(h.live(), func(item *memoryItem) bool { return lower(item) <= 0 || upper(item) >= 0 })
		slices.SortFunc(items, compareMapItems)
		if descending {
			slices.Reverse(items)
		}
		items = items[:min(count, len(items))]
		h.spend(len(items) - 1)
		return member.Results(member.ArrayOf(c.World, items, func(item *memoryItem) any { return item.describe(c.World) }))
	}
}

func listMapItems(c engine.Call, h *memoryHandle) member.Reply {
	count := countArg(c, 1, maxMemoryRange)
	return func() []any {
		var items []memoryItem
		for _, item := range slices.SortedFunc(slices.Values(h.live()), compareMapItems) {
			items = append(items, *item)
		}
		h.spend(min(count, len(items)))
		pages, _ := newPages(c.Self.Side(), "MemoryStoreHashMapPages", items, count, func(item memoryItem) any { return item.describe(c.World) })
		return member.Results(pages)
	}
}

// transformNow is CallNow, but gives up the update if the server has stopped since it was asked for.
func transformNow(transform *engine.Callback, args ...vm.Value) (results []vm.Value, ok bool) {
	if transform.Context.Side.Stopped() && transform.Context.Stopped() {
		return nil, false
	}
	return transform.CallNow(args...)
}
