package locate

// This file finds which of a frame's locals its line uses, since those are the ones that explain an error.

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/internal/roblox/callstack"
)

// maxUses keeps the values of a long expression from hiding the error.
const maxUses = 8

// usedLocals returns their names, in the order of the code.
func (l *Locator) usedLocals(call callstack.Frame) []string {
	if len(call.Locals) == 0 {
		return nil
	}
	body, isParsed := l.parsed.Load(call.File)
	if !isParsed {
		script := l.index().inFile(call.File)
		if script == nil {
			return nil
		}
		body, _ = l.parsed.LoadOrStore(call.File, syntax.Parse(script.instance.Source()).Body)
	}
	search := usesSearch{line: int32(call.Line), locals: call.Locals}
	search.visit(body.(*syntax.Block), false)
	return search.names
}

type usesSearch struct {
	line   int32
	locals map[string]string
	names  []string
}

// visit looks at the part of a node that is on the line. With whole, it looks at the node's other lines too.
func (s *usesSearch) visit(root syntax.Node, whole bool) {
	syntax.Inspect(root, func(node syntax.Node) bool {
		if span := node.Span(); !whole && (s.line < span.Start.Line || s.line > span.End.Line) {
			return false
		}
		switch n := node.(type) {
		case *syntax.LocalExpr:
			s.add(n.Local.Name)
		case *syntax.FunctionExpr:
			s.visit(n.Body, false)
			return false
		case *syntax.CallExpr:
			// A call fails on the line that names its function, wherever its arguments are.
			isWhole := whole || n.Func.Span().End.Line == s.line
			if !s.isModule(n.Func) {
				s.visit(n.Func, isWhole)
			}
			for _, argument := range n.Args {
				s.visit(argument, isWhole)
			}
			return false
		}
		return true
	})
}

// isModule reports whether a callee is a field of a table of functions, such as Cart.total or world:Step.
// That table's text would be only a list of their names.
func (s *usesSearch) isModule(callee syntax.Expr) bool {
	switch e := callee.(type) {
	case *syntax.FieldExpr:
		return s.isModule(e.Object)
	case *syntax.LocalExpr:
		text := s.locals[e.Local.Name]
		return strings.HasPrefix(text, "{") && strings.Contains(text, "= <function>")
	}
	return false
}

// add leaves out what says nothing, such as Players = Players.
func (s *usesSearch) add(name string) {
	if text, hasValue := s.locals[name]; hasValue && text != name && len(s.names) < maxUses && !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
}
