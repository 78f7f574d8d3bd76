package vm

import (
	"slices"
	"unsafe"
)

// Closure is a Luau function. Its upvalues follow it in the same allocation.
type Closure struct {
	object
	function *function
	env      *Table
}

const closureSize = int(unsafe.Sizeof(Closure{}))

// Value returns the closure as a value.
func (c *Closure) Value() Value { return Value{bits: tagClosure, ptr: unsafe.Pointer(c)} }

// Env returns the table that holds the function's globals. Before a script gets it, call Expose.
func (c *Closure) Env() *Table { return c.env }

// SetEnv gives the function other globals.
func (c *Closure) SetEnv(env *Table) {
	env.vm.noteWrite(&c.object)
	env.Expose()
	c.env = env
}

func (c *Closure) upvalue(index int32) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(c), closureSize+int(index)*valueSize))
}

func (c *Closure) upvalues() []Value {
	count := len(c.function.source.Captures)
	if count == 0 {
		return nil
	}
	return unsafe.Slice(c.upvalue(0), count)
}

func (v *VM) newClosure(fn *function, env *Table) *Closure {
	var c *Closure
	count := len(fn.source.Captures)
	switch {
	case count <= 1:
		c, _ = withTail[Closure, [1]Value]()
	case count <= 2:
		c, _ = withTail[Closure, [2]Value]()
	case count <= 4:
		c, _ = withTail[Closure, [4]Value]()
	case count <= 8:
		c, _ = withTail[Closure, [8]Value]()
	case count <= 24:
		c, _ = withTail[Closure, [24]Value]()
	default:
		c, _ = withTail[Closure, [256]Value]()
	}
	c.object = v.newObject(closureSize + count*valueSize)
	c.function = fn
	c.env = env
	return c
}

// makeClosure runs NewClosure. The closure is in its register before its
// upvalues are taken, which is how a local function captures itself.
func (v *VM) makeClosure(parent *Closure, pc *instruction, base unsafe.Pointer) {
	fn := parent.function.children[pc.d]
	if fn == nil {
		fn = v.link(parent.function.source.Children[pc.d], parent.function.chunk)
		parent.function.children[pc.d] = fn
	}
	target := register(base, pc.a)
	if shared := fn.shared; shared != nil && shared.env == parent.env {
		*target = shared.Value()
		var scratch [8]Value
		if slices.EqualFunc(capture(scratch[:0], fn, parent, base), shared.upvalues(), RawEqual) {
			return
		}
	}
	closure := v.newClosure(fn, parent.env)
	*target = closure.Value()
	capture(closure.upvalues()[:0], fn, parent, base)
	if fn.shared == nil && fn.source.Shareable && fn.chunk.shareClosures {
		fn.shared = closure
	}
}

func capture(into []Value, fn *function, parent *Closure, base unsafe.Pointer) []Value {
	for _, from := range fn.source.Captures {
		if from.FromUpvalue {
			into = append(into, *parent.upvalue(int32(from.Index)))
		} else {
			into = append(into, *register(base, uint16(from.Index)*uint16(valueSize)))
		}
	}
	return into
}
