package compile

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// variable is what the compiler knows of a local.
type variable struct {
	owner    *builder
	register uint8

	constant       *bytecode.Constant // when set, it has no register
	alias          *builtinName       // it holds a global, or a field of one
	sharedFunction bool               // it holds a function whose closures may be shared
	shape          *shape             // it was given an empty table
	countsTo       int32              // it is the index of a short loop from 1
}

func (c *compiler) variable(local *syntax.Local) *variable { return &c.variables[local.Index] }

func isBoxed(local *syntax.Local) bool { return local.Captured && local.Assigned }

// declare brings a local into scope, with its first value in the register.
func (c *compiler) declare(local *syntax.Local, register uint8) {
	c.locals++
	if c.locals > maxLocals {
		fail(local, "Out of local registers when trying to allocate %s: exceeded limit %d", local.Name, maxLocals)
	}
	variable := c.variable(local)
	variable.owner = c.builder
	variable.register = register
	if isBoxed(local) {
		c.emit(bytecode.Instruction{Op: bytecode.NewBox, A: register, B: register})
	}
	c.name(local, bytecode.Local{Register: register, Boxed: isBoxed(local)})
}

func (b *builder) upvalue(local *syntax.Local) int32 {
	index := slices.Index(b.upvalues, local)
	if index < 0 {
		index = len(b.upvalues)
		if index == maxUpvalues {
			fail(local, "Out of upvalue registers when trying to allocate %s: exceeded limit %d", local.Name, maxUpvalues)
		}
		b.upvalues = append(b.upvalues, local)
	}
	return int32(index)
}

func (c *compiler) readLocal(local *syntax.Local, target uint8) {
	switch variable := c.variable(local); {
	case variable.owner != c.builder && isBoxed(local):
		c.emit(bytecode.Instruction{Op: bytecode.GetUpvalueBox, A: target, D: c.upvalue(local)})
	case variable.owner != c.builder:
		c.emit(bytecode.Instruction{Op: bytecode.GetUpvalue, A: target, D: c.upvalue(local)})
	case isBoxed(local):
		c.emit(bytecode.Instruction{Op: bytecode.GetBox, A: target, B: variable.register})
	default:
		c.move(target, variable.register)
	}
}

func (c *compiler) writeLocal(local *syntax.Local, source uint8) {
	switch variable := c.variable(local); {
	case variable.owner != c.builder:
		c.emit(bytecode.Instruction{Op: bytecode.SetUpvalueBox, A: source, D: c.upvalue(local)})
	case isBoxed(local):
		c.emit(bytecode.Instruction{Op: bytecode.SetBox, A: source, B: variable.register})
	default:
		c.move(variable.register, source)
	}
}

// ownLocal returns the local of the function being compiled that an expression names, or nil.
func (c *compiler) ownLocal(e syntax.Expr) *syntax.Local {
	if use, ok := bare(e).(*syntax.LocalExpr); ok && c.variable(use.Local).owner == c.builder {
		return use.Local
	}
	return nil
}

// plainRegister returns the register that holds an expression's value already.
func (c *compiler) plainRegister(e syntax.Expr) (uint8, bool) {
	if local := c.ownLocal(e); local != nil && !isBoxed(local) {
		return c.variable(local).register, true
	}
	return 0, false
}

// operand is an input of an instruction. The reference reads a function's own
// locals when the instruction runs, after its other operands were computed,
// and `total += f()` shows it when f changes total. So a boxed local is read late too.
type operand struct {
	register uint8
	boxed    *syntax.Local
}

// operand computes an expression, in a new register unless it is in one.
func (c *compiler) operand(e syntax.Expr) operand {
	if register, ok := c.plainRegister(e); ok {
		return operand{register: register}
	}
	return c.operandIn(e, c.reserve(e, 1))
}

// operandIn is operand for a caller that has a scratch register.
func (c *compiler) operandIn(e syntax.Expr, scratch uint8) operand {
	local := c.ownLocal(e)
	switch {
	case local == nil:
		c.fresh(e, scratch)
	case isBoxed(local):
		return operand{register: scratch, boxed: local}
	default:
		return operand{register: c.variable(local).register}
	}
	return operand{register: scratch}
}

// use returns an operand's register, just before the instruction that reads it.
func (c *compiler) use(o operand) uint8 {
	if o.boxed != nil {
		c.readLocal(o.boxed, o.register)
	}
	return o.register
}

// value computes an expression that is used at once.
func (c *compiler) value(e syntax.Expr) uint8 { return c.use(c.operand(e)) }
