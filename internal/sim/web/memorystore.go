package web

import (
	"errors"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineMemoryStores(c *engine.Catalog) {
	c.Define("MemoryStoreService", engine.Model{Members: engine.Members{
		"GetHashMap":   member.Query(func(c engine.Call) any { return openMemory(c, "MemoryStoreHashMap") }),
		"GetSortedMap": member.Query(func(c engine.Call) any { return openMemory(c, "MemoryStoreSortedMap") }),
		"GetQueue": member.Query(func(c engine.Call) any {
			queue := openMemory(c, "MemoryStoreQueue")
			engine.StateOf[memoryHandle](queue).invisibility = engine.TicksOf(c.OptNumber(2, defaultInvisibility))
			return queue
		}),
	}})
}

const (
	maxMemoryKey        = 128
	maxMemoryValue      = 32 << 10
	maxExpiration       = 3_888_000 // seconds
	maxMemoryRange      = 200
	defaultInvisibility = 30 // seconds
)

var (
	memoryRequestUnits = rate{1000, 120}
	memoryQuota        = rate{64 << 10, 1229} // bytes
)

// memoryStores is every map and queue of the experience.
type memoryStores struct {
	structures map[memoryName]*memoryStructure
	units      meter
	bytes      int
	mostUsers  int // the quota does not fall when users leave
	serial     int
}

type memoryName struct{ class, name string }

// memoryStructure holds a map's items by key, or a queue's by serial number.
type memoryStructure struct{ items map[string]*memoryItem }

type memoryItem struct {
	stored
	key     string
	sortKey vm.Value
	expires engine.Ticks

	serial      int
	priority    float64
	readID      string
	hiddenUntil engine.Ticks
}

func (item *memoryItem) bytes() int {
	if item == nil {
		return 0
	}
	return len(item.key) + item.size
}

func (memory *memoryStores) trace(m *vm.Marker) {
	for _, structure := range memory.structures {
		for _, item := range structure.items {
			m.Mark(item.value)
		}
	}
}

// memoryHandle is the state of the instance for a map or a queue.
type memoryHandle struct {
	*memoryStructure
	cloud        *Cloud
	invisibility engine.Ticks
}

func openMemory(c engine.Call, class string) *engine.Instance {
	member.OnlyOnServer(c, "InvalidClientAccess: MemoryStoreService must be called from server.")
	cloud, name := CloudOf(c.World), c.Text(1)
	if name == "" {
		c.World.Fail("InvalidRequest: The name can't be empty.")
	}
	handle := c.Self.Side().New(class)
	*engine.StateOf[memoryHandle](handle) = memoryHandle{memoryStructure: member.EntryOf(&cloud.memory.structures, memoryName{class, name}), cloud: cloud}
	return handle
}

// memoryMethod is a AsyncMethod that costs one request unit, and whatever more it spends.
func memoryMethod(read func(engine.Call, *memoryHandle) member.Reply) engine.Behaviour {
	return member.AsyncMethod(func(c engine.Call) member.Reply {
		h := engine.StateOf[memoryHandle](c.Self)
		answer := read(c, h)
		return func() []any {
			h.spend(1)
			return answer()
		}
	})
}

func (h *memoryHandle) spend(units int) {
	if w := h.cloud.world; units > 0 && !h.cloud.memory.units.admit(w.Now(), units, memoryRequestUnits.with(h.cloud.users())) {
		w.Fail("TotalRequestsOverLimit: Exceeds universe-level request unit limit.")
	}
}

// find returns an item that has not expired, or nil.
func (h *memoryHandle) find(key string) *memoryItem {
	if item := h.items[key]; item != nil && item.expires <= h.cloud.world.Now() {
		h.remove(key)
	}
	return h.items[key]
}

// live returns the items that have not expired, in no order.
func (h *memoryHandle) live() (items []*memoryItem) {
	for key := range h.items {
		if item := h.find(key); item != nil {
			items = append(items, item)
		}
	}
	return items
}

func (h *memoryHandle) remove(key string) {
	h.cloud.memory.bytes -= h.items[key].bytes()
	delete(h.items, key)
}

func (h *memoryHandle) put(item memoryItem, lifetime engine.Ticks) {
	memory := &h.cloud.memory
	memory.mostUsers = max(memory.mostUsers, h.cloud.users())
	growth := item.bytes() - h.find(item.key).bytes()
	fits := func() bool { return growth <= 0 || memory.bytes+growth <= memoryQuota.with(memory.mostUsers) }
	if !fits() {
		for _, structure := range memory.structures {
			(&memoryHandle{memoryStructure: structure, cloud: h.cloud}).live()
		}
	}
	if !fits() {
		h.cloud.world.Fail("TotalMemoryOverLimit: Exceeds universe-level memory quota.")
	}
	memory.bytes += growth
	item.expires = h.cloud.world.Now() + lifetime
	*member.EntryOf(&h.items, item.key) = item
}

func memoryValue(c engine.Call, v vm.Value) stored {
	w := c.World
	data, err := serialize(w, v, maxMemoryValue, notesAt(c))
	if errors.Is(err, errTooLarge) {
		w.Fail("ItemValueSizeTooLarge: Value size exceeds limit (32 KB).")
	} else if err != nil {
		w.Fail("InvalidRequest: Unable to convert value to json.")
	}
	return data
}

func expirationArg(c engine.Call, n int) engine.Ticks {
	seconds := c.OptNumber(n, maxExpiration)
	if !(seconds >= 0 && seconds <= maxExpiration) {
		c.World.Fail("InvalidExpirationTime: The field 'expiration' time must be between 0 and 3,888,000.")
	}
	return engine.TicksOf(seconds)
}

func countArg(c engine.Call, n, most int) int {
	count := member.IDArg(c, n)
	if count < 1 || count > int64(most) {
		c.World.Fail("InvalidRequest: The count must be between 1 and %d.", most)
	}
	return int(count)
}
