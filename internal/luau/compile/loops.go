package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// loop collects the jumps out of a loop's body.
type loop struct {
	outer             *loop
	breaks, continues []jump
}

func (c *compiler) openLoop() { c.loop = &loop{outer: c.loop} }

func (c *compiler) closeLoop() {
	c.patchToHere(c.loop.breaks...)
	c.loop = c.loop.outer
}

// loopBody compiles a body and patches its continues, for instructions on the given line.
func (c *compiler) loopBody(body *syntax.Block, line int32) {
	c.block(body)
	c.patchToHere(c.loop.continues...)
	c.line = line
	c.countForTiming(bytecode.LoopTest)
}

func (c *compiler) whileStat(s *syntax.WhileStat) {
	c.openLoop()
	start := c.here()
	c.loop.breaks = c.jumpsWhen(s.Condition, false)
	c.loopBody(s.Body, s.Condition.Span().Start.Line)
	c.aim(c.emitAlways(bytecode.Loop, 0), start)
	c.closeLoop()
}

func (c *compiler) repeatStat(s *syntax.RepeatStat) {
	c.openLoop()
	start := c.here()
	var skippable []syntax.Stat // those after the first continue
	for i, stat := range s.Body.Stats {
		c.stat(stat)
		if skippable == nil && len(c.loop.continues) > 0 {
			skippable = s.Body.Stats[i+1:]
		}
	}
	if len(skippable) > 0 {
		refuseSkippedLocals(s.Condition, skippable[0].Span().Start, c.out.Code[c.loop.continues[0].from].Line)
	}
	c.patchToHere(c.loop.continues...)
	c.line = s.Condition.Span().Start.Line
	c.countForTiming(bytecode.LoopTest)
	c.loop.breaks = append(c.loop.breaks, c.jumpsWhen(s.Condition, true)...)
	c.aim(c.emitAlways(bytecode.Loop, 0), start)
	c.closeLoop()
}

// refuseSkippedLocals fails when an until condition uses a local that the body declares from this position on.
func refuseSkippedLocals(condition syntax.Expr, from syntax.Position, continueLine int32) {
	syntax.Inspect(condition, func(node syntax.Node) bool {
		if use, ok := node.(*syntax.LocalExpr); ok && !use.Local.Start.Before(from) && use.Local.Start.Before(condition.Span().Start) {
			fail(condition, "Local %s used in the repeat..until condition is undefined because continue statement on line %d jumps over it",
				use.Local.Name, continueLine)
		}
		return true
	})
}

func (c *compiler) forStat(s *syntax.ForStat) {
	c.noteLoop(s)
	limit := c.reserve(s, 3)
	step, index := limit+1, limit+2
	c.fresh(s.From, index)
	c.fresh(s.To, limit)
	if s.Step != nil {
		c.fresh(s.Step, step)
	} else {
		c.load(step, numberConstant(1))
	}
	c.openLoop()
	c.loop.breaks = append(c.loop.breaks, c.emitAlways(bytecode.ForStart, limit))
	start := c.here()
	if s.Local.Assigned { // the body's changes must not reach the count
		counted := index
		index = c.reserve(s, 1)
		c.move(index, counted)
	}
	c.declare(s.Local, index)
	c.loopBody(s.Body, s.Start.Line)
	c.aim(c.emitAlways(bytecode.ForNext, limit), start)
	c.closeLoop()
}

func (c *compiler) forInStat(s *syntax.ForInStat) {
	iterator := c.exactly(s, s.Values, 3)
	first := c.reserve(s, max(len(s.Locals), 3)) // the call needs three
	count := uint8(len(s.Locals))
	c.openLoop()
	enter := c.emitAlways(bytecode.IterateStart, iterator)
	start := c.here()
	for i, local := range s.Locals {
		c.declare(local, first+uint8(i))
	}
	c.loopBody(s.Body, s.Start.Line)
	c.patchToHere(enter)
	next := c.emitJump(bytecode.Instruction{Op: bytecode.IterateNext, A: iterator, C: count}, true)
	c.aim(next, start)
	c.emit(bytecode.Instruction{Op: bytecode.Call, A: first, B: 2, C: count})
	c.aim(c.emitAlways(bytecode.IterateTest, iterator), start)
	c.patchToHere(jump{from: next.from, whenHolds: false})
	c.closeLoop()
}
