package vm

import (
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/number"
)

// This file is the interpreter's inner loop, and is shaped for Go's register
// allocator. No variable of the loop lives across a call, so its four variables
// stay in machine registers. Each case either does the common form of its
// instruction and continues, or leaves the switch for general, which does every
// form. A case may leave the switch for any reason, but must not have changed anything.
//
// Go stops inlining into a function of over 5,000 nodes, and execute is near that. A test watches for it.

func register(base unsafe.Pointer, offset uint16) *Value { return (*Value)(unsafe.Add(base, offset)) }

// plus returns the register that lies count above this one.
func (v *Value) plus(count int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(v), count*valueSize))
}

func (f *frame) plus(count int) *frame {
	return (*frame)(unsafe.Add(unsafe.Pointer(f), count*frameSize))
}

func (t *Thread) slotAddress(slot int32) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.stack)), int(slot)*valueSize)
}

func runningClosure(base unsafe.Pointer) *Closure { return (*Closure)((*Value)(base).plus(-1).ptr) }

func (v *Value) boxed() *Value { return &(*box)(v.ptr).value }

// is reports whether a node's key is this very copy of a string.
func (n *node) is(key *Value) bool { return n.key.ptr == key.ptr && n.key.bits == key.bits }

// setNumber stores a result unless it is NaN, which may mean that an operand was no number.
func (v *Value) setNumber(n float64) bool {
	if n != n { //nolint:gocritic,staticcheck // the test for NaN, written out to stay within the inlining budget
		return false
	}
	v.bits = numberBits(n)
	return true
}

// floor is math.Floor without the call that it makes on older processors. It
// gives NaN for what it cannot do.
func floor(n float64) float64 {
	whole := float64(int64(n))
	switch {
	case whole == n:
		return n
	case !(n > -1<<53 && n < 1<<53):
		return Value{}.float()
	case whole > n:
		return whole - 1
	}
	return whole
}

// execute runs Luau frames until the thread yields or fails, or a frame returns to the host.
//
//nolint:gocyclo,maintidx // one switch, on purpose
func (t *Thread) execute() step {
	var isDone bool
reload:
	f := t.frame()
	pc, base := f.pc, t.slotAddress(f.base)
	for {
		pc = pc.plus(int32(instructionSize))
		a := register(base, pc.a)
		switch pc.op {
		case bytecode.Move:
			*a = *register(base, pc.b)
			continue
		case bytecode.Load:
			*a = pc.k
			continue
		case bytecode.GetBox:
			*a = *register(base, pc.b).boxed()
			continue
		case bytecode.SetBox:
			*register(base, pc.b).boxed() = *a
			continue
		case bytecode.GetUpvalue:
			*a = *runningClosure(base).upvalue(pc.d)
			continue
		case bytecode.GetUpvalueBox:
			*a = *runningClosure(base).upvalue(pc.d).boxed()
			continue
		case bytecode.SetUpvalueBox:
			if boxed := (*box)(runningClosure(base).upvalue(pc.d).ptr); boxed.flags == 0 {
				boxed.value = *a
				continue
			}

		case bytecode.Imported:
			if runningClosure(base).env.flags&safeEnvFlag != 0 {
				*a = pc.k
				pc = pc.plus(pc.d)
				continue
			}
		case bytecode.GetGlobal:
			if n := runningClosure(base).env.nodeAt(uint32(pc.e)); n.is(&pc.k) && !n.value.IsNil() {
				*a = n.value
				continue
			}
		case bytecode.SetGlobal:
			env := runningClosure(base).env
			if n := env.nodeAt(uint32(pc.e)); n.is(&pc.k) && !n.value.IsNil() && env.isPlain() {
				n.value = *a
				continue
			}

		case bytecode.GetField, bytecode.GetMethod:
			object := register(base, pc.b)
			var table *Table
			if object.bits == tagTable {
				table = object.table()
			} else if object.bits == tagVector && pc.op == bytecode.GetField && pc.d >= 0 {
				if a.setNumber(float64(*(*float32)(unsafe.Add(object.ptr, pc.d)))) {
					continue
				}
				break
			} else {
				table = t.vm.stringMethods
				if !object.isString() || table == nil {
					break
				}
			}
			// The node where the key was last found, in this table or up to a few classes above it.
			n := table.nodeAt(uint32(pc.e))
			for hops := 0; !n.is(&pc.k); hops++ {
				if !pc.k.isShortString() || hops == 4 {
					goto slowPath
				}
				n = table.candidate(pc.k.bits)
				if n != nil {
					if n.key.ptr != pc.k.ptr {
						goto slowPath
					}
					pc.e = int32(uint(table.nodes.bytesTo(n)) / uint(nodeSize))
					break
				}
				if table.meta.lacks(eventIndex) {
					n = &noNodes
					break
				}
				name := &t.vm.eventNames[eventIndex]
				n = table.meta.candidate(name.bits)
				if n == nil || n.key.ptr != name.ptr || n.value.bits != tagTable {
					goto slowPath
				}
				table = n.value.table()
				n = table.nodeAt(uint32(pc.e))
			}
			if pc.op == bytecode.GetMethod {
				if n.value.IsNil() {
					break
				}
				*a.plus(1) = *object
			} else if n.value.IsNil() && !table.meta.lacks(eventIndex) {
				break
			}
			*a = n.value
			continue
		case bytecode.SetField:
			if object := register(base, pc.b); object.bits == tagTable && object.table().isPlain() {
				table := object.table()
				n := table.nodeAt(uint32(pc.e))
				if !n.is(&pc.k) {
					// A new key whose home node was never used.
					n = table.nodeAt(uint32(pc.k.bits))
					if !n.key.IsNil() || n == &noNodes || !pc.k.isShortString() || !table.meta.lacks(eventNewIndex) {
						break
					}
					n.key = pc.k
				} else if n.value.IsNil() && !table.meta.lacks(eventNewIndex) {
					break
				}
				n.value, table.absent = *a, 0
				continue
			}
		case bytecode.GetIndex:
			if object, key := register(base, pc.b), register(base, pc.c); object.bits == tagTable {
				table, found := object.table(), &noNodes.value
				if key.isShortString() {
					if n := table.candidate(key.bits); n != nil {
						if n.key.ptr != key.ptr {
							break
						}
						found = &n.value
					}
				} else if index := arrayIndex(*key); index < uint64(table.arraySize) {
					found = table.item(uint32(index))
				} else {
					break
				}
				if !found.IsNil() || table.meta.lacks(eventIndex) {
					*a = *found
					continue
				}
			}
		case bytecode.SetIndex:
			if object, key := register(base, pc.b), register(base, pc.c); object.bits == tagTable && object.table().isPlain() {
				table := object.table()
				if key.isShortString() {
					if n := table.candidate(key.bits); n != nil && n.key.ptr == key.ptr && !n.value.IsNil() {
						n.value = *a
						continue
					}
				} else if index := arrayIndex(*key); index < uint64(table.arraySize) {
					if item := table.item(uint32(index)); !item.IsNil() || table.meta.lacks(eventNewIndex) {
						*item = *a
						continue
					}
				}
			}
		case bytecode.GetItem:
			if object := register(base, pc.b); object.bits == tagTable && uint32(pc.d) < object.table().arraySize {
				if item := object.table().item(uint32(pc.d)); !item.IsNil() {
					*a = *item
					continue
				}
			}
		case bytecode.SetItem:
			if object := register(base, pc.b); object.bits == tagTable && uint32(pc.d) < object.table().arraySize {
				if table := object.table(); table.isPlain() && table.meta.lacks(eventNewIndex) {
					*table.item(uint32(pc.d)) = *a
					continue
				}
			}

		case bytecode.Add:
			if a.setNumber(register(base, pc.b).float() + register(base, pc.c).float()) {
				continue
			}
			if x, y := register(base, pc.b), register(base, pc.c); x.bits == tagVector && y.bits == tagVector && t.vm.block.left > 0 {
				v, w := x.axes(), y.axes()
				*a = t.vm.block.take(number.Vector{X: v.X + w.X, Y: v.Y + w.Y, Z: v.Z + w.Z})
				continue
			}
			goto vectorPath
		case bytecode.Subtract:
			if a.setNumber(register(base, pc.b).float() - register(base, pc.c).float()) {
				continue
			}
			if x, y := register(base, pc.b), register(base, pc.c); x.bits == tagVector && y.bits == tagVector && t.vm.block.left > 0 {
				v, w := x.axes(), y.axes()
				*a = t.vm.block.take(number.Vector{X: v.X - w.X, Y: v.Y - w.Y, Z: v.Z - w.Z})
				continue
			}
			goto vectorPath
		case bytecode.Multiply:
			if a.setNumber(register(base, pc.b).float() * register(base, pc.c).float()) {
				continue
			}
			if x, y := register(base, pc.b), register(base, pc.c); x.bits == tagVector && y.bits == tagVector && t.vm.block.left > 0 {
				v, w := x.axes(), y.axes()
				*a = t.vm.block.take(number.Vector{X: v.X * w.X, Y: v.Y * w.Y, Z: v.Z * w.Z})
				continue
			}
			goto vectorPath
		case bytecode.Divide:
			if a.setNumber(register(base, pc.b).float() / register(base, pc.c).float()) {
				continue
			}
			goto vectorPath
		case bytecode.FloorDivide:
			if a.setNumber(floor(register(base, pc.b).float() / register(base, pc.c).float())) {
				continue
			}
		case bytecode.Modulo:
			if x, y := register(base, pc.b).float(), register(base, pc.c).float(); a.setNumber(x - float64(floor(x/y)*y)) {
				continue
			}
		case bytecode.AddK:
			if a.setNumber(register(base, pc.b).float() + pc.k.float()) {
				continue
			}
		case bytecode.SubtractK:
			if a.setNumber(register(base, pc.b).float() - pc.k.float()) {
				continue
			}
		case bytecode.MultiplyK:
			if a.setNumber(register(base, pc.b).float() * pc.k.float()) {
				continue
			}
			if x := register(base, pc.b); x.bits == tagVector && t.vm.block.left > 0 {
				v, n := x.axes(), float32(pc.k.float())
				*a = t.vm.block.take(number.Vector{X: v.X * n, Y: v.Y * n, Z: v.Z * n})
				continue
			}
			goto vectorPath
		case bytecode.DivideK:
			if a.setNumber(register(base, pc.b).float() / pc.k.float()) {
				continue
			}
			goto vectorPath
		case bytecode.FloorDivideK:
			if a.setNumber(floor(register(base, pc.b).float() / pc.k.float())) {
				continue
			}
		case bytecode.ModuloK:
			if x, y := register(base, pc.b).float(), pc.k.float(); a.setNumber(x - float64(floor(x/y)*y)) {
				continue
			}
		case bytecode.PowerK:
			if x := register(base, pc.b).float(); pc.k.float() == 2 && a.setNumber(x*x) {
				continue
			}
		case bytecode.KAdd:
			if a.setNumber(pc.k.float() + register(base, pc.b).float()) {
				continue
			}
		case bytecode.KSubtract:
			if a.setNumber(pc.k.float() - register(base, pc.b).float()) {
				continue
			}
		case bytecode.KMultiply:
			if a.setNumber(pc.k.float() * register(base, pc.b).float()) {
				continue
			}
		case bytecode.KDivide:
			if a.setNumber(pc.k.float() / register(base, pc.b).float()) {
				continue
			}
		case bytecode.Negate:
			if a.setNumber(-register(base, pc.b).float()) {
				continue
			}
			goto vectorPath
		case bytecode.Not:
			a.bits = Bool(!register(base, pc.b).Truthy()).bits
			continue
		case bytecode.Length:
			if operand := register(base, pc.b); operand.bits == tagTable {
				if table := operand.table(); table.meta.lacks(eventLength) {
					if length := table.plainLength(); length >= 0 {
						a.bits = numberBits(float64(length))
						continue
					}
				}
			} else if operand.isString() {
				a.bits = numberBits(float64(operand.textLength()))
				continue
			}

		case bytecode.Jump:
			pc = pc.plus(pc.d)
			continue
		case bytecode.Loop:
			if !t.vm.attention.Load() {
				pc = pc.plus(pc.d)
				continue
			}
		case bytecode.JumpTruthy:
			if a.Truthy() {
				goto holds
			}
			goto fails
		case bytecode.JumpEqual, bytecode.JumpEqualK:
			b := &pc.k
			if pc.op == bytecode.JumpEqual {
				b = register(base, pc.b)
			}
			switch {
			case a.isNumber():
				if a.float() == b.float() {
					goto holds
				}
				goto fails
			case a.bits != b.bits:
				goto fails
			case a.bits <= tagTrue:
				goto holds
			case a.bits == tagTable && a.table().meta.lacks(eventEqual), a.IsFunction():
				if a.ptr == b.ptr {
					goto holds
				}
				goto fails
			case a.isString() && a.ptr == b.ptr:
				goto holds
			}
		case bytecode.JumpLess:
			if x, y := a.float(), register(base, pc.b).float(); x < y {
				goto holds
			} else if x >= y {
				goto fails
			}
		case bytecode.JumpLessEqual:
			if x, y := a.float(), register(base, pc.b).float(); x <= y {
				goto holds
			} else if x > y {
				goto fails
			}
		case bytecode.JumpLessK:
			if x, y := a.float(), pc.k.float(); x < y {
				goto holds
			} else if x >= y {
				goto fails
			}
		case bytecode.JumpLessEqualK:
			if x, y := a.float(), pc.k.float(); x <= y {
				goto holds
			} else if x > y {
				goto fails
			}
		case bytecode.JumpGreaterK:
			if x, y := a.float(), pc.k.float(); x > y {
				goto holds
			} else if x <= y {
				goto fails
			}
		case bytecode.JumpGreaterEqualK:
			if x, y := a.float(), pc.k.float(); x >= y {
				goto holds
			} else if x < y {
				goto fails
			}

		case bytecode.ForStart:
			if step, index := a.plus(1), a.plus(2); a.isNumber() && step.isNumber() && index.isNumber() {
				if !inRange(index.float(), a.float(), step.float()) {
					pc = pc.plus(pc.d)
				}
				continue
			}
		case bytecode.ForNext:
			if !t.vm.attention.Load() {
				step := a.plus(1).float()
				if index := a.plus(2).float() + step; inRange(index, a.float(), step) {
					a.plus(2).bits = numberBits(index)
					pc = pc.plus(pc.d)
				}
				continue
			}
		case bytecode.IterateNext:
			if t.vm.attention.Load() {
				break
			}
			if a.bits != tagTableCursor && a.bits != tagArrayCursor {
				*a.plus(3) = *a
				*a.plus(4) = *a.plus(1)
				*a.plus(5) = *a.plus(2)
				continue
			}
			for extra := 2; extra < int(pc.c); extra++ {
				a.plus(3 + extra).bits = tagNil
			}
			table, position := a.plus(1).table(), cursorPosition(a.plus(2))
			for ; position < table.arraySize; position++ {
				if item := table.item(position); !item.IsNil() {
					setCursorPosition(a.plus(2), position+1)
					a.plus(3).bits = numberBits(float64(position + 1))
					*a.plus(4) = *item
					goto holds
				} else if a.bits == tagArrayCursor {
					goto fails
				}
			}
			for ; a.bits == tagTableCursor && position-table.arraySize <= table.nodeMask; position++ {
				if n := table.nodeAt(position - table.arraySize); !n.value.IsNil() {
					setCursorPosition(a.plus(2), position+1)
					*a.plus(3) = n.key
					*a.plus(4) = n.value
					goto holds
				}
			}
			goto fails
		case bytecode.IterateTest:
			if first := a.plus(3); !first.IsNil() {
				*a.plus(2) = *first
				pc = pc.plus(pc.d)
			}
			continue

		case bytecode.CallBuiltin:
			if runningClosure(base).env.flags&safeEnvFlag != 0 {
				f, pc, base = t.builtinStep(f, pc, base)
			}
			continue
		case bytecode.Call:
			f.pc = pc
			if a.bits == tagClosure {
				fn := (*Closure)(a.ptr).function
				slot := f.base + int32(pc.a/uint16(valueSize))
				if !fn.vararg && int(slot)+1+fn.registers < len(t.stack) && t.depth+1 < len(t.frames) && !t.vm.attention.Load() {
					missing := int(pc.b)
					if missing == bytecode.Many {
						missing = t.top - int(slot) - 1
					}
					for ; missing < fn.params; missing++ {
						a.plus(1 + missing).bits = tagNil
					}
					t.depth++
					f = f.plus(1)
					f.base, f.results, f.want, f.link, f.catchMode = slot+1, slot, uint8(pc.c), toLuau, catchNothing
					pc, base = fn.entry, unsafe.Pointer(a.plus(1))
					continue
				}
			}
			if next := t.callFrom(f, pc, a); next != stepRun {
				return next
			}
			goto reload
		case bytecode.Return:
			if f.link == toProtected {
				break
			}
			result, count := (*Value)(t.slotAddress(f.results)), int(pc.b)
			if count == 1 && (f.want <= 1 || f.want == bytecode.Many) {
				*result = *a
			} else {
				if count == bytecode.Many {
					count = t.top - int(f.base) - int(pc.a)/valueSize
				}
				for i := range count {
					*result.plus(i) = *a.plus(i)
				}
				for ; count < int(f.want) && f.want != bytecode.Many; count++ {
					result.plus(count).bits = tagNil
				}
			}
			t.depth--
			t.top = int(f.results) + count
			if f.want != bytecode.Many {
				t.top = int(f.results) + int(f.want)
			}
			if f.link == toHost {
				return stepExit
			}
			f = f.plus(-1)
			pc, base = f.pc, t.slotAddress(f.base)
			continue
		}

	slowPath:
		f.pc = pc
		if next := t.general(pc, base); next != stepRun {
			return next
		}
		goto reload
	vectorPath:
		f, pc, base, isDone = t.vectorStep(f, pc, base)
		if isDone {
			continue
		}
		goto slowPath
	holds:
		pc = pc.plus(pc.d)
		continue
	fails:
		pc = pc.plus(pc.e)
	}
}
