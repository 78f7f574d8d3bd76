package vm

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
)

// Variable is a local or an upvalue, by its name in the source.
type Variable struct {
	Name  string
	Value Value
}

// IsCurrent reports whether the frame is of a call of Luau that is still at the same instruction.
func (frame Frame) IsCurrent() bool {
	t := frame.thread
	return t != nil && frame.depth <= t.depth && t.frames[frame.depth].pc == frame.pc
}

// Locals returns the locals in scope, oldest first, without those that a later one hides. It changes
// nothing, and works on a thread that has failed. Once the call has moved on there are none.
func (frame Frame) Locals() []Variable {
	if !frame.IsCurrent() {
		return nil
	}
	t := frame.thread
	f := &t.frames[frame.depth]
	fn := t.closureOf(f).function
	at := int32(fn.indexOf(f.pc))
	var locals []Variable
	for _, local := range fn.source.Locals {
		if local.Start <= at && at < local.End {
			locals = slices.DeleteFunc(locals, func(older Variable) bool { return older.Name == local.Name })
			locals = append(locals, Variable{local.Name, t.valueOf(f, local)})
		}
	}
	return locals
}

func (t *Thread) valueOf(f *frame, local bytecode.Local) Value {
	if local.Constant != nil {
		return plainConstant(*local.Constant)
	}
	return unboxed(t.stack[int(f.base)+int(local.Register)])
}

// OuterLocals returns the locals around a function's definition that are not among its upvalues:
// the constants, and the names of the others, whose values the function has not kept.
func (c *Closure) OuterLocals() (constants []Variable, unkept []string) {
	for _, local := range localsAround(c.function.chunk.main, c.function.source) {
		constants = slices.DeleteFunc(constants, func(older Variable) bool { return older.Name == local.Name })
		isCaptured := slices.ContainsFunc(c.function.source.Captures, func(capture bytecode.Capture) bool { return capture.Name == local.Name })
		if local.Constant != nil {
			constants = append(constants, Variable{local.Name, plainConstant(*local.Constant)})
		} else if !isCaptured {
			unkept = append(unkept, local.Name)
		}
	}
	return constants, unkept
}

// localsAround returns those in scope where a function inside outer is defined, outermost first.
func localsAround(outer, inner *bytecode.Function) (locals []bytecode.Local) {
	for at, instruction := range outer.Code {
		if instruction.Op != bytecode.NewClosure {
			continue
		}
		child := outer.Children[instruction.D]
		if !contains(child, inner) {
			continue
		}
		for _, local := range outer.Locals {
			if local.Start <= int32(at) && int32(at) < local.End {
				locals = append(locals, local)
			}
		}
		return append(locals, localsAround(child, inner)...)
	}
	return nil
}

func contains(outer, inner *bytecode.Function) bool {
	return outer == inner || outer.Line <= inner.Line && slices.ContainsFunc(outer.Children, func(child *bytecode.Function) bool { return contains(child, inner) })
}

// Upvalues returns the outer locals that the function uses, but for those that are constants.
func (c *Closure) Upvalues() []Variable {
	var variables []Variable
	for i, value := range c.upvalues() {
		variables = append(variables, Variable{c.function.source.Captures[i].Name, unboxed(value)})
	}
	return variables
}

// UsesFirstArgument reports whether the function's code can see the first value that it is called with.
func (c *Closure) UsesFirstArgument() bool {
	source := c.function.source
	if source.Params == 0 {
		return source.Vararg
	}
	return source.Locals[0].Used
}

func unboxed(value Value) Value {
	if value.bits == tagBox {
		return *value.boxed()
	}
	return value
}
