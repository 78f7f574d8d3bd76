// Package compile turns a syntax tree into bytecode, in one pass.
//
// Scripts can observe more of a compiler than its results: the line that an
// error names, the order in which a table iterates, whether two closures are
// equal. Those choices follow the reference compiler at its default level.
package compile

import (
	"fmt"

	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// The reference compiler's limits for one function.
const (
	maxLocals    = 200
	maxUpvalues  = 200
	maxRegisters = 255
)

// File compiles a file, or returns the first error in it.
func File(file *syntax.File, counting Counting) (chunk *bytecode.Chunk, failure *syntax.Error) {
	if len(file.Errors) > 0 {
		return nil, &file.Errors[0]
	}
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case *syntax.Error:
			chunk = nil
			failure = raised
		default:
			panic(raised)
		}
	}()
	c := &compiler{variables: make([]variable, file.Locals), counters: newCounters(file, counting)}
	main, _ := c.function(&syntax.FunctionExpr{Range: file.Body.Range, Vararg: true, Body: file.Body})
	return &bytecode.Chunk{Main: main, UsesSetfenv: c.usesSetfenv, Counted: c.counted, Counters: c.details}, nil
}

type compiler struct {
	*builder               // of the function being compiled
	variables   []variable // by syntax.Local.Index
	predicting  prediction
	usesSetfenv bool
	counters
}

func fail(at syntax.Node, format string, args ...any) {
	panic(&syntax.Error{Range: at.Span(), Message: fmt.Sprintf(format, args...)})
}

// function compiles a function, and returns it with the variables that it captures.
func (c *compiler) function(literal *syntax.FunctionExpr) (*bytecode.Function, []*syntax.Local) {
	outer := c.builder
	c.builder = newBuilder(literal)
	c.emit(bytecode.Instruction{Op: bytecode.Enter})
	for _, param := range literal.Params {
		c.declare(param, c.reserve(param, 1))
	}
	c.countEntry(literal, outer == nil)
	for _, stat := range literal.Body.Stats {
		c.stat(stat)
	}
	c.line = literal.End.Line
	c.countForTiming(bytecode.FunctionExit)
	c.emit(bytecode.Instruction{Op: bytecode.Return})
	done := c.builder
	c.builder = outer
	return done.finish(), done.upvalues
}

// closure compiles a function literal into a register, and reports whether its closures may be shared.
// self is the local that it initialises, if that is known to it.
func (c *compiler) closure(literal *syntax.FunctionExpr, target uint8, self *syntax.Local) bool {
	fn, captured := c.function(literal)
	fn.Shareable = true
	for _, local := range captured {
		variable := c.variable(local)
		if variable.owner == c.builder {
			fn.Captures = append(fn.Captures, bytecode.Capture{Name: local.Name, Index: variable.register})
		} else {
			fn.Captures = append(fn.Captures, bytecode.Capture{Name: local.Name, FromUpvalue: true, Index: uint8(c.upvalue(local))})
		}
		topLevel := local.FunctionDepth == 0 && local.LoopDepth == 0
		if local.Assigned || !topLevel && !variable.sharedFunction && local != self {
			fn.Shareable = false
		}
	}
	c.emit(bytecode.Instruction{Op: bytecode.NewClosure, A: target, D: int32(len(c.out.Children))})
	c.out.Children = append(c.out.Children, fn)
	return fn.Shareable
}
