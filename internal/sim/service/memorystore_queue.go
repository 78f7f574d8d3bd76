package service

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

func init() { register(defineMemoryQueue) }

func defineMemoryQueue(c *catalog) {
	c.Define("MemoryStoreQueue", model{Members: members{
		"AddAsync":    memoryMethod(addToQueue),
		"ReadAsync":   method(readQueue),
		"RemoveAsync": memoryMethod(removeFromQueue),
		"GetSizeAsync": memoryMethod(func(c call, h *memoryHandle) reply {
			items := map[bool]func() []*memoryItem{true: h.visible, false: h.live}[c.Arg(1).Truthy()]
			return func() []any { return results(len(items())) }
		}),
	}})
}

const maxQueueRead = 100

var queueReadPoll = engine.TicksOf(2)

func (memory *memoryStores) nextSerial() int {
	memory.serial++
	return memory.serial
}

func addToQueue(c call, h *memoryHandle) reply {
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

func readQueue(c call) vm.Result {
	w, h := c.World, engine.StateOf[memoryHandle](c.Self)
	count, needed, timeout := countArg(c, 1, maxQueueRead), 1, c.OptNumber(3, -1)
	if c.Arg(2).Truthy() {
		needed = count
	}
	deadline := w.Now() + engine.TicksOf(timeout)
	r, result := newRequest(c)
	var poll func()
	poll = func() {
		items := h.visible()
		switch {
		case !w.Awaits(r.waiter):
		case len(items) >= needed:
			r.finish(func() []any { return h.take(items[:min(count, len(items))]) })
		case timeout < 0:
			r.after(queueReadPoll, poll)
		case w.Now() < deadline:
			r.after(min(queueReadPoll, deadline-w.Now()), poll)
		default:
			r.finish(func() []any { return results(nil, nil) })
		}
	}
	r.after(0, poll)
	return result
}

func (h *memoryHandle) take(items []*memoryItem) []any {
	h.spend(len(items))
	w, id := h.cloud.world, "read-"+strconv.Itoa(h.cloud.memory.nextSerial())
	return results(arrayOf(w, items, func(item *memoryItem) any {
		item.readID, item.hiddenUntil = id, w.Now()+h.invisibility
		return item.copy(w)
	}), id)
}

func removeFromQueue(c call, h *memoryHandle) reply {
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
