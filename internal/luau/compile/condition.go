package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// jumpsWhen emits a test that jumps when the expression's truth is as given, and otherwise falls through.
func (c *compiler) jumpsWhen(e syntax.Expr, truth bool) []jump {
	e = bare(e)
	if constant, ok := c.fold(e); ok {
		if isTruthy(constant) != truth {
			return nil
		}
		return []jump{c.emitAlways(bytecode.Jump, 0)}
	}
	switch e := e.(type) {
	case *syntax.UnaryExpr:
		if e.Op == syntax.Not {
			return c.jumpsWhen(e.Operand, !truth)
		}
	case *syntax.BinaryExpr:
		if isLogical(e) {
			return c.logicalJumps(e, truth, func(side syntax.Expr) []jump { return c.jumpsWhen(side, truth) })
		}
		if e.Op >= syntax.NotEqual {
			return []jump{c.comparison(e, truth)}
		}
	}
	defer c.closeScope(c.openScope())
	return []jump{c.emitJump(bytecode.Instruction{Op: bytecode.JumpTruthy, A: c.value(e)}, truth)}
}

// valueJumpsWhen is jumpsWhen, with the expression's value in target whenever it jumps.
func (c *compiler) valueJumpsWhen(e syntax.Expr, truth bool, target uint8) []jump {
	if e, ok := bare(e).(*syntax.BinaryExpr); ok && isLogical(e) {
		return c.logicalJumps(e, truth, func(side syntax.Expr) []jump { return c.valueJumpsWhen(side, truth, target) })
	}
	c.fresh(e, target)
	return []jump{c.emitJump(bytecode.Instruction{Op: bytecode.JumpTruthy, A: target}, truth)}
}

func isLogical(e *syntax.BinaryExpr) bool { return e.Op == syntax.And || e.Op == syntax.Or }

// logicalJumps tests an `and` or an `or`, with test for each side that can decide it for the given truth.
func (c *compiler) logicalJumps(e *syntax.BinaryExpr, truth bool, test func(side syntax.Expr) []jump) []jump {
	if truth == (e.Op == syntax.Or) {
		return append(test(c.countedOperand(e, e.Left)), test(c.countedOperand(e, e.Right))...)
	}
	ruledOut := c.jumpsWhen(c.countedOperand(e, e.Left), !truth)
	jumps := test(c.countedOperand(e, e.Right))
	c.patchToHere(ruledOut...)
	return jumps
}

func (c *compiler) comparison(e *syntax.BinaryExpr, truth bool) jump {
	defer c.closeScope(c.openScope())
	if e.Op == syntax.NotEqual {
		truth = !truth
	}
	equality := e.Op == syntax.Equal || e.Op == syntax.NotEqual
	if constant, ok := c.foldKind(e.Left, bytecode.Number); ok && !equality {
		// K < x is x > K. The two comparisons of each pair are two apart.
		op := bytecode.JumpLessK + (bytecode.Op(e.Op-syntax.Less)+2)%4
		return c.emitJump(bytecode.Instruction{Op: op, A: c.value(e.Right), K: c.constantIndex(constant)}, truth)
	}
	left := c.operand(e.Left)
	if constant, ok := c.fold(e.Right); ok && (equality || constant.Kind == bytecode.Number) {
		op := bytecode.JumpEqualK
		if !equality {
			op = bytecode.JumpLessK + bytecode.Op(e.Op-syntax.Less)
			c.line = e.Right.Span().Start.Line
		}
		return c.emitJump(bytecode.Instruction{Op: op, A: c.use(left), K: c.constantIndex(constant)}, truth)
	}
	b := c.value(e.Right)
	test := bytecode.Instruction{Op: bytecode.JumpEqual, A: c.use(left), B: b}
	switch e.Op {
	case syntax.Less, syntax.Greater:
		test.Op = bytecode.JumpLess
	case syntax.LessEqual, syntax.GreaterEqual:
		test.Op = bytecode.JumpLessEqual
	}
	if e.Op == syntax.Greater || e.Op == syntax.GreaterEqual {
		test.A, test.B = test.B, test.A
	}
	return c.emitJump(test, truth)
}
