package vm

import (
	"slices"
	"unsafe"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// The reference VM's limits. An error handler may go an eighth past them.
const (
	maxFrames  = 20000
	maxNesting = 200
)

// frame is one call in progress. Its function is in the slot below base.
type frame struct {
	pc        *instruction // the instruction that is running; nil in a native frame
	base      int32        // slot of the first register or argument
	results   int32        // slot where the results go
	varargs   int32        // how many extra arguments lie just below the function
	want      uint8        // how many results the caller keeps, or bytecode.Many
	link      link
	catchMode catchMode
}

const frameSize = int(unsafe.Sizeof(frame{}))

// link tells who gets a frame's results.
type link uint8

const (
	toLuau link = iota
	toHost
	toProtected // the pcall in the frame below
)

// step tells the interpreter what comes next.
type step uint8

const (
	stepRun   step = iota // go on after the pc of the running frame
	stepExit              // a frame has returned to the host
	stepYield             // the thread yields
	stepFail              // VM.failure is being raised
)

// The results of a native function that are not counts.
const (
	resultYielded Result = -1 - iota
	resultFailed
	resultProtected // call the function among the arguments, under this frame's catchMode
)

func (t *Thread) frame() *frame { return &t.frames[t.depth] }

// call starts a call of the value in a slot, with the arguments from there up to t.top.
func (t *Thread) call(slot int, want uint8, link link) step {
	for {
		if t.depth+1 >= len(t.frames) {
			t.growFrames()
		}
		entered := frame{base: int32(slot + 1), results: int32(slot), want: want, link: link}
		switch callee := t.stack[slot]; callee.bits {
		case tagClosure:
			t.enterClosure((*Closure)(callee.ptr).function, entered)
			return stepRun
		case tagNative:
			t.depth++
			t.frames[t.depth] = entered
			t.argBase, t.argCount = slot+1, t.top-slot-1
			result := (*native)(callee.ptr).call(t)
			if result != resultProtected {
				return t.afterNative(result)
			}
			slot = t.frame().protectedSlot()
			want = bytecode.Many
			link = toProtected
		default:
			t.insertCallHandler(slot)
		}
	}
}

// afterNative goes on from the running native function, which has returned.
func (t *Thread) afterNative(result Result) step {
	switch result {
	case resultYielded:
		return stepYield
	case resultFailed:
		return stepFail
	case resultProtected:
		return t.call(t.frame().protectedSlot(), bytecode.Many, toProtected)
	}
	t.Poll()
	return t.finish(t.top-int(result), int(result))
}

func (t *Thread) insertCallHandler(slot int) {
	handler := t.vm.metamethod(t.stack[slot], eventCall)
	if !handler.IsFunction() {
		t.raiseOperand("call", t.stack[slot])
	}
	t.Push(Value{})
	copy(t.stack[slot+1:t.top], t.stack[slot:])
	t.stack[slot] = handler
}

func (t *Thread) enterClosure(fn *function, entered frame) {
	base := int(entered.base)
	if need := t.top + fn.params + 1 + fn.registers; need >= len(t.stack) {
		t.growStack(need + 1)
	}
	for ; t.top < base+fn.params; t.top++ {
		t.stack[t.top] = Value{}
	}
	if fn.vararg {
		// The function and its named parameters move above the extra arguments.
		copy(t.stack[t.top:], t.stack[base-1:base+fn.params])
		entered.base = int32(t.top + 1)
		entered.varargs = int32(t.top - base - fn.params)
	}
	entered.pc = fn.entry
	t.depth++
	t.frames[t.depth] = entered
	t.Poll()
}

// finish ends the running frame, whose results are count values from the slot first.
func (t *Thread) finish(first, count int) step {
	for {
		done := t.frame()
		t.depth--
		slot := int(done.results)
		kept := int(done.want)
		if kept == bytecode.Many {
			kept = count
		}
		results := t.stack[slot : slot+kept]
		for i := range results {
			if i < count {
				results[i] = t.stack[first+i]
			} else {
				results[i] = Value{}
			}
		}
		t.top = slot + kept
		switch done.link {
		case toLuau:
			return stepRun
		case toHost:
			return stepExit
		case toProtected:
			first, count = slot-1, kept+1
			t.stack[first] = True
		}
	}
}

func (t *Thread) grownSize(need int) int { return max(need, 2*len(t.stack), initialStack) }

// growStack at least doubles the stack.
func (t *Thread) growStack(need int) {
	size := t.grownSize(need)
	t.vm.Reserve(size * valueSize)
	t.vm.Charge(size * valueSize)
	if size <= cap(t.stack) {
		t.stack = t.stack[:size]
		return
	}
	grown := make([]Value, size)
	copy(grown, t.stack)
	t.stack = grown
}

func (t *Thread) growFrames() {
	limit := maxFrames
	if t.handling > 0 {
		limit += maxFrames / 8
	}
	if len(t.frames) >= limit {
		t.RaiseRuntimef("stack overflow")
	}
	size := min(2*len(t.frames), limit)
	t.vm.Charge(size * frameSize)
	t.frames = slices.Grow(t.frames, size-len(t.frames))[:size]
}

// freeSlot returns the first slot that the running frame does not use. A Luau
// frame may have the results of a call waiting beyond its registers.
func (t *Thread) freeSlot() int {
	if f := t.frame(); f.pc != nil {
		return max(t.top, int(f.base)+t.closureOf(f).function.registers)
	}
	return t.top
}

func (t *Thread) closureOf(f *frame) *Closure { return (*Closure)(t.stack[f.base-1].ptr) }

// Call calls a value and returns its first result. The callee cannot yield,
// and its error goes on through the caller.
func (t *Thread) Call(callee Value, args ...Value) Value {
	if callee.bits == tagNative && (*native)(callee.ptr).simple && t.vm.nesting+1 < maxNesting {
		return t.callSimple(callee, args)
	}
	results, failure := t.tryCall(callee, args, 1)
	if failure != nil {
		t.vm.raise(failure)
	}
	return results[0]
}

// callSimple is Call for a function from NewSimpleFunction. It leaves an error to whoever would catch it next.
func (t *Thread) callSimple(callee Value, args []Value) Value {
	slot, top, argBase, argCount := t.freeSlot(), t.top, t.argBase, t.argCount
	t.top = slot
	t.Push(callee)
	t.Return(args...)
	if t.depth+1 >= len(t.frames) {
		t.growFrames()
	}
	t.depth++
	t.frames[t.depth] = frame{base: int32(slot + 1), results: int32(slot), want: 1, link: toHost}
	t.argBase, t.argCount = slot+1, len(args)
	t.unyieldable++
	t.vm.nesting++
	var result Value
	if count := (*native)(callee.ptr).call(t); count > 0 {
		result = t.stack[t.top-int(count)]
	}
	t.Poll()
	t.vm.nesting--
	t.unyieldable--
	t.depth--
	t.top, t.argBase, t.argCount = top, argBase, argCount
	return result
}

// CallAll is Call with every result. They are valid until the thread's next push or call.
func (t *Thread) CallAll(callee Value, args ...Value) []Value {
	results, failure := t.tryCall(callee, args, bytecode.Many)
	if failure != nil {
		t.vm.raise(failure)
	}
	return results
}

// tryCall leaves the callee's frames in place when it fails, so that a handler
// further out sees the whole stack.
func (t *Thread) tryCall(callee Value, args []Value, want uint8) ([]Value, *Failure) {
	v := t.vm
	slot := t.freeSlot()
	top := t.top
	argBase := t.argBase
	argCount := t.argCount
	t.top = slot
	t.unyieldable++
	v.nesting++
	outcome := t.drive(t.depth, func() step {
		if v.nesting == maxNesting {
			t.RaiseRuntimef("C stack overflow")
		} else if v.nesting >= maxNesting+maxNesting/8 {
			v.raise(errInHandler)
		}
		t.Push(callee)
		t.Return(args...)
		return t.call(slot, want, toHost)
	})
	if outcome == stepFail {
		return nil, v.failure
	}
	results := t.stack[slot:t.top]
	t.top = top
	t.argBase = argBase
	t.argCount = argCount
	t.unyieldable--
	v.nesting--
	return results, nil
}
