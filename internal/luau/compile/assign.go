package compile

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// place is something that can be assigned to, with its table and key already computed.
type place struct {
	local       *syntax.Local // when set, nothing else is
	get, set    bytecode.Op
	object, key operand
	constant    int32 // K
	item        int32 // D
}

// maxItemKey is the largest constant index that gets an instruction of its own.
const maxItemKey = 256

func (c *compiler) place(e syntax.Expr) place {
	c.line = e.Span().Start.Line
	switch e := e.(type) {
	case *syntax.LocalExpr:
		return place{local: e.Local}
	case *syntax.GlobalExpr:
		return place{get: bytecode.GetGlobal, set: bytecode.SetGlobal, constant: c.nameIndex(e.Name)}
	case *syntax.FieldExpr:
		return c.fieldPlace(c.operand(e.Object), e.Name)
	}
	index := e.(*syntax.IndexExpr) // the parser lets nothing else be assigned to
	return c.indexPlace(c.operand(index.Object), index.Key)
}

func (c *compiler) fieldPlace(object operand, name string) place {
	return place{get: bytecode.GetField, set: bytecode.SetField, object: object, constant: c.nameIndex(name)}
}

func (c *compiler) indexPlace(object operand, key syntax.Expr) place {
	if constant, ok := c.fold(key); ok {
		c.line = key.Span().Start.Line
		if constant.Kind == bytecode.String {
			return c.fieldPlace(object, constant.String)
		}
		if n := constant.Number; n >= 1 && n <= maxItemKey && n == float64(int32(n)) {
			return place{get: bytecode.GetItem, set: bytecode.SetItem, object: object, item: int32(n) - 1}
		}
	}
	return place{get: bytecode.GetIndex, set: bytecode.SetIndex, object: object, key: c.operand(key)}
}

func (c *compiler) read(from place, target uint8) {
	if from.local != nil {
		c.readLocal(from.local, target)
	} else {
		c.access(from.get, from, target)
	}
}

func (c *compiler) write(to place, source uint8) {
	if to.local != nil {
		c.writeLocal(to.local, source)
	} else {
		c.access(to.set, to, source)
	}
}

func (c *compiler) access(op bytecode.Op, at place, register uint8) {
	c.emit(bytecode.Instruction{Op: op, A: register, B: c.use(at.object), C: c.use(at.key), D: at.item, K: at.constant})
}

func (c *compiler) assignOne(target, value syntax.Expr) {
	c.noteAssignment(target)
	if register, ok := c.plainRegister(target); ok {
		c.expr(value, register, false)
		return
	}
	to := c.place(target)
	source := c.value(value)
	c.line = target.Span().Start.Line
	c.write(to, source)
}

func (c *compiler) assign(s *syntax.AssignStat) {
	if len(s.Targets) == 1 && len(s.Values) == 1 {
		c.assignOne(s.Targets[0], s.Values[0])
		return
	}
	if len(s.Targets) > maxRegisters {
		c.reserve(s, len(s.Targets)) // refuses, before the work that grows with their square
	}
	places := make([]place, len(s.Targets))
	for i, target := range s.Targets {
		c.noteAssignment(target)
		places[i] = c.place(target)
	}
	sources, stored := c.assignedValues(s)
	// The function's own locals go last: the other places may use them as table or key.
	for _, locals := range [...]bool{false, true} {
		for i, target := range s.Targets {
			if (c.ownLocal(target) != nil) == locals && !stored[i] {
				c.line = target.Span().Start.Line
				c.write(places[i], c.use(sources[i]))
			}
		}
	}
}

// assignedValues computes the right side. The language leaves open when each target changes,
// but a call or an error among the values shows it. As in the reference, one of the function's
// own locals is stored as soon as its value is known, unless the statement still names it.
func (c *compiler) assignedValues(s *syntax.AssignStat) (sources []operand, stored []bool) {
	sources = make([]operand, len(s.Targets))
	stored = make([]bool, len(s.Targets))
	for i, value := range s.Values {
		rest := len(s.Targets) - i
		switch {
		case rest <= 0:
			c.exactly(s, s.Values[i:], 0)
			return sources, stored
		case rest > 1 && i == len(s.Values)-1:
			first := c.exactly(s, s.Values[i:], rest)
			for extra := range rest {
				sources[i+extra].register = first + uint8(extra)
			}
		case c.ownLocal(s.Targets[i]) == nil:
			sources[i] = c.operand(value)
		case c.needsOldValue(s, c.ownLocal(s.Targets[i])):
			sources[i].register = c.exactly(s, s.Values[i:i+1], 1)
		default:
			before := c.openScope()
			c.assignOne(s.Targets[i], value)
			c.closeScope(before)
			stored[i] = true
		}
	}
	return sources, stored
}

// needsOldValue reports whether a statement names a local where that is read after the local's turn.
func (c *compiler) needsOldValue(s *syntax.AssignStat, local *syntax.Local) (needed bool) {
	is := func(e syntax.Expr) bool { return c.ownLocal(e) == local }
	turn := slices.IndexFunc(s.Targets, is)
	for i, value := range s.Values {
		if i > turn || c.ownLocal(s.Targets[i]) == nil {
			syntax.Inspect(value, func(node syntax.Node) bool {
				use, ok := node.(*syntax.LocalExpr)
				needed = needed || ok && use.Local == local
				return !needed
			})
		}
	}
	for _, target := range s.Targets {
		switch target := target.(type) {
		case *syntax.FieldExpr:
			needed = needed || is(target.Object)
		case *syntax.IndexExpr:
			needed = needed || is(target.Object) || is(target.Key)
		}
	}
	return needed
}

func (c *compiler) compoundAssign(s *syntax.CompoundAssignStat) {
	to := c.place(s.Target)
	result, plain := c.plainRegister(s.Target)
	if !plain {
		result = c.reserve(s, 1)
	}
	switch {
	case s.Op == syntax.Concat:
		first := c.reserve(s, 1)
		c.read(to, first)
		c.concat(result, first, s.Value)
	case c.ownLocal(s.Target) != nil:
		c.arithmetic(s.Op, result, c.operandIn(s.Target, result), s.Value)
	default:
		c.read(to, result)
		c.arithmetic(s.Op, result, operand{register: result}, s.Value)
	}
	c.line = s.Target.Span().Start.Line
	c.write(to, result)
}
