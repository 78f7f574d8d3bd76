package compile

import (
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// Counting is which Count instructions the code gets.
type Counting uint8

// The levels of counting.
const (
	CountNothing Counting = iota
	CountStatements
	CountBranches // statements, functions and branches
	CountCalls    // statements, functions and their exits, and the tests of loops
)

// counters is what has been counted in a file so far.
type counters struct {
	counting Counting
	counted  []int32
	details  []bytecode.Counter
	names    map[*syntax.FunctionExpr]string
	// choices has each `elseif` and each inner `and` or `or`, with the choice that it continues.
	choices    map[syntax.Node]int
	lastChoice int
}

func newCounters(file *syntax.File, counting Counting) counters {
	if counting <= CountStatements {
		return counters{counting: counting}
	}
	return counters{counting: counting, names: functionNames(file), choices: map[syntax.Node]int{}}
}

func (c *compiler) count(counter bytecode.Counter, line int32, code syntax.Node) {
	c.emit(bytecode.Instruction{Op: bytecode.Count, D: int32(len(c.counted))})
	c.out.Counts++
	c.counted = append(c.counted, line)
	if c.counting > CountStatements {
		counter.Start = bytecode.Position(code.Span().Start)
		counter.End = bytecode.Position(code.Span().End)
		c.details = append(c.details, counter)
	}
}

func (c *compiler) countStatement(s syntax.Stat) {
	switch s.(type) {
	case *syntax.Block, *syntax.TypeStat: // nothing of their own runs
	default:
		c.count(bytecode.Counter{Kind: bytecode.Statement}, c.line, s)
	}
}

func (c *compiler) countEntry(literal *syntax.FunctionExpr, isFile bool) {
	if c.counting <= CountStatements {
		return
	}
	counter := bytecode.Counter{Kind: bytecode.FunctionEntry, Name: c.names[literal]}
	if isFile {
		counter.Kind = bytecode.FileEntry
	}
	c.count(counter, literal.Start.Line, literal)
}

// countForTiming marks a place where a line that has begun already goes on.
func (c *compiler) countForTiming(kind bytecode.CounterKind) {
	if c.counting == CountCalls {
		c.count(bytecode.Counter{Kind: kind}, c.line, syntax.Range{})
	}
}

// countBranch counts the code that comes next as one branch of an `if`, an `and` or an `or`.
func (c *compiler) countBranch(kind bytecode.CounterKind, of, code syntax.Node) {
	if c.counting != CountBranches {
		return
	}
	if c.choices[of] == 0 {
		c.lastChoice++
		c.choices[of] = c.lastChoice
	}
	if continuesChoice(kind, code) {
		c.choices[code] = c.choices[of]
		return
	}
	line := of.Span().Start.Line
	if kind == bytecode.Else || kind == bytecode.Operand {
		line = code.Span().Start.Line
	}
	c.count(bytecode.Counter{Kind: kind, Choice: c.choices[of]}, line, code)
}

// continuesChoice reports whether a branch's code has branches of the same choice, which count instead.
func continuesChoice(kind bytecode.CounterKind, code syntax.Node) bool {
	switch code := code.(type) {
	case *syntax.IfStat, *syntax.IfExpr:
		return kind == bytecode.Else
	case *syntax.BinaryExpr:
		return kind == bytecode.Operand && isLogical(code)
	}
	return false
}

// countedOperand returns an operand of `and` or `or`, after its counter.
func (c *compiler) countedOperand(of *syntax.BinaryExpr, side syntax.Expr) syntax.Expr {
	c.countBranch(bytecode.Operand, of, bare(side))
	return side
}

// countMissingElse ends an `if` that has no `else`, with a counter that only the given jumps reach.
func (c *compiler) countMissingElse(s *syntax.IfStat, otherwise []jump) {
	end := c.emitAlways(bytecode.Jump, 0)
	c.out.Counts++ // plain code has no such jump
	c.patchToHere(otherwise...)
	c.countBranch(bytecode.MissingElse, s, s.Condition)
	c.patchToHere(end)
}

// functionNames names each function literal after what it is declared as or assigned to.
func functionNames(file *syntax.File) map[*syntax.FunctionExpr]string {
	names := map[*syntax.FunctionExpr]string{}
	name := func(value syntax.Expr, name string) {
		if literal, ok := bare(value).(*syntax.FunctionExpr); ok {
			names[literal] = name
		}
	}
	syntax.Inspect(file.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.LocalFunctionStat:
			name(node.Func, node.Local.Name)
		case *syntax.FunctionStat:
			name(node.Func, dottedName(node.Target))
		case *syntax.LocalStat:
			for i := range min(len(node.Locals), len(node.Values)) {
				name(node.Values[i], node.Locals[i].Name)
			}
		case *syntax.AssignStat:
			for i := range min(len(node.Targets), len(node.Values)) {
				name(node.Values[i], dottedName(node.Targets[i]))
			}
		case *syntax.TableExpr:
			for _, item := range node.Items {
				if item.Kind == syntax.RecordItem {
					name(item.Value, item.Key.(*syntax.StringExpr).Value)
				}
			}
		}
		return true
	})
	return names
}

// dottedName returns the names at the end of an expression, such as a.b:c.
func dottedName(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.LocalExpr:
		return e.Local.Name
	case *syntax.GlobalExpr:
		return e.Name
	case *syntax.FieldExpr:
		object := dottedName(e.Object)
		switch {
		case object == "":
			return e.Name
		case e.Colon:
			return object + ":" + e.Name
		}
		return object + "." + e.Name
	}
	return ""
}
