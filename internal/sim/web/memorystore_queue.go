package web

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineMemoryQueue(c *engine.Catalog) {
	c.Define("MemoryStoreQueue", engine.Model{Members: engine.Members{
		"AddAsync":    memoryMethod(addToQueue),
		"ReadAsync":   member.Method(readQueue),
		"RemoveAsync": memoryMethod(removeFromQueue),
		"GetSizeAsync": memoryMethod(func(c engine.Call, h *memoryHandle) member.Reply {
			items := map[bool]func() []*memoryItem{true: h.visible, false: h.live}[c.Arg(1).Truthy()]
			return func() []any { return member.Results(len(items())) }
		}),
	}})
}

const maxQueueRead = 100

var queueReadPoll = engine.TicksOf(2)

func (memory *memoryStores) nextSerial() int {
	memory.serial++
	return memory.serial
}

func addToQueue(c engine.Call, h *memoryHandle) member.Reply {
	item, lifetime := memoryItem{stored: memoryValue(c, c.Required(1)), priority: c.OptNumber(3, 0)}, expirationArg(c, 2)
	return func() []any {
		item.serial = h.cloud.memory.nextSerial()
		item.key = strconv.Itoa(item.serial)
		h.put(item, lifetime)
		return nil
	}
}

// visible returns the items that can be read, next first.
func (h *memoryHandle) visible() []*memoryItem {
	items := slices.DeleteFunc(h.live(), func(item *memoryItem) bool { return item.hiddenUntil > h.cloud.world.Now() })
	slices.SortFunc(items, func(a, b *memoryItem) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.serial, b.serial))
	})
	return items
}

func readQueue(c engine.Call) vm.Result {
	w, h := c.World, engine.StateOf[memoryHandle](c.Self)
	count, needed, timeout := countArg(c, 1, maxQueueRead), 1, c.OptNumber(3, -1)
	if c.Arg(2).Truthy() {
		needed = count
	}
	deadline := w.Now() + engine.TicksOf(timeout)
	r, result := member.NewRequest(c)
	var poll func()
	poll = func() {
		items := h.visible()
		switch {
		case !w.Awaits(r.Waiter):
		case len(items) >= needed:
			r.Finish(func() []any { return h.take(items[:min(count, len(items))]) })
		case timeout < 0:
			r.After(queueReadPoll, poll)
		case w.Now() < deadline:
			r.After(min(queueReadPoll, deadline-w.Now()), poll)
		default:
			r.Finish(func() []any { return member.Results(nil, nil) })
		}
	}
	r.After(0, poll)
	return result
}

func (h *memoryHandle) take(items []*memoryItem) []any {
	h.spend(len(items))
	w, id := h.cloud.world, "read-"+strconv.Itoa(h.cloud.memory.nextSerial())
	return member.Results(member.ArrayOf(w, items, func(item *memoryItem) any {
		item.readID = id
		item.hiddenUntil = w.Now() + h.invisibility
		return item.copy(w)
	}), id)
}

func removeFromQueue(c engine.Call, h *memoryHandle) member.Reply {
	id := c.Text(1)
	return func() []any {
		for _, item := range h.live() {
			if item.readID == id && item.hiddenUntil > c.World.Now() {
				h.remove(item.key)
			}
		}
		return nil
	}
}
