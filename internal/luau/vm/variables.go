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

// Locals returns the locals in scope in the call at a level, oldest first, without those that a later one hides.
// It changes nothing, and works on a thread that has failed.
func (t *Thread) Locals(level int) []Variable {
	if level < 0 || level >= t.depth || t.frames[t.depth-level].pc == nil {
		return nil
	}
	f := &t.frames[t.depth-level]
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
	switch {
	case local.Constant == nil:
		return unboxed(t.stack[int(f.base)+int(local.Register)])
	case local.Constant.Kind == bytecode.String:
		return String(local.Constant.String)
	}
	return t.vm.constant(*local.Constant)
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
