package vm

import (
	"strings"
	"unsafe"
)

// Go's collector is neither deterministic nor per VM, so it can serve neither
// weak tables nor the memory limit. The VM counts what it allocates, and when
// its budget is spent it marks from its own roots. It frees nothing, so a root
// that the host forgets costs an early weak entry, never memory safety.

// Tracer is implemented by whatever in the host holds Luau values: a root, a
// userdata's Data or a thread's Host.
type Tracer interface {
	// Trace passes every value that it holds to Marker.Mark.
	Trace(m *Marker)
}

// AddRoot makes what the tracer holds count as alive.
func (v *VM) AddRoot(root Tracer) { v.roots = append(v.roots, root) }

// Collect clears the weak entries that nothing else refers to, and measures the heap.
func (v *VM) Collect() { v.mark(true) }

// MayHaveWeakTables reports false while no table can be weak.
func (v *VM) MayHaveWeakTables() bool { return v.heap.modeNamed }

// noteKey is called with a key that is new to a table, or of a constant, which the
// interpreter may store without calling it. A string with the same hash does no harm.
func (v *VM) noteKey(key Value) {
	if key.bits == v.eventNames[eventMode].bits {
		v.heap.modeNamed = true
	}
}

func (v *VM) collectWithinLimit() bool {
	v.Collect()
	return v.heap.live <= v.heap.limit
}

func (v *VM) mark(clearWeak bool) {
	if v.Profiler != nil {
		v.Profiler.Enter(nil)
		defer v.Profiler.Leave()
	}
	v.heap.epoch++
	if v.heap.epoch == 0 {
		v.heap.epoch++ // 0 is the mark of a new object
	}
	m := &Marker{vm: v, epoch: v.heap.epoch, clearing: clearWeak, longStrings: map[unsafe.Pointer]int{}}
	for thread := v.running; thread != nil; thread = thread.resumer {
		m.Mark(thread.Value())
	}
	for _, meta := range v.kindMetatables {
		m.MarkTable(meta)
	}
	for _, root := range v.roots {
		root.Trace(m)
	}
	for len(m.pending) > 0 {
		last := len(m.pending) - 1
		next := m.pending[last]
		m.pending = m.pending[:last]
		m.visit(next)
	}
	if clearWeak {
		for _, table := range m.toSweep {
			m.sweep(table)
		}
	}
	v.heap.noteLive(m.live)
}

// Marker finds what is alive.
type Marker struct {
	vm          *VM
	epoch       uint16
	clearing    bool // of weak entries and dead registers
	live        int
	pending     []Value
	toSweep     []*Table // weak, or with keys whose entries were removed
	longStrings map[unsafe.Pointer]int
}

// Count adds the host's own bytes to the size of the heap.
func (m *Marker) Count(bytes int) { m.live += bytes }

// Mark notes that a value is alive.
func (m *Marker) Mark(value Value) {
	switch {
	case value.isObject():
		if object := value.object(); object.mark != m.epoch {
			object.mark = m.epoch
			m.pending = append(m.pending, value)
		}
	case value.isShortString():
		m.live += value.textLength() // once for each reference: cheaper than finding out, and near enough
	case value.isString():
		if more := value.textLength() - m.longStrings[value.ptr]; more > 0 {
			m.longStrings[value.ptr] += more
			m.live += more
		}
	case value.bits == tagVector:
		m.live += valueSize
	}
}

// MarkAll is Mark for each value.
func (m *Marker) MarkAll(values []Value) {
	for _, value := range values {
		m.Mark(value)
	}
}

// MarkEach is Mark for the value of each of the host's objects.
func MarkEach[T interface{ Value() Value }](m *Marker, objects []T) {
	for _, object := range objects {
		m.Mark(object.Value())
	}
}

// MarkTable is Mark for a table that may be nil.
func (m *Marker) MarkTable(table *Table) {
	if table != nil {
		m.Mark(table.Value())
	}
}

// markSlot also drops the pointer that a number may have inherited with its
// slot, which would keep memory alive that nothing counts.
func (m *Marker) markSlot(slot *Value, weak bool) {
	switch {
	case slot.isNumber() || slot.bits <= tagTrue:
		if slot.ptr != nil {
			slot.ptr = nil
		}
	case !weak || !slot.isObject():
		m.Mark(*slot)
	}
}

func (m *Marker) markSlots(slots []Value, weak bool) {
	m.live += len(slots) * valueSize
	for i := range slots {
		m.markSlot(&slots[i], weak)
	}
}

func (m *Marker) markHost(host any) {
	if tracer, ok := host.(Tracer); ok {
		tracer.Trace(m)
	}
}

func (m *Marker) visit(value Value) {
	switch value.bits {
	case tagTable:
		m.visitTable(value.table())
	case tagClosure:
		closure := value.AsClosure()
		m.live += closureSize
		m.MarkTable(closure.env)
		m.markSlots(closure.upvalues(), false)
		m.visitFunction(closure.function)
	case tagNative:
		m.live += int(unsafe.Sizeof(native{}))
		m.markSlots((*native)(value.ptr).holds, false)
	case tagUserdata:
		m.live += userdataSize
		m.MarkTable(value.AsUserdata().Type.Metatable)
		m.markHost(value.AsUserdata().Data)
	case tagThread:
		m.visitThread(value.AsThread())
	case tagBuffer:
		m.live += int(unsafe.Sizeof(Buffer{})) + len(value.AsBuffer().Bytes)
	case tagBox:
		m.live += int(unsafe.Sizeof(box{}))
		m.markSlot(&(*box)(value.ptr).value, false)
	}
}

func (m *Marker) visitTable(table *Table) {
	var mode string
	if table.meta != nil {
		m.MarkTable(table.meta)
		mode, _ = table.meta.event(eventMode).AsString()
	}
	weakKeys, weakValues := strings.Contains(mode, "k"), strings.Contains(mode, "v")
	needsSweep := weakKeys || weakValues
	nodes := table.nodeList()
	m.live += tableSize + len(nodes)*nodeSize
	m.markSlots(table.Array(), weakValues)
	for i := range nodes {
		n := &nodes[i]
		removed := n.value.IsNil()
		needsSweep = needsSweep || removed && n.key.isObject()
		m.markSlot(&n.key, weakKeys || removed)
		m.markSlot(&n.value, weakValues)
	}
	if needsSweep {
		m.toSweep = append(m.toSweep, table)
	}
}

func (m *Marker) visitFunction(fn *function) {
	if fn == nil || fn.mark == m.epoch {
		return
	}
	fn.mark = m.epoch
	m.live += codeSize(fn.source)
	for _, constant := range fn.source.Constants {
		m.live += len(constant.String)
	}
	if fn.shared != nil {
		m.Mark(fn.shared.Value())
	}
	for _, child := range fn.children {
		m.visitFunction(child)
	}
}

func (m *Marker) visitThread(t *Thread) {
	used := t.freeSlot()
	m.live += int(unsafe.Sizeof(*t)) + len(t.frames)*frameSize + (len(t.stack)-used)*valueSize
	m.markSlots(t.stack[:used], false)
	if t.status == Suspended && t.depth > 0 {
		used += t.yielded // the resumer may not have read them yet
	}
	if m.clearing {
		clear(t.stack[used:])
	}
	m.MarkTable(t.Globals)
	m.markHost(t.Host)
	if t.failure != nil {
		m.Mark(t.failure.Value)
	}
}

func (m *Marker) isDead(value Value) bool { return value.isObject() && value.object().mark != m.epoch }

func (m *Marker) sweep(table *Table) {
	items, nodes := table.Array(), table.nodeList()
	for i := range items {
		if m.isDead(items[i]) {
			items[i] = Value{}
		}
	}
	for i := range nodes {
		n := &nodes[i]
		if m.isDead(n.key) {
			n.key = Value{bits: tagDeadKey}
			n.value = Value{}
		} else if m.isDead(n.value) {
			n.value = Value{}
		}
	}
}
