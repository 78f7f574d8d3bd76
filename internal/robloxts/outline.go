package robloxts

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/syntax"
	"github.com/rbxls/rbxls/testing/discover"
)

// Tests returns the outermost blocks and tests of a spec, which need not be free of errors.
// It reads only tokens and brackets, since TypeScript's own parser is part of the project's code.
func Tests(source string) []*discover.Node {
	f := testFinder{tokens: tokenize(source)}
	f.matchBrackets()
	var root discover.Node
	f.search(0, len(f.tokens), &root, false, f.specFunction())
	return root.Children
}

type testFinder struct {
	tokens []token
	// closers has, for each opening bracket, the index of its match or else of the last token.
	closers map[int]int
	depth   int
}

var brackets = map[string]string{"(": ")", "[": "]", "{": "}"}

func (f *testFinder) matchBrackets() {
	f.closers = map[int]int{}
	var open []int
	for at := range f.tokens {
		if text := f.text(at); brackets[text] != "" {
			open = append(open, at)
			f.closers[at] = len(f.tokens) - 1
		} else if last := len(open) - 1; last >= 0 && text == brackets[f.text(open[last])] {
			f.closers[open[last]] = at
			open = open[:last]
		}
	}
}

// text returns "" for a string, and past either end.
func (f *testFinder) text(at int) string {
	if at < 0 || at >= len(f.tokens) || f.tokens[at].isString {
		return ""
	}
	return f.tokens[at].text
}

// specFunction returns where the function begins that a spec for TestEZ exports, or -1.
func (f *testFinder) specFunction() int {
	for at := range f.tokens {
		if f.text(at) == "export" && f.text(at+1) == "=" {
			return f.functionAt(at + 2)
		}
	}
	return -1
}

// functionAt returns the index of the `function` or `=>` of a function that begins at a token, or -1.
func (f *testFinder) functionAt(at int) int {
	for ; at < len(f.tokens) && !slices.Contains([]string{",", ";", ")", "}", "{"}, f.text(at)); at++ {
		if f.text(at) == "=>" || f.text(at) == "function" {
			return at
		}
		at = max(at, f.closers[at])
	}
	return -1
}

// endOfFunction takes an index from functionAt.
func (f *testFinder) endOfFunction(at int) int {
	isArrow := f.text(at) == "=>"
	for next := at + 1; next < len(f.tokens); next++ {
		if f.text(next) == "{" && (!isArrow || next == at+1) {
			return f.closers[next]
		}
		if isArrow && slices.Contains([]string{",", ";", ")", "}", "]", "const", "let"}, f.text(next)) {
			return next - 1
		}
		next = max(next, f.closers[next])
	}
	return len(f.tokens) - 1
}

// maxDepth bounds the recursion on a file of nothing but opening brackets.
const maxDepth = 200

// search looks between two tokens. Any function there but own is a helper, which any block may call.
func (f *testFinder) search(from, to int, parent *discover.Node, dynamic bool, own int) {
	helperEnd := -1
	for at := from; at < to; at++ {
		if text := f.text(at); (text == "=>" || text == "function") && at != own && at > helperEnd {
			helperEnd = f.endOfFunction(at)
		}
		if modifier, isMarker := discover.Marker(f.text(at)); isMarker && f.text(at+1) == "(" && f.text(at-1) != "." {
			parent.Modifier = modifier
		}
		node, open := f.declaration(at)
		if node == nil {
			continue
		}
		node.Dynamic = node.Dynamic || dynamic || at <= helperEnd
		parent.Children = append(parent.Children, node)
		at = f.closers[open]
		if node.Kind == discover.Describe && f.depth < maxDepth {
			f.depth++
			f.search(open+1, at, node, node.Dynamic, f.functionAt(f.endOfArgument(open+1)+2))
			f.depth--
		}
	}
}

// endOfArgument returns the last token of the argument that begins at a token.
func (f *testFinder) endOfArgument(at int) int {
	for at = max(at, f.closers[at]); at+1 < len(f.tokens) && f.text(at+1) != "," && f.text(at+1) != ")"; {
		at = max(at+1, f.closers[at+1])
	}
	return at
}

// declaration reads a call such as `it(`, `it.only(` or `describe.each(rows)(`, and returns the index of its last "(".
func (f *testFinder) declaration(start int) (_ *discover.Node, open int) {
	node := discover.Declares(f.text(start))
	if node == nil || f.text(start-1) == "." || f.text(start-1) == "function" {
		return nil, 0
	}
	open = start + 1
	for f.text(open) == "." {
		name := f.text(open + 1)
		open = f.afterTypeArguments(open + 2)
		if modifier, isVariant := discover.JestVariant(name); isVariant {
			node.Modifier = max(node.Modifier, modifier)
			continue
		}
		if name != "each" || f.text(open) != "(" {
			return nil, 0
		}
		node.Dynamic = true
		open = f.closers[open] + 1
	}
	// What is followed by a body or a type declares a method.
	if f.text(open) != "(" || f.closers[open] <= open+1 || f.text(f.closers[open]+1) == "{" || f.text(open+2) == ":" {
		return nil, 0
	}
	first, last := f.tokens[open+1], f.endOfArgument(open+1)
	if first.isString && first.isConstant && last == open+1 {
		node.Phrase = first.text
	} else {
		node.Dynamic = true
	}
	node.Range = syntax.Range{Start: f.tokens[start].Start, End: f.tokens[f.closers[open]].End}
	node.PhraseRange = syntax.Range{Start: first.Start, End: f.tokens[last].End}
	node.Line = int(node.Range.Start.Line)
	return node, open
}

func (f *testFinder) afterTypeArguments(at int) int {
	for depth := 0; f.text(at) == "<" || depth > 0 && at < len(f.tokens); at++ {
		if f.text(at) == "<" {
			depth++
		} else if f.text(at) == ">" {
			depth--
		}
	}
	return at
}
