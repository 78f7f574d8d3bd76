package vm

import (
	"math/bits"
	"unsafe"
)

// minArrayRoom spares a list that is built item by item its first two moves.
const minArrayRoom = 4

// insert makes a slot for a key that the table lacks.
func (t *Table) insert(key Value) *Value {
	if arrayIndex(key) != uint64(t.arraySize) && t.hasNodes() {
		if n := t.claimNode(key); n != nil {
			return &n.value
		}
	}
	items, fields := t.sizesWith(key)
	t.resize(items, fields)
	return t.place(key)
}

// place is insert for a table that was just sized to hold the key.
func (t *Table) place(key Value) *Value {
	if index := arrayIndex(key); index < uint64(t.arraySize) {
		return t.item(uint32(index))
	}
	return &t.claimNode(key).value
}

// claimNode gives the key a node, or returns nil when none is free. A chain
// always starts in its keys' home node: a key of another chain found there moves out.
func (t *Table) claimNode(key Value) *node {
	home := t.nodeAt(hashValue(key))
	if !home.value.IsNil() {
		spare := t.spareNode()
		if spare == nil {
			return nil
		}
		if home.next != 0 {
			spare.next = spare.bytesTo(home.plus(home.next))
		}
		before := t.nodeAt(hashValue(home.key))
		if before == home {
			home.next = home.bytesTo(spare)
			spare.key = key
			return spare
		}
		for before.plus(before.next) != home {
			before = before.plus(before.next)
		}
		before.next = before.bytesTo(spare)
		spare.key, spare.value = home.key, home.value
		home.value = Value{}
		home.next = 0
	}
	home.key = key
	return home
}

func (t *Table) spareNode() *node {
	for t.cursor > 0 {
		t.cursor--
		if n := t.nodeAt(uint32(t.cursor)); n.key.IsNil() {
			return n
		}
	}
	return nil
}

// keyCounts counts a table's keys, and the array indices among them by bit length.
type keyCounts struct {
	keys, indices int
	byLength      [27]int32
}

func (c *keyCounts) add(key Value) {
	c.keys++
	if index := arrayIndex(key); index < maxPartSize {
		c.addIndex(int(index))
	}
}

func (c *keyCounts) addIndex(index int) {
	c.indices++
	c.byLength[bits.Len(uint(index))]++
}

// densePrefix returns the largest power of two that, as the size of the array
// part, would be more than half full, and how many keys it would hold.
func (c *keyCounts) densePrefix() (size, held int) {
	below := 0
	for length := 0; (1<<length)/2 < c.indices; length++ {
		below += int(c.byLength[length])
		if c.byLength[length] > 0 && below > (1<<length)/2 {
			size = 1 << length
			held = below
		}
	}
	return size, held
}

// sizesWith chooses how many items and other keys the table has room for once it holds one more key.
func (t *Table) sizesWith(key Value) (items, fields int) {
	var count keyCounts
	for index, item := range t.Array() {
		if !item.IsNil() {
			count.keys++
			count.addIndex(index)
		}
	}
	nodes := t.nodeList()
	for i := range nodes {
		if !nodes[i].value.IsNil() {
			count.add(nodes[i].key)
		}
	}
	count.add(key)
	if count.indices == 0 {
		return 0, count.keys
	}
	dense, held := count.densePrefix()
	items = t.borderFrom(dense, key)
	moved := items - dense
	if moved > 0 {
		// What those keys would have taken as nodes buys as many items again.
		items = t.borderFrom(items+moved, key)
	}
	return items, count.keys - held - moved
}

// borderFrom extends a size for the array part until the index after it is
// neither in the table nor the key about to be added.
func (t *Table) borderFrom(size int, adding Value) int {
	for arrayIndex(adding) == uint64(size) || !t.GetInt(size+1).IsNil() {
		size++
	}
	return size
}

// GrowArray makes the array part hold at least this many items.
func (t *Table) GrowArray(items int) {
	if items > int(t.arraySize) {
		t.resize(t.borderFrom(items, Value{}), len(t.nodeList()))
	}
}

func (t *Table) resize(items, fields int) {
	oldItems, oldNodes := t.Array(), t.nodeList()
	nodes := nodeCountFor(fields)
	room := 0
	if items > int(t.arrayRoom) || items < len(oldItems) {
		room = max(items, minArrayRoom)
	}
	t.vm.Charge(t.vm.reserveParts(room, nodes))

	if room > 0 {
		array := make([]Value, room)
		copy(array[:items], oldItems)
		t.array, t.arrayRoom = unsafe.SliceData(array), uint32(room)
	}
	t.arraySize = uint32(items)
	t.nodes = &noNodes
	t.nodeMask = 0
	t.cursor = 0
	if nodes > 0 {
		t.nodes = &make([]node, nodes)[0]
		t.nodeMask = uint32(nodes - 1)
		t.cursor = int32(nodes)
	}

	for index := items; index < len(oldItems); index++ {
		if !oldItems[index].IsNil() {
			t.claimNode(Int(index + 1)).value = oldItems[index]
		}
	}
	for i := len(oldNodes) - 1; i >= 0; i-- {
		if old := &oldNodes[i]; !old.value.IsNil() {
			*t.place(old.key) = old.value
		}
	}
	// A part that was allocated with the table lives as long as the table does.
	if len(oldNodes) <= maxInlinePart {
		clear(oldNodes)
	}
	if room > 0 && len(oldItems) <= maxInlinePart {
		clear(oldItems)
	}
}
