package discover

import "github.com/rbxls/rbxls/internal/luau/syntax"

// Kind is a block of tests, or a test.
type Kind uint8

// The kinds of node.
const (
	Describe Kind = iota
	It
)

// Modifier is whether a node is focused or skipped.
type Modifier uint8

// The modifiers. FIXME counts as Skip.
const (
	None Modifier = iota
	Skip
	Focus
)

// Node is one call of `describe` or `it`, in any of their spellings.
type Node struct {
	Kind     Kind
	Modifier Modifier
	// Phrase is empty when it is not constant.
	Phrase string
	// Dynamic is set when only a run can tell the node's full name: its phrase
	// is not constant, or it is in a helper function that any block may
	// call, or it lies within such a node.
	Dynamic     bool
	Range       syntax.Range // the whole call
	Line        int          // the one that a stack shows for the call
	PhraseRange syntax.Range
	Children    []*Node
}

type declaration struct {
	kind     Kind
	modifier Modifier
}

var declarations = map[string]declaration{
	"describe":      {Describe, None},
	"describeSKIP":  {Describe, Skip},
	"xdescribe":     {Describe, Skip},
	"describeFOCUS": {Describe, Focus},
	"fdescribe":     {Describe, Focus},
	"it":            {It, None},
	"itSKIP":        {It, Skip},
	"itFIXME":       {It, Skip},
	"xit":           {It, Skip},
	"itFOCUS":       {It, Focus},
	"fit":           {It, Focus},
	"test":          {It, None},
	"xtest":         {It, Skip},
}

// markers are the calls that modify the block they are in.
var markers = map[string]Modifier{"SKIP": Skip, "FIXME": Skip, "FOCUS": Focus}

// Tests returns the outermost blocks and tests of a spec, in source order.
func Tests(file *syntax.File) []*Node {
	finder := testFinder{values: newValues(file)}
	finder.spec = finder.ask().certain(returned(file.Body))
	var root Node
	finder.search(file.Body, &root, false)
	return root.Children
}

type testFinder struct {
	*values
	spec syntax.Expr // the function that the module returns
}

func (f *testFinder) search(within syntax.Node, parent *Node, dynamic bool) {
	syntax.Inspect(within, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionExpr:
			f.search(n.Body, parent, dynamic || n != f.spec)
			return false
		case *syntax.CallExpr:
			return !f.declare(n, parent, dynamic)
		}
		return true
	})
}

// declare adds what a call declares to parent, and reports whether there was anything.
func (f *testFinder) declare(call *syntax.CallExpr, parent *Node, dynamic bool) bool {
	if modifier, ok := markers[f.calleeName(call.Func)]; ok {
		parent.Modifier = modifier
	}
	declared, isEach, ok := f.declarer(call.Func)
	if !ok || len(call.Args) == 0 {
		return false
	}
	phrase, constant := f.ask().text(call.Args[0])
	node := &Node{
		Kind: declared.kind, Modifier: declared.modifier, Phrase: phrase, Dynamic: dynamic || !constant || isEach,
		Range: call.Range, Line: int(call.Func.Span().End.Line), PhraseRange: call.Args[0].Span(),
	}
	parent.Children = append(parent.Children, node)
	if node.Kind == Describe && len(call.Args) > 1 {
		var body syntax.Node = call.Args[1]
		if function, ok := body.(*syntax.FunctionExpr); ok {
			body = function.Body
		}
		f.search(body, node, node.Dynamic)
	}
	return true
}

// calleeName names the function that is called, seeing through aliases such as
// `local it = getfenv().it`, which typed specs use to declare TestEZ's globals.
func (f *testFinder) calleeName(callee syntax.Expr) string {
	value := f.ask().certain(callee)
	object, name := f.member(value)
	if object == nil {
		// Jest's `test` is never a global, and is a likely name for anything.
		name = variableName(value)
		if name == "test" {
			return ""
		}
		return name
	}
	call, isCall := f.certain(object).(*syntax.CallExpr)
	if isCall && variableName(call.Func) == "getfenv" || name == variableName(callee) || variableName(object) == jestGlobals {
		return name
	}
	return ""
}
