package discover

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau/syntax"
)

// outline writes a block as phrase{...}, with - for Skip, ! for Focus and ? for Dynamic.
func outline(nodes []*Node) string {
	var parts []string
	for _, node := range nodes {
		part := [...]string{Skip: "-", Focus: "!"}[node.Modifier] + node.Phrase
		if node.Dynamic {
			part += "?"
		}
		if node.Kind == Describe {
			part += "{" + outline(node.Children) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestTests(t *testing.T) {
	check := func(body, want string) {
		t.Helper()
		if got := outline(Tests(syntax.Parse("return function()\n" + body + "\nend"))); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", body, got, want)
		}
	}
	check(`it("a", f) describe("b", function() it("c", f) describe("d", function() end) end) it("e", f)`, "a b{c d{}} e")
	check(`itSKIP("a", f) xit("b", f) itFIXME("c", f) itFOCUS("d", f) fit("e", f)`, "-a -b -c !d !e")
	check(`describeSKIP("a", f) xdescribe("b", f) describeFOCUS("c", f) fdescribe("d", f)`, "-a{} -b{} !c{} !d{}")
	check(`describe("a", function() SKIP() end) describe("b", function() FOCUS() end) describe("c", function() FIXME("x") end)`, "-a{} !b{} -c{}")
	check(`it("a" .. ("b" :: string) .. 3, f) it([[c]], f)`, "ab3 c")
	check("local n = 'x' const m = n .. 'y' it(`{m} {2}`, f)", "xy 2")
	check(`local n = "x" n ..= "y" it(n, f)`, "?")
	check(`it("a" .. 0.1, f) it(("%d"):format(1), f)`, "? ?")
	check(`for i = 1, 3 do describe("n" .. i, function() it("a", f) end) it("b", f) end`, "?{a?} b")
	check(`if x then it("a", f) else it("b", f) end`, "a b")
	check(`local function shared() it("a", f) end describe("b", shared)`, "a? b{}")
	check(`describe("a", wrap(function() it("b", f) end))`, "a{b?}")
	check(`local it = getfenv().it local env = getfenv() local group = env["describe"] it("a", f) group("b", f)`, "a b{}")
	check(`local test = it test("a", f) local it = Globals.it it("b", f)`, "a b")
	check(`local function it() end it("a", f) camera.fit("b", f) camera:describe("c") fit()`, "")
	check(`it("a", function() it("b", f) end) -- it("c", f)`, "a")
	check("it('a', function() local x = end)\nit('b', function() x. end)\nit('c', f)", "a b c")
	check(`local a = "x"`+strings.Repeat(" local a = a .. a", 100)+" it(a, f)", "?")

	if got := outline(Tests(syntax.Parse(`local function spec() it("a", f) end return spec`))); got != "a" {
		t.Errorf("a spec returned by name gives %s", got)
	}
}

func TestRanges(t *testing.T) {
	node := Tests(syntax.Parse("return function()\n\tit(name .. 1, function()\n\tend)\nend"))[0]
	if got, want := fmt.Sprint(node.Range, node.PhraseRange), "{{2 1} {3 5}} {{2 4} {2 13}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRunner(t *testing.T) {
	check := func(source, want string) {
		t.Helper()
		got := "no"
		if paths, calls := Runner(syntax.Parse(source)); calls > 0 {
			got = fmt.Sprint(paths)
		}
		if got != want {
			t.Errorf("%s\n got: %s\nwant: %s", source, got, want)
		}
	}
	const run = ".TestBootstrap:run({})"
	check(`require(script.Parent.EZ)`+run, "[script.Parent.EZ]")
	check(`require(script.A.Parent.Parent.Parent["B C"])`+run, "[script.Parent.Parent.B C]")
	check(`local S = game:GetService("S") local P = S:WaitForChild("P", 5) local T = require(P:FindFirstChild("EZ")) T`+run, "[game.S.P.EZ]")
	check(`local T = require(workspace.EZ) :: any; (T.TestBootstrap :: any):run({})`, "[game.Workspace.EZ]")
	check(`local B = require(script.EZ).TestBootstrap xpcall(function() B:run({}) B:run({}) end, print)`, "[script.EZ]")
	check(`local B = require(script.EZ.TestBootstrap) pcall(B.run, B, {})`, "[script.EZ]")
	check(`local ok, T = pcall(require, script.EZ) T`+run, "[script.EZ]")
	check(`local ok, T = pcall(function() return require(script.EZ) end) T`+run, "[script.EZ]")
	check(`local T if x then T = require(script.A) else T = require(script.B) end T`+run, "[script.A script.B]")
	check(`require((script:FindFirstChild("A") or x and script.B).EZ)`+run, "[script.A.EZ script.B.EZ]")
	check(`require(if x then script.A else script.B)`+run, "[script.A script.B]")
	check(`require("./EZ")`+run, "[script.Parent.EZ]")
	check(`require("../../P/./EZ")`+run, "[script.Parent.Parent.Parent.P.EZ]")
	check(`require("@self/EZ")`+run, "[script.EZ]")
	check(`require "@game/S/EZ"`+run, "[game.S.EZ]")
	check(`require("@pkg/EZ")`+run, "[]")
	check(`require(find("EZ"))`+run, "[]")
	check(`local a, b a = b.x or b b = a or a.y require(a)`+run, "[]")
	check(`local function start(TestBootstrap) TestBootstrap:run({}) end`, "[]")
	check(`local TestBootstrap = {} function TestBootstrap:run() end`, "no")
	check(`require(script.EZ).TestBootstrap:getModules(x) game:run()`, "no")
	check(`print("TestBootstrap:run") -- T`+run, "no")
}

func TestResolve(t *testing.T) {
	script := []string{"Service", "Tests", "Runner"}
	for _, c := range []struct {
		path Path
		want []string
	}{
		{Path{Names: []string{"EZ"}}, []string{"Service", "Tests", "Runner", "EZ"}},
		{Path{Up: 2, Names: []string{"EZ"}}, []string{"Service", "EZ"}},
		{Path{FromGame: true, Names: []string{"S", "EZ"}}, []string{"S", "EZ"}},
		{Path{Up: 4}, nil},
		{Path{FromGame: true, Up: 1}, nil},
	} {
		if got, ok := c.path.Resolve(script); !slices.Equal(got, c.want) || ok != (c.want != nil) {
			t.Errorf("%s resolves to %v, %v", c.path, got, ok)
		}
	}
}

func TestJestDeclarations(t *testing.T) {
	for source, want := range map[string]*Node{
		`JestGlobals.test("a", f)`:                   {Kind: It, Line: 1},
		`local it = G.it it.concurrent.only("a", f)`: {Kind: It, Modifier: Focus, Line: 1},
		`local test = G.test test.todo("a")`:         {Kind: It, Modifier: Skip, Line: 1},
		"describe.skip.each({\n1, 2\n})(\"a\", f)":   {Kind: Describe, Modifier: Skip, Dynamic: true, Line: 3},
		`test("a", f)`:                                  nil,
		`local function test(x) end test("a")`:          nil,
		`local it = G.it it.other("a", f) re.only("a")`: nil,
	} {
		got := Tests(syntax.Parse(source))
		if len(got) == 0 && want == nil {
			continue
		}
		if len(got) != 1 || want == nil || got[0].Kind != want.Kind || got[0].Modifier != want.Modifier || got[0].Dynamic != want.Dynamic || got[0].Line != want.Line {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}
