package discover

import (
	"strings"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

const jestGlobals = "JestGlobals"

// UsesJest reports whether a module imports Jest's globals, by Wally's name for them or npm's.
func UsesJest(source string) bool {
	return strings.Contains(source, jestGlobals) || strings.Contains(source, "jest-globals")
}

// JestCalls counts a script's calls of Jest's runCLI.
func JestCalls(file *syntax.File) (calls int) {
	v := newValues(file)
	eachCalled(file, func(function syntax.Expr) {
		if _, name := v.ask().member(v.certain(function)); name == "runCLI" {
			calls++
		}
	})
	return calls
}

// ReturnsFunction reports whether a module is a spec of TestEZ's kind: surely, or as far as syntax can tell.
func ReturnsFunction(file *syntax.File) (surely, perhaps bool) {
	switch newValues(file).ask().certain(returned(file.Body)).(type) {
	case *syntax.FunctionExpr:
		return true, true
	case nil, *syntax.TableExpr, *syntax.NilExpr:
		return false, false
	}
	return false, true
}

var jestVariants = map[string]Modifier{"only": Focus, "skip": Skip, "todo": Skip, "failing": None, "concurrent": None}

// declarer reads a callee such as `it`, `it.only` or `describe.skip.each(rows)`.
// isEach is set when the phrase is a template for a name to each row.
func (f *testFinder) declarer(callee syntax.Expr) (declared declaration, isEach, ok bool) {
	if rows, isCall := f.ask().certain(callee).(*syntax.CallExpr); isCall {
		object, name := f.member(f.certain(rows.Func))
		if name != "each" {
			return declared, false, false
		}
		callee = object
		isEach = true
	}
	modifier := None
	for range jestVariants {
		object, name := f.ask().member(f.certain(callee))
		variant, isVariant := jestVariants[name]
		if !isVariant {
			break
		}
		callee = object
		modifier = max(modifier, variant)
	}
	declared, ok = declarations[f.calleeName(callee)]
	declared.modifier = max(declared.modifier, modifier)
	return declared, isEach, ok
}
