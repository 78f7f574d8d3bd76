package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

func (c *compiler) block(block *syntax.Block) {
	outer := c.openScope()
	for _, stat := range block.Stats {
		c.stat(stat)
	}
	c.closeScope(outer)
}

func (c *compiler) stat(s syntax.Stat) {
	c.line = s.Span().Start.Line
	if c.counting != CountNothing {
		c.countStatement(s)
	}
	outer := c.openScope()
	switch s := s.(type) {
	case *syntax.LocalStat:
		c.localStat(s)
		return
	case *syntax.LocalFunctionStat:
		c.localFunction(s)
		return
	case *syntax.Block:
		c.block(s)
	case *syntax.AssignStat:
		c.assign(s)
	case *syntax.CompoundAssignStat:
		c.compoundAssign(s)
	case *syntax.FunctionStat:
		c.assignOne(s.Target, s.Func)
	case *syntax.CallStat:
		c.callStat(s.Call)
	case *syntax.IfStat:
		c.ifStat(s)
	case *syntax.ReturnStat:
		c.returnStat(s)
	case *syntax.WhileStat:
		c.whileStat(s)
	case *syntax.RepeatStat:
		c.repeatStat(s)
	case *syntax.ForStat:
		c.forStat(s)
	case *syntax.ForInStat:
		c.forInStat(s)
	case *syntax.BreakStat:
		c.loop.breaks = append(c.loop.breaks, c.emitAlways(bytecode.Jump, 0))
	case *syntax.ContinueStat:
		c.loop.continues = append(c.loop.continues, c.emitAlways(bytecode.Jump, 0))
	}
	c.closeScope(outer)
}

func (c *compiler) localStat(s *syntax.LocalStat) {
	if c.declareConstants(s) {
		return
	}
	c.noteAliases(s)
	if len(s.Locals) == 1 && len(s.Values) == 1 {
		if literal, ok := s.Values[0].(*syntax.FunctionExpr); ok {
			register := c.reserve(s, 1)
			c.variable(s.Locals[0]).sharedFunction = c.closure(literal, register, nil)
			c.declare(s.Locals[0], register)
			return
		}
		c.predictShape(s.Locals[0], s.Values[0])
	}
	first := c.exactly(s, s.Values, len(s.Locals))
	for i, local := range s.Locals {
		c.declare(local, first+uint8(i))
	}
}

// declareConstants handles a statement whose locals all keep a value that is known now.
func (c *compiler) declareConstants(s *syntax.LocalStat) bool {
	if len(s.Values) > len(s.Locals) {
		return false
	}
	for i, local := range s.Locals {
		if local.Assigned {
			return false
		}
		if i < len(s.Values) {
			if _, ok := c.fold(s.Values[i]); !ok {
				return false
			}
		}
	}
	for i, local := range s.Locals {
		var constant bytecode.Constant
		if i < len(s.Values) {
			constant, _ = c.fold(s.Values[i])
		}
		c.variable(local).constant = &constant
		c.name(local, bytecode.Local{Constant: &constant})
	}
	return true
}

func (c *compiler) localFunction(s *syntax.LocalFunctionStat) {
	register := c.reserve(s, 1)
	if !isBoxed(s.Local) {
		c.declare(s.Local, register)
		c.variable(s.Local).sharedFunction = c.closure(s.Func, register, s.Local)
		return
	}
	c.load(register, bytecode.Constant{})
	c.declare(s.Local, register)
	c.writeLocal(s.Local, c.value(s.Func))
	c.top = int(register) + 1
}

func (c *compiler) ifStat(s *syntax.IfStat) {
	otherwise := c.jumpsWhen(s.Condition, false)
	c.countBranch(bytecode.Then, s, s.Then)
	c.block(s.Then)
	if s.Else == nil && c.counting == CountBranches {
		c.countMissingElse(s, otherwise)
		return
	}
	if s.Else == nil {
		c.patchToHere(otherwise...)
		return
	}
	end := c.emitAlways(bytecode.Jump, 0)
	c.patchToHere(otherwise...)
	c.countBranch(bytecode.Else, s, s.Else)
	c.stat(s.Else)
	c.patchToHere(end)
}

func (c *compiler) returnStat(s *syntax.ReturnStat) {
	if len(s.Values) == 1 {
		if register, ok := c.plainRegister(s.Values[0]); ok {
			c.countForTiming(bytecode.FunctionExit)
			c.emit(bytecode.Instruction{Op: bytecode.Return, A: register, B: 1})
			return
		}
	}
	var first uint8
	if len(s.Values) > 0 {
		first = uint8(c.top)
	}
	count := c.list(s.Values)
	c.countForTiming(bytecode.FunctionExit)
	c.emit(bytecode.Instruction{Op: bytecode.Return, A: first, B: count})
}
