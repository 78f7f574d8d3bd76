package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// call makes a call at the top of the registers, and returns the one where its results begin.
func (c *compiler) call(e *syntax.CallExpr, results uint8) uint8 {
	c.line = e.Start.Line
	slot := c.reserve(e, 1)
	method, isMethod := e.Func.(*syntax.FieldExpr)
	isMethod = isMethod && method.Colon
	var self operand
	if isMethod {
		self = c.operandIn(method.Object, slot)
		c.reserve(e, 1)
	} else {
		c.fresh(e.Func, slot)
	}
	args := c.list(e.Args)
	c.line = e.Func.Span().End.Line
	if isMethod {
		// As in the reference, the method is looked up after the arguments are computed.
		c.emit(bytecode.Instruction{Op: bytecode.GetMethod, A: slot, B: c.use(self), K: c.nameIndex(method.Name)})
		if args != bytecode.Many {
			args++
		}
	}
	c.emit(bytecode.Instruction{Op: bytecode.Call, A: slot, B: args, C: results})
	c.top = int(slot)
	return slot
}

func (c *compiler) callStat(e *syntax.CallExpr) {
	if b := c.builtinOf(e); b != nil {
		c.callBuiltin(e, b, uint8(c.top), 0)
	} else {
		c.call(e, 0)
	}
}

// spread computes a call or `...` as count values at the top of the registers,
// which it does not reserve. It does nothing for an expression of one value.
func (c *compiler) spread(e syntax.Expr, count uint8) bool {
	switch e := e.(type) {
	case *syntax.CallExpr:
		if c.givesOneValue(e) {
			return false
		}
		c.call(e, count)
	case *syntax.VarargExpr:
		c.line = e.Start.Line
		c.emit(bytecode.Instruction{Op: bytecode.Vararg, A: c.reserve(e, 1), B: count})
		c.top--
	default:
		return false
	}
	return true
}

// list computes expressions into new registers and returns their count, or
// bytecode.Many when the last one gives any number of values.
func (c *compiler) list(exprs []syntax.Expr) uint8 {
	for i, e := range exprs {
		if i == len(exprs)-1 && c.spread(e, bytecode.Many) {
			return bytecode.Many
		}
		if i+1 == bytecode.Many {
			fail(e, "Exceeded return count limit; simplify the code to compile")
		}
		c.fresh(e, c.reserve(e, 1))
	}
	return uint8(len(exprs))
}

// exactly computes expressions into count new registers, dropping values or
// adding nils to fit, and returns the first.
func (c *compiler) exactly(at syntax.Node, exprs []syntax.Expr, count int) uint8 {
	first := c.reserve(at, count)
	c.top = int(first)
	for i, e := range exprs {
		if missing := count - i; i == len(exprs)-1 && missing > 1 && c.spread(e, uint8(missing)) {
			c.top += missing
		} else {
			c.fresh(e, c.reserve(e, 1))
		}
		c.top = min(c.top, int(first)+count)
	}
	for c.top < int(first)+count {
		c.load(c.reserve(at, 1), bytecode.Constant{})
	}
	return first
}
