package vm

import (
	"math"
	"unsafe"
)

// Table is a Luau table. Its methods are raw: they run no metamethod, and
// leave it to the caller to respect Frozen.
//
// It has an array part and a scatter table whose collision chains run through
// its own nodes. Real code depends by accident on the order of iteration and
// on the length of a table with holes, so every choice of size and of slot
// here comes out as the reference VM's does.
type Table struct {
	object
	array *Value
	nodes *node // never nil: see noNodes
	meta  *Table
	vm    *VM

	arraySize uint32
	arrayRoom uint32 // allocated, so that a small array grows in place
	nodeMask  uint32
	// cursor, when positive, counts the nodes not yet searched for a free one.
	// Otherwise it is the negated length that Len last found, or 0.
	cursor int32
}

type node struct {
	key, value Value
	next       int // distance in bytes to the next node of the chain; 0 at its end
}

// noNodes is the hash part of every table that has none. It is never written.
var noNodes node

const (
	valueSize = int(unsafe.Sizeof(Value{}))
	nodeSize  = int(unsafe.Sizeof(node{}))
	tableSize = int(unsafe.Sizeof(Table{}))
)

// Flags of an object.
const (
	frozenFlag  = 1 << iota
	safeEnvFlag // an environment through which builtins still resolve as they first did
	watchedFlag // see VM.Watch
)

// Value returns the table as a value.
func (t *Table) Value() Value { return Value{bits: tagTable, ptr: unsafe.Pointer(t)} }

// Metatable returns the table's metatable, or nil.
func (t *Table) Metatable() *Table { return t.meta }

// SetMetatable sets the metatable, or with nil removes it.
func (t *Table) SetMetatable(meta *Table) { t.meta = meta }

// Frozen reports whether scripts are kept from writing to the table.
func (t *Table) Frozen() bool { return t.flags&frozenFlag != 0 }

// Freeze keeps scripts from writing to the table. Compiled code caches what it
// finds in frozen globals and libraries, so a host may still add keys to one,
// but not change them.
func (t *Table) Freeze() {
	t.vm.noteWrite(&t.object)
	t.flags |= frozenFlag
}

// isPlain reports whether a write needs no check.
func (t *Table) isPlain() bool { return t.flags&(frozenFlag|watchedFlag) == 0 }

// Array returns the array part: item i+1 is at index i, and holes are nil.
// It may be written, and is valid until a key is added to the table.
func (t *Table) Array() []Value { return unsafe.Slice(t.array, t.arraySize) }

// Room returns how many entries the table can hold before it grows.
func (t *Table) Room() int { return int(t.arraySize) + len(t.nodeList()) }

func (t *Table) item(index uint32) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(t.array), int(index)*valueSize))
}

func (t *Table) hasNodes() bool { return t.nodes != &noNodes }

func (t *Table) nodeList() []node {
	if !t.hasNodes() {
		return nil
	}
	return unsafe.Slice(t.nodes, t.nodeMask+1)
}

// nodeAt returns the node in which a key with this hash belongs.
func (t *Table) nodeAt(hash uint32) *node { return t.nodes.plus(int(hash&t.nodeMask) * nodeSize) }

func (n *node) plus(bytes int) *node { return (*node)(unsafe.Add(unsafe.Pointer(n), bytes)) }

func (n *node) bytesTo(other *node) int {
	return int(uintptr(unsafe.Pointer(other)) - uintptr(unsafe.Pointer(n)))
}

// candidate returns the first node whose key has the length and hash of this
// short string, or nil, in which case the key is certainly absent.
func (t *Table) candidate(keyBits uint64) *node {
	n := t.nodeAt(uint32(keyBits))
	for n.key.bits != keyBits {
		if n.next == 0 {
			return nil
		}
		n = n.plus(n.next)
	}
	return n
}

// find returns the node with this key, whose value may be nil, or nil.
func (t *Table) find(key Value) *node {
	if key.isShortString() {
		n := t.candidate(key.bits)
		if n == nil || n.key.ptr == key.ptr || n.key.text() == key.text() {
			return n
		}
	} else if !t.hasNodes() || key.IsNil() {
		return nil
	}
	for n := t.nodeAt(hashValue(key)); ; n = n.plus(n.next) {
		if RawEqual(n.key, key) {
			return n
		}
		if n.next == 0 {
			return nil
		}
	}
}

// arrayIndex returns key-1 if key is a whole number from 1 up, and otherwise
// something too large for any array.
func arrayIndex(key Value) uint64 {
	n := key.float()
	if whole := int64(n); float64(whole) == n {
		return uint64(whole - 1)
	}
	return math.MaxUint64
}

// slot returns where the key's value is stored, or nil.
func (t *Table) slot(key Value) *Value {
	if key.isNumber() {
		if index := arrayIndex(key); index < uint64(t.arraySize) {
			return t.item(uint32(index))
		}
	}
	if n := t.find(key); n != nil {
		return &n.value
	}
	return nil
}

// Get returns t[key].
func (t *Table) Get(key Value) Value {
	if slot := t.slot(key); slot != nil {
		return *slot
	}
	return Value{}
}

// GetField returns t[name].
func (t *Table) GetField(name string) Value { return t.Get(String(name)) }

// GetInt returns t[i].
func (t *Table) GetInt(i int) Value {
	if uint(i-1) < uint(t.arraySize) {
		return *t.item(uint32(i - 1))
	}
	return t.Get(Int(i))
}

// Set does t[key] = value. It raises when the key is nil or NaN.
func (t *Table) Set(key, value Value) { t.store(t.slot(key), key, value) }

// store is Set for a caller that has looked for the slot already.
func (t *Table) store(slot *Value, key, value Value) {
	if slot == nil {
		t.checkKey(key)
		t.vm.noteKey(key)
		slot = t.insert(key)
	}
	t.absent = 0
	*slot = value
}

func (t *Table) checkKey(key Value) {
	switch {
	case key.IsNil():
		t.vm.running.RaiseRuntimef("table index is nil")
	case key.isNumber() && math.IsNaN(key.float()):
		t.vm.running.RaiseRuntimef("table index is NaN")
	case key.bits == tagVector && !RawEqual(key, key):
		t.vm.running.RaiseRuntimef("table index contains NaN")
	}
}

// SetField does t[name] = value. The name is interned, so it should come from
// the host's own fixed set; for a script's data, use Set.
func (t *Table) SetField(name string, value Value) { t.Set(t.vm.Intern(name), value) }

// SetInt does t[i] = value.
func (t *Table) SetInt(i int, value Value) {
	if uint(i-1) < uint(t.arraySize) {
		*t.item(uint32(i - 1)) = value
		return
	}
	t.Set(Int(i), value)
}

// Append does t[#t+1] = value.
func (t *Table) Append(value Value) { t.SetInt(t.Len()+1, value) }

// Clear removes every entry and keeps the room that they took.
func (t *Table) Clear() {
	clear(t.Array())
	clear(t.nodeList())
	t.cursor = int32(len(t.nodeList()))
}

// Len returns #t: an index whose value is not nil while the next one's is, or 0.
// Growth keeps one such border within the array part.
func (t *Table) Len() int {
	if length := t.plainLength(); length >= 0 {
		return length
	}
	items := t.Array()
	size := len(items)
	if length, ok := borderNear(items, t.lengthHint()); ok {
		t.rememberLength(length)
		return length
	}
	if !items[size-1].IsNil() {
		return size
	}
	low := 0
	for span := size; span > 1; span -= span / 2 {
		if middle := low + span/2; !items[middle].IsNil() {
			low = middle
		}
	}
	if !items[low].IsNil() {
		low++
	}
	t.rememberLength(low)
	return low
}

// plainLength is Len for a table that is all list, and otherwise -1.
func (t *Table) plainLength() int {
	if size := t.arraySize; size == 0 || t.nodes == &noNodes && t.item(size-1).bits != tagNil {
		return int(size)
	}
	return -1
}

// borderNear finds the length again after at most one push or pop.
func borderNear(items []Value, last int) (int, bool) {
	switch {
	case last >= len(items):
		return 0, false
	case items[last-1].IsNil():
		return last - 1, last >= 2 && !items[last-2].IsNil()
	case items[last].IsNil():
		return last, true
	}
	return last + 1, last+1 < len(items) && items[last+1].IsNil()
}

func (t *Table) lengthHint() int {
	if t.cursor < 0 {
		return int(-t.cursor)
	}
	return int(t.arraySize)
}

func (t *Table) rememberLength(length int) {
	if t.cursor <= 0 {
		t.cursor = int32(-length)
	}
}

// All iterates over the entries in the order of pairs. As there, the loop may
// change or remove entries, but not add any.
func (t *Table) All(yield func(key, value Value) bool) {
	for position := 0; ; {
		var key, value Value
		key, value, position = t.entryFrom(position)
		if key.IsNil() || !yield(key, value) {
			return
		}
	}
}

// entryFrom returns the first entry at or after a position, which counts the
// array part and then the nodes, and the position after it. At the end the key is nil.
func (t *Table) entryFrom(position int) (key, value Value, next int) {
	items, nodes := t.Array(), t.nodeList()
	for ; position < len(items); position++ {
		if !items[position].IsNil() {
			return Int(position + 1), items[position], position + 1
		}
	}
	for ; position-len(items) < len(nodes); position++ {
		if n := &nodes[position-len(items)]; !n.value.IsNil() {
			return n.key, n.value, position + 1
		}
	}
	return Value{}, Value{}, position
}

// positionAfter returns where iteration goes on from after this key.
func (t *Table) positionAfter(key Value) (int, bool) {
	if key.IsNil() {
		return 0, true
	}
	if index := arrayIndex(key); index < uint64(t.arraySize) {
		return int(index) + 1, true
	}
	n := t.find(key)
	if n == nil {
		return 0, false
	}
	return int(t.arraySize) + t.nodes.bytesTo(n)/nodeSize + 1, true
}
