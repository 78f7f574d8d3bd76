package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// fresh computes an expression into a scratch register, which may be written
// before the whole value is known.
func (c *compiler) fresh(e syntax.Expr, target uint8) { c.expr(e, target, true) }

// expr computes one value into target. Unless target is scratch it is a local
// that the expression may read, so only the last instruction may write to it.
func (c *compiler) expr(e syntax.Expr, target uint8, scratch bool) {
	e = bare(e)
	c.line = e.Span().Start.Line
	if constant, ok := c.fold(e); ok {
		c.load(target, constant)
		return
	}
	top := c.top
	if call, isCall := e.(*syntax.CallExpr); isCall {
		if b := c.builtinOf(call); b != nil && b.gives != givesOther {
			if scratch && int(target) == c.top-1 {
				c.top--
			}
			c.callBuiltin(call, b, target, 1)
			c.top = top
			return
		}
	}
	if !scratch && writesEarly(e) {
		temporary := c.reserve(e, 1)
		c.fresh(e, temporary)
		c.move(target, temporary)
		c.top = top
		return
	}
	switch e := e.(type) {
	case *syntax.LocalExpr:
		c.readLocal(e.Local, target)
	case *syntax.GlobalExpr:
		c.global(e, target, 0)
	case *syntax.VarargExpr:
		c.emit(bytecode.Instruction{Op: bytecode.Vararg, A: target, B: 1})
	case *syntax.FieldExpr:
		c.field(e, target, scratch)
	case *syntax.IndexExpr:
		c.read(c.indexPlace(c.firstOperand(e.Object, target, scratch), e.Key), target)
	case *syntax.CallExpr:
		if int(target) == c.top-1 {
			c.top-- // the call's own frame can begin at the target
		}
		c.move(target, c.call(e, 1))
	case *syntax.FunctionExpr:
		c.closure(e, target, nil)
	case *syntax.TableExpr:
		c.table(e, target)
	case *syntax.InterpolatedExpr:
		c.interpolate(e, target)
	case *syntax.UnaryExpr:
		op := [...]bytecode.Op{syntax.Not: bytecode.Not, syntax.Negate: bytecode.Negate, syntax.Length: bytecode.Length}[e.Op]
		c.emit(bytecode.Instruction{Op: op, A: target, B: c.use(c.firstOperand(e.Operand, target, scratch))})
	case *syntax.BinaryExpr:
		c.binary(e, target, scratch)
	case *syntax.IfExpr:
		otherwise := c.jumpsWhen(e.Condition, false)
		c.countBranch(bytecode.Then, e, e.Then)
		c.expr(e.Then, target, scratch)
		end := c.emitAlways(bytecode.Jump, 0)
		c.patchToHere(otherwise...)
		c.countBranch(bytecode.Else, e, e.Else)
		c.expr(e.Else, target, scratch)
		c.patchToHere(end)
	}
	c.top = top
}

func writesEarly(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.CallExpr, *syntax.FunctionExpr:
		return true
	case *syntax.TableExpr:
		return len(e.Items) > 0
	case *syntax.BinaryExpr:
		return e.Op == syntax.And || e.Op == syntax.Or
	}
	return false
}

// firstOperand is operand, in the target where that is scratch, so that a long chain needs one register.
func (c *compiler) firstOperand(e syntax.Expr, target uint8, scratch bool) operand {
	if scratch {
		return c.operandIn(e, target)
	}
	return c.operand(e)
}

// global reads a global, of which the next instructions read this many fields in a row.
func (c *compiler) global(e *syntax.GlobalExpr, target uint8, fields int32) {
	c.usesSetfenv = c.usesSetfenv || e.Name == "setfenv"
	c.emit(bytecode.Instruction{Op: bytecode.Import, A: target, D: fields, K: c.nameIndex(e.Name)})
}

func (c *compiler) field(e *syntax.FieldExpr, target uint8, scratch bool) {
	object := operand{register: target}
	if global, ok := e.Object.(*syntax.GlobalExpr); ok && scratch {
		c.global(global, target, 1)
	} else {
		object = c.firstOperand(e.Object, target, scratch)
	}
	c.line = e.NameRange.Start.Line
	c.emit(bytecode.Instruction{Op: bytecode.GetField, A: target, B: c.use(object), K: c.nameIndex(e.Name)})
}

func (c *compiler) binary(e *syntax.BinaryExpr, target uint8, scratch bool) {
	switch e.Op {
	case syntax.And, syntax.Or:
		decided := c.valueJumpsWhen(c.countedOperand(e, e.Left), e.Op == syntax.Or, target)
		c.fresh(c.countedOperand(e, e.Right), target)
		c.patchToHere(decided...)
	case syntax.Concat:
		first := c.reserve(e, 1)
		c.fresh(e.Left, first)
		c.concat(target, first, e.Right)
	case syntax.Add, syntax.Subtract, syntax.Multiply, syntax.Divide, syntax.FloorDivide, syntax.Modulo, syntax.Power:
		if constant, ok := c.foldKind(e.Left, bytecode.Number); ok && e.Op <= syntax.Divide {
			right := c.use(c.firstOperand(e.Right, target, scratch))
			c.emit(bytecode.Instruction{Op: bytecode.KAdd + bytecode.Op(e.Op), A: target, B: right, K: c.constantIndex(constant)})
			return
		}
		c.arithmetic(e.Op, target, c.firstOperand(e.Left, target, scratch), e.Right)
	default:
		holds := c.comparison(e, true)
		c.load(target, boolConstant(false))
		end := c.emitAlways(bytecode.Jump, 0)
		c.patchToHere(holds)
		c.load(target, boolConstant(true))
		c.patchToHere(end)
	}
}

func (c *compiler) arithmetic(op syntax.BinaryOp, target uint8, left operand, right syntax.Expr) {
	if constant, ok := c.foldKind(right, bytecode.Number); ok {
		c.emit(bytecode.Instruction{Op: bytecode.AddK + bytecode.Op(op), A: target, B: c.use(left), K: c.constantIndex(constant)})
		return
	}
	second := c.value(right)
	c.emit(bytecode.Instruction{Op: bytecode.Add + bytecode.Op(op), A: target, B: c.use(left), C: second})
}

// concat joins the topmost register, first, with every part of rest in one instruction.
func (c *compiler) concat(target, first uint8, rest syntax.Expr) {
	for {
		chain, ok := rest.(*syntax.BinaryExpr)
		if !ok || chain.Op != syntax.Concat {
			break
		}
		c.fresh(chain.Left, c.reserve(chain, 1))
		rest = chain.Right
	}
	last := c.reserve(rest, 1)
	c.fresh(rest, last)
	c.emit(bytecode.Instruction{Op: bytecode.Concat, A: target, B: first, C: last})
}

func (c *compiler) interpolate(e *syntax.InterpolatedExpr, target uint8) {
	const maxParts = 64 // past which the parts so far are joined, to free their registers
	first := c.reserve(e, 1)
	join := func(into uint8) {
		c.emit(bytecode.Instruction{Op: bytecode.Interpolate, A: into, B: first, C: uint8(c.top - 1)})
		c.top = int(first) + 1
	}
	c.load(first, stringConstant(e.Strings[0]))
	for i, part := range e.Exprs {
		if c.top-int(first) >= maxParts {
			join(first)
		}
		c.fresh(part, c.reserve(part, 1))
		if text := e.Strings[i+1]; text != "" {
			c.load(c.reserve(e, 1), stringConstant(text))
		}
	}
	join(target)
}
