package luau_test

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/lib"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// Each call is compiled twice: by its name, which the interpreter may do itself, and through a variable, which it cannot.
const builtinsAgainstLibrary = `
local function text(ok, ...)
	local parts = { tostring(ok), select("#", ...) }
	for _, value in { ... } do
		table.insert(parts, if type(value) == "table" then "table" else string.gsub(tostring(value), "^.-:%d+: ", "") .. "")
	end
	return table.concat(parts, " ")
end
local function values()
	return { 0, -0, 1, 2.5, -2.5, 3, 8, 31, 32, -1, 2^31, 2^32 + 5, 2^53, 2^63, -2^63, 1 / 0, 0 / 0, "7", "abcdefghi", false,
		vector.create(1, -2, 3), vector.zero, buffer.fromstring("\1\255\3\128\5\6\7\200\9\10\11\12\13\14\15\16"), { 4 }, table.freeze({}) }
end
local function state(value)
	return if type(value) == "buffer" then buffer.tostring(value) elseif type(value) == "table" then tostring(#value) .. type(getmetatable(value)) else ""
end
local count = #values()
for name, arities in {
	["bit32.band"] = "23", ["bit32.bor"] = "23", ["bit32.bxor"] = "23", ["bit32.btest"] = "2", ["bit32.bnot"] = "1", ["bit32.extract"] = "3",
	["bit32.lshift"] = "2", ["bit32.rshift"] = "2", ["bit32.arshift"] = "2", ["bit32.lrotate"] = "2", ["bit32.rrotate"] = "2",
	["math.abs"] = "1", ["math.ceil"] = "1", ["math.floor"] = "1", ["math.sqrt"] = "1", ["math.sin"] = "1", ["math.cos"] = "1",
	["math.min"] = "23", ["math.max"] = "23", ["math.clamp"] = "3", ["string.byte"] = "2", ["string.sub"] = "3",
	["buffer.readi8"] = "2", ["buffer.readu8"] = "2", ["buffer.readi16"] = "2", ["buffer.readu16"] = "2", ["buffer.readi32"] = "2",
	["buffer.readu32"] = "2", ["buffer.readf32"] = "2", ["buffer.readf64"] = "2", ["buffer.writei8"] = "3", ["buffer.writeu16"] = "3",
	["buffer.writeu32"] = "3", ["buffer.writef32"] = "3", ["buffer.writef64"] = "3", ["table.insert"] = "2",
	["vector.create"] = "3", ["vector.dot"] = "2", ["vector.cross"] = "2", ["vector.magnitude"] = "1", ["vector.normalize"] = "1",
	assert = "12", rawget = "2", setmetatable = "2", type = "1", typeof = "1",
} do
	for arity in string.gmatch(arities, ".") do
		local list = string.sub("a, b, c", 1, arity * 3 - 2)
		local use = if string.find(name, "write") or name == "table.insert" or name == "assert" then "%s(%s)" else "return (%s(%s))"
		local direct = compile("local a, b, c = ... " .. string.format(use, name, list))
		local indirect = compile("local a, b, c = ... local f = ({" .. name .. "})[1] " .. string.format(use, "f", list))
		for n = 0, count ^ arity - 1, if arity == "3" then 7 else 1 do
			local results = {}
			for _, call in { direct, indirect } do
				local all = values()
				local a = all[n % count + 1]
				table.insert(results, text(pcall(call, a, all[n // count % count + 1], all[n // count ^ 2 + 1])) .. state(a))
			end
			if string.gsub(results[1], "0x%x+", "") ~= string.gsub(results[2], "0x%x+", "") then
				error(name .. " with choice " .. n .. " gives " .. results[1] .. ", and the library " .. results[2])
			end
		end
	end
end
`

func TestBuiltinsGiveWhatTheLibraryDoes(t *testing.T) {
	v := vm.New(0)
	builtins := lib.Open(v, lib.Options{})
	// Not loadstring, after which the interpreter would trust no global.
	builtins.SetField("compile", v.NewFunction("compile", func(thread *vm.Thread) vm.Result {
		function, err := luau.Load(v, thread.CheckString(1), "=call", v.NewEnvironment(builtins))
		if err != nil {
			t.Fatal(err)
		}
		return thread.Give(function)
	}))
	builtins.Freeze()
	main, err := luau.Load(v, builtinsAgainstLibrary, "=test", v.NewEnvironment(builtins))
	if err != nil {
		t.Fatal(err)
	}
	if _, failure := v.NewThread(main).Resume(); failure != nil {
		t.Error(failure)
	}
}

func TestAReplacedBuiltinIsCalled(t *testing.T) {
	for _, source := range []string{
		`math = {floor = function() return "mine" end} return math.floor(1.5)`,
		`getfenv().type = function() return "mine" end return type(1)`,
		`local floor = math.floor floor = function() return "mine" end return floor(1.5)`,
		`local math = {floor = function() return "mine" end} local floor = math.floor return floor(1.5)`,
		`local function f(x) return bit32.band(x, 1) end setfenv(f, {bit32 = {band = function(x, y) return x == 3 and y == 1 and "mine" end}}) return f(3)`,
	} {
		if results, err := (luau.Bare{Source: source, Output: io.Discard}).Run(t.Context()); err != nil || results[0] != "mine" {
			t.Errorf("%s\ngives %q, %v", source, results, err)
		}
	}
}

func TestTheInterpretersLoopIsSmallEnoughToInlineInto(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m=2", "./vm").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "inlining call to (*Table).candidate") {
		t.Fatalf("%v\n%.500s", err, output)
	}
	if strings.Contains(string(output), "execute considered 'big'") {
		t.Error("Go no longer inlines into execute. Move a rare case out of it.")
	}
}
