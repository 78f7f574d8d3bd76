package vm

import (
	"math"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// general runs one instruction in full: with metamethods, allocation and
// errors. The interpreter comes here for whatever its own fast paths do not handle.
// The running frame's pc is at the instruction. Anything that calls may move
// the stack, so results are stored through set, not through base.
func (t *Thread) general(pc *instruction, base unsafe.Pointer) step {
	v := t.vm
	a := register(base, pc.a)
	switch op := pc.op; op {
	case bytecode.NewBox:
		boxed := &box{object: v.newObject(int(unsafe.Sizeof(box{}))), value: *register(base, pc.b)}
		*a = Value{bits: tagBox, ptr: unsafe.Pointer(boxed)}
	case bytecode.SetUpvalueBox:
		boxed := (*box)(runningClosure(base).upvalue(pc.d).ptr)
		v.noteWrite(&boxed.object)
		boxed.value = *a
	case bytecode.NewTable:
		*a = v.NewTable(int(pc.d), int(pc.e)).Value()
	case bytecode.CopyTemplate:
		*a = v.template(runningClosure(base).function, pc.d).Clone().Value()
	case bytecode.SetList:
		t.setList(a.table(), pc)
	case bytecode.NewClosure:
		v.makeClosure(runningClosure(base), pc, base)
	case bytecode.Count:
		chunk := runningClosure(base).function.chunk
		chunk.counts[pc.d]++
		if chunk.onStatement != nil {
			chunk.onStatement(t, int(pc.d))
		}

	case bytecode.GetGlobal:
		t.set(pc.a, t.index(runningClosure(base).env.Value(), pc.k, pc))
	case bytecode.SetGlobal:
		t.setGlobal(runningClosure(base).env, pc, *a)
	case bytecode.Import:
		env := runningClosure(base).env
		t.set(pc.a, t.Index(env.Value(), pc.k))
		if pc.op == bytecode.Import { // unless the lookup itself came through here
			resolveImport(env, pc)
		}
	case bytecode.Imported:
		// The environment has been exposed, so this is a plain lookup from now on.
		closure := runningClosure(base)
		pc.op, pc.k = bytecode.GetGlobal, v.constant(closure.function.source.Constants[closure.function.sourceOf(pc).K])
		return t.general(pc, base)
	case bytecode.GetField:
		t.set(pc.a, t.index(*register(base, pc.b), pc.k, pc))
	case bytecode.SetField:
		t.setIndex(*register(base, pc.b), pc.k, *a, pc)
	case bytecode.GetIndex:
		t.set(pc.a, t.Index(*register(base, pc.b), *register(base, pc.c)))
	case bytecode.SetIndex:
		t.SetIndex(*register(base, pc.b), *register(base, pc.c), *a)
	case bytecode.GetItem:
		t.set(pc.a, t.Index(*register(base, pc.b), Int(int(pc.d)+1)))
	case bytecode.SetItem:
		t.SetIndex(*register(base, pc.b), Int(int(pc.d)+1), *a)
	case bytecode.GetMethod:
		self := *register(base, pc.b)
		t.set(pc.a, t.method(self, pc))
		t.set(pc.a+uint16(valueSize), self)

	case bytecode.Add, bytecode.Subtract, bytecode.Multiply, bytecode.Divide,
		bytecode.FloorDivide, bytecode.Modulo, bytecode.Power:
		t.set(pc.a, t.arithmetic(eventAdd+event(op-bytecode.Add), *register(base, pc.b), *register(base, pc.c)))
	case bytecode.AddK, bytecode.SubtractK, bytecode.MultiplyK, bytecode.DivideK,
		bytecode.FloorDivideK, bytecode.ModuloK:
		t.set(pc.a, t.arithmetic(eventAdd+event(op-bytecode.AddK), *register(base, pc.b), pc.k))
	case bytecode.KAdd, bytecode.KSubtract, bytecode.KMultiply, bytecode.KDivide:
		t.set(pc.a, t.arithmetic(eventAdd+event(op-bytecode.KAdd), pc.k, *register(base, pc.b)))
	case bytecode.PowerK:
		t.set(pc.a, t.constantPower(*register(base, pc.b), pc.k))
	case bytecode.Negate:
		t.set(pc.a, t.arithmetic(eventNegate, *register(base, pc.b), *register(base, pc.b)))
	case bytecode.Length:
		t.set(pc.a, t.length(*register(base, pc.b)))
	case bytecode.Concat:
		t.set(pc.a, t.concat(t.slotOf(pc.b), t.slotOf(pc.c)))
	case bytecode.Interpolate:
		t.set(pc.a, t.interpolate(t.slotOf(pc.b), t.slotOf(pc.c)))

	case bytecode.JumpEqual:
		t.branch(pc, t.Equal(*a, *register(base, pc.b)))
	case bytecode.JumpEqualK:
		t.branch(pc, RawEqual(*a, pc.k))
	case bytecode.JumpLess:
		t.branch(pc, t.Less(*a, *register(base, pc.b)))
	case bytecode.JumpLessEqual:
		t.branch(pc, t.lessEqual(*a, *register(base, pc.b)))
	case bytecode.JumpLessK:
		t.branch(pc, t.Less(*a, pc.k))
	case bytecode.JumpLessEqualK:
		t.branch(pc, t.lessEqual(*a, pc.k))
	case bytecode.JumpGreaterK:
		t.branch(pc, t.Less(pc.k, *a))
	case bytecode.JumpGreaterEqualK:
		t.branch(pc, t.lessEqual(pc.k, *a))

	case bytecode.ForStart:
		t.startCount(t.slotOf(pc.a))
		t.repeat(pc)
	case bytecode.IterateStart:
		t.startIteration(t.slotOf(pc.a))
		t.branch(pc, true)
	case bytecode.Loop, bytecode.ForNext, bytecode.IterateNext:
		t.top = 0
		t.handleAttention()
		t.repeat(pc)

	case bytecode.Return:
		first, count := t.slotOf(pc.a), int(pc.b)
		if count == bytecode.Many {
			count = t.top - first
		}
		return t.finish(first, count)
	case bytecode.Vararg:
		t.copyVarargs(pc)
	}
	return stepRun
}

// callFrom runs Call in full. Most that come here are of a native function that gives one result or none.
func (t *Thread) callFrom(f *frame, pc *instruction, callee *Value) step {
	slot := int(f.base) + int(pc.a)/valueSize
	if pc.b != bytecode.Many {
		t.top = slot + 1 + int(pc.b)
	}
	if callee.bits != tagNative || t.depth+1 >= len(t.frames) {
		return t.call(slot, uint8(pc.c), toLuau)
	}
	t.depth++
	*f.plus(1) = frame{base: int32(slot + 1), results: int32(slot), want: uint8(pc.c)}
	t.argBase, t.argCount = slot+1, t.top-slot-1
	result := (*native)(callee.ptr).call(t)
	if result != 1 || pc.c > 1 && pc.c != bytecode.Many || t.vm.attention.Load() {
		return t.afterNative(result)
	}
	t.depth--
	t.stack[slot] = t.stack[t.top-1]
	t.top = slot + 1
	return stepRun
}

func (t *Thread) slotOf(register uint16) int { return int(t.frame().base) + int(register)/valueSize }

func (t *Thread) set(register uint16, value Value) { t.stack[t.slotOf(register)] = value }

func (t *Thread) branch(pc *instruction, holds bool) {
	if holds {
		t.frame().pc = pc.plus(pc.d)
	} else {
		t.frame().pc = pc.plus(pc.e)
	}
}

// repeat makes the interpreter try the instruction again, now that its fast path applies.
func (t *Thread) repeat(pc *instruction) { t.frame().pc = pc.plus(-int32(instructionSize)) }

// constantPower takes the short cuts that the reference VM takes for a
// constant exponent, whose results can differ from pow's in the last digit.
func (t *Thread) constantPower(base, exponent Value) Value {
	if x, ok := base.AsNumber(); ok {
		switch exponent.float() {
		case 2:
			return Number(x * x)
		case 3:
			return Number(x * x * x)
		case 0.5:
			return Number(math.Sqrt(x))
		}
	}
	return t.arithmetic(eventPower, base, exponent)
}

func (t *Thread) setList(table *Table, pc *instruction) {
	first, count := t.slotOf(pc.b), int(pc.c)
	if count == bytecode.Many {
		count = t.top - first
	}
	table.GrowArray(int(pc.d) + count)
	copy(table.Array()[pc.d:], t.stack[first:first+count])
}

func (t *Thread) copyVarargs(pc *instruction) {
	f := t.frame()
	slot, count := t.slotOf(pc.a), int(pc.b)
	if count == bytecode.Many {
		count = int(f.varargs)
		if slot+count >= len(t.stack) {
			t.growStack(slot + count + 1)
		}
		t.top = slot + count
	}
	varargs := t.stack[f.base-1-f.varargs : f.base-1]
	for i := range count {
		if i < len(varargs) {
			t.stack[slot+i] = varargs[i]
		} else {
			t.stack[slot+i] = Value{}
		}
	}
}
