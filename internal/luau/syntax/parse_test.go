package syntax

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, source string) *File {
	t.Helper()
	file := Parse(source)
	if len(file.Errors) > 0 {
		t.Fatalf("%q: %v", source, file.Errors)
	}
	return file
}

func collect[N Node](file *File) (found []N) {
	Inspect(file.Body, func(node Node) bool {
		if n, ok := node.(N); ok {
			found = append(found, n)
		}
		return true
	})
	return found
}

// excerpt returns the text of a node of one-line source.
func excerpt(source string, node Node) string {
	return source[node.Span().Start.Column:node.Span().End.Column]
}

func TestGrouping(t *testing.T) {
	var group func(source string, expr Expr) string
	group = func(source string, expr Expr) string {
		switch e := expr.(type) {
		case *BinaryExpr:
			return "[" + group(source, e.Left) + source[e.Left.Span().End.Column:e.Right.Span().Start.Column] + group(source, e.Right) + "]"
		case *UnaryExpr:
			return "[" + source[e.Start.Column:e.Operand.Span().Start.Column] + group(source, e.Operand) + "]"
		}
		return excerpt(source, expr)
	}
	for _, want := range []string{
		"[[a-b]-c]", "[a+[b*c]]", "[[[a//b]%c]/d]", "[a^[b^c]]", "[a..[b..c]]", "[[a+b]..[c+d]]",
		"[-[a^b]]", "[a^[-[b^c]]]", "[[-a]*b]", "[[not a]==b]", "[[#a]+1]", "[[a<b]==c]", "[a<[b..c]]",
		"[a or [b and [c~=d]]]", "[[a and b] or c]", "[a+b::T]", "[-a::T]", "[a+if b then c else d+e]",
	} {
		source := "return " + strings.NewReplacer("[", "", "]", "").Replace(want)
		if got := group(source, collect[*ReturnStat](mustParse(t, source))[0].Values[0]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOperators(t *testing.T) {
	for op, spelling := range strings.Fields("+ - * / // % ^ .. ~= == < <= > >= and or") {
		want := BinaryOp(op)
		if got := collect[*BinaryExpr](mustParse(t, "x = a "+spelling+" b"))[0].Op; got != want {
			t.Errorf("%s is %d, want %d", spelling, got, want)
		}
		if want > Concat {
			continue
		}
		if got := collect[*CompoundAssignStat](mustParse(t, "x "+spelling+"= b"))[0].Op; got != want {
			t.Errorf("%s= is %d, want %d", spelling, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for source, want := range map[string]float64{
		"0": 0, "010": 10, "1.": 1, ".5": 0.5, "1e3": 1000, "1E-2": 0.01, "1_000.2_5": 1000.25, "0xfF": 255, "0X_10": 16,
		"0b101": 5, "0B1_0": 2, "1e999": math.Inf(1), "0xfffffffffffffffff": 1 << 64, "9007199254740993": 1 << 53,
	} {
		if got := collect[*NumberExpr](mustParse(t, "x="+source))[0].Value; got != want {
			t.Errorf("%s is %v, want %v", source, got, want)
		}
	}
}

func TestStrings(t *testing.T) {
	for source, want := range map[string]string{
		`""`: "", `'a"b'`: `a"b`, `"\a\b\f\n\r\t\v\\\"\q"`: "\a\b\f\n\r\t\v\\\"q", `"\0\65\0651\255"`: "\x00AA1\xff",
		`"\x41\xfF1"`: "A\xff1", `"\u{41}\u{e9}\u{10FFFF}"`: "Aé\U0010ffff", `"\u{D800}"`: "\xed\xa0\x80",
		"'a\\\nb'": "a\nb", "'a\\\r\nb'": "a\nb", "'a\\z \r\n\t b'": "ab", "`\\{a}\\``": "{a}`",
		"[[\na\\n]]": `a\n`, "[[\r\na\r\nb\rc]]": "a\nb\rc", "[==[]]]=]]==]": "]]]=]", "[[\n\n]]": "\n",
	} {
		if got := collect[*StringExpr](mustParse(t, "x="+source))[0].Value; got != want {
			t.Errorf("%s is %q, want %q", source, got, want)
		}
	}
	nested := collect[*InterpolatedExpr](mustParse(t, "x=`a\\n{ {b} }{`c{d}`}e`"))
	if !slices.Equal(nested[0].Strings, []string{"a\n", "", "e"}) || !slices.Equal(nested[1].Strings, []string{"c", ""}) {
		t.Errorf("got %q and %q", nested[0].Strings, nested[1].Strings)
	}
}

func TestFunctionNames(t *testing.T) {
	for source, want := range map[string]string{
		"local function a() end": "a", "const function a() end": "a", "function a() end": "a", "function a.b.c() end": "c",
		"function a.b:c() end": "c", "x = {a = function() end}": "a", "x = {a = @native function() end}": "a",
		"local a = function() end": "", "a.b = function() end": "", "x = {['a'] = function() end}": "",
		"x = {a = (function() end)}": "", "x = {a = function() end :: any}": "",
	} {
		if got := collect[*FunctionExpr](mustParse(t, source))[0].Name; got != want {
			t.Errorf("%s is named %q, want %q", source, got, want)
		}
	}
}

// Each case ends in a use of x, described as: index, function depth, loop depth, flags.
func TestResolution(t *testing.T) {
	for source, want := range map[string]string{
		"local x = x":                                       "global",
		"local x local x = x":                               "0 0 0",
		"local x do local x end return x":                   "0 0 0",
		"do local x end return x":                           "global",
		"local x, x return x":                               "1 0 0",
		"local function x() return x end":                   "0 0 0 captured",
		"for x = 1, x do end":                               "global",
		"for _, x in a do return x end":                     "1 0 1",
		"while a do repeat local x until x end":             "0 0 2",
		"repeat local x until a return x":                   "global",
		"while a do function f(x) return x end end":         "0 1 0",
		"function a:b(x) return x end":                      "1 1 0",
		"const x = 1 return x":                              "0 0 0 const",
		"local x a, x = 1":                                  "0 0 0 assigned",
		"local x x += 1":                                    "0 0 0 assigned",
		"local x function x() end":                          "0 0 0 assigned",
		"local x x.y = 1 function x.z() end":                "0 0 0",
		"local x f(function() f(function() x = 1 end) end)": "0 0 0 assigned captured",
		"local x function f() type T = typeof(x) end f(x)":  "0 0 0",
		"local x type T = typeof(function() x = 1 end) x()": "0 0 0",
	} {
		got := ""
		for _, expr := range collect[Expr](mustParse(t, source)) {
			switch use := expr.(type) {
			case *GlobalExpr:
				if use.Name == "x" {
					got = "global"
				}
			case *LocalExpr:
				x := use.Local
				got = fmt.Sprint(x.Index, x.FunctionDepth, x.LoopDepth) +
					flag(x.Const, "const") + flag(x.Assigned, "assigned") + flag(x.Captured, "captured")
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func flag(set bool, name string) string {
	if set {
		return " " + name
	}
	return ""
}

func TestContextualKeywordIsNoUseOfALocal(t *testing.T) {
	file := mustParse(t, "local type = type function f() type T = U end")
	if collect[*LocalStat](file)[0].Locals[0].Captured {
		t.Error("the keyword captured the local")
	}
}

func TestRecovery(t *testing.T) {
	for _, broken := range []string{
		"local = 1", "local x =", "x.", "x:", "f(a b c)", "f(a, 'b", "x = {a b}", "x = `{a", "x = `{a b}`", "x = a != b",
		"end", "return 1", "if a b() end", "for i = 1 do end", "type T = {a: }", "local x: = 1", "x = 1..2", "@wrong", "é é é",
		"function f( end", "range.end = 1",
	} {
		file := Parse(broken + "\nlocal ok = {}\nafter()\nwrong wrong\n")
		calls := collect[*CallStat](file)
		if len(calls) == 0 || calls[len(calls)-1].Start.Line != 3 {
			t.Errorf("%q hides the call after it", broken)
		}
		if n := len(file.Errors); n < 2 || n > 3 || file.Errors[n-1].Start.Line != 4 {
			t.Errorf("%q gives %v", broken, file.Errors)
		}
	}
	if got := len(Parse(strings.Repeat("?\n", 1000)).Errors); got != maxErrors {
		t.Errorf("got %d errors, want %d", got, maxErrors)
	}
	if got := len(Parse(strings.Repeat("? ", 2*maxRepeatedErrors) + "\n?").Errors); got != 1 {
		t.Errorf("the parse went on past a line of endless errors, and found %d", got)
	}
}

const sample = `--!strict
local Stack = {}
export type Stack<T, U... = ...any> = typeof(setmetatable({} :: { read items: { T }, [string]: (U...) -> T? }, Stack))
@[deprecated { use = "push" }]
function Stack:add<T>(item: T, ...: number): (boolean, string?)
	const limit = if self.limit then self.limit elseif big then 0xff else 1e3
	for index, value in self.items do
		if value == item then continue elseif index > limit then break else self.size += 1 end
	end
	for i = #self.items, 1, -1 do repeat local done = visit<<T>>(self.items[i], ...) until done end
	while not self.ready do wait "a\tb" end
	return true, ` + "`{item} of {limit // 2}`" + `
end
`

func FuzzParse(f *testing.F) {
	for end := 0; end < len(sample); end += 7 {
		f.Add(sample[:end])
		f.Add(sample[end:])
	}
	f.Fuzz(func(t *testing.T, source string) {
		file := Parse(source)
		lines := strings.Split(source, "\n")
		checkRange := func(node Node) {
			r := node.Span()
			if r.End.Before(r.Start) || r.Start.Line < 1 || int(r.End.Line) > len(lines) || int(r.End.Column) > len(lines[r.End.Line-1]) {
				t.Errorf("%T has the range %v", node, r)
			}
		}
		for _, err := range file.Errors {
			checkRange(err)
		}
		for _, node := range collect[Node](file) {
			checkRange(node)
			switch n := node.(type) {
			case *BadExpr, *BadStat:
				if len(file.Errors) == 0 {
					t.Errorf("%T without an error", n)
				}
			case *LocalExpr:
				if int(n.Local.Index) >= file.Locals {
					t.Errorf("local %d of %d", n.Local.Index, file.Locals)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat("do\n"+sample+"end\n", 20)
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		if errors := Parse(source).Errors; len(errors) > 0 {
			b.Fatal(errors)
		}
	}
}
