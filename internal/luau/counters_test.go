package luau_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/bytecode"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// counted runs a source, and returns each function and branch as "line kind choice-or-name count".
func counted(t *testing.T, source string) (rows []string) {
	t.Helper()
	chunk, err := luau.CompileCovering(source)
	if err != nil {
		t.Fatal(err)
	}
	v := vm.New(0)
	counts := make([]int64, len(chunk.Counted))
	if _, failure := v.NewThread(v.LoadCounting(chunk, "=test", v.NewTable(0, 0), counts)).Resume(); failure != nil {
		t.Fatal(failure)
	}
	kinds := map[bytecode.CounterKind]string{bytecode.Then: "then", bytecode.Else: "else", bytecode.MissingElse: "none", bytecode.Operand: "operand"}
	for i, counter := range chunk.Counters {
		if counter.Kind == bytecode.FunctionEntry {
			rows = append(rows, fmt.Sprint(chunk.Counted[i], " function ", counter.Name, " ", counts[i]))
		} else if counter.Kind >= bytecode.Then {
			rows = append(rows, fmt.Sprint(chunk.Counted[i], " ", kinds[counter.Kind], " ", counter.Choice, " ", counts[i]))
		}
	}
	return rows
}

func TestCountersForFunctionsAndBranches(t *testing.T) {
	for source, want := range map[string]string{
		"local function f(bad) if bad then return end end f() f()":                 "1 function f 2, 1 then 1 0, 1 none 1 2",
		"for i = 1, 4 do\nif i == 1 then\nelseif i == 2 then\nelse\nend end":       "2 then 1 1, 3 then 1 1, 4 else 1 2",
		"for i = 1, 4 do\nif i == 1 then\nelseif i == 9 then\nend end":             "2 then 1 1, 3 then 1 0, 3 none 1 3",
		"for i = 1, 4 do x = if i == 1 then 1 elseif i == 2 then 2 else 3 end":     "1 then 1 1, 1 then 1 1, 1 else 1 2",
		"for i = 1, 4 do x = (i > 1 and i) or 0 end":                               "1 operand 1 4, 1 operand 1 3, 1 operand 1 1",
		"for i = 1, 4 do while i > 9 and\nx do end end":                            "1 operand 1 4, 2 operand 1 0",
		"local M = {a = function() end}\nfunction M:b() end\nM.c = function() end": "1 function a 0, 2 function M:b 0, 3 function M.c 0",
		"if x then else if y then end end":                                         "1 then 1 0, 1 else 1 1, 1 then 2 0, 1 none 2 1",
	} {
		if got := strings.Join(counted(t, source), ", "); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", source, got, want)
		}
	}
}

// A run collects garbage by the size of its code, so counting must add nothing to that.
func TestCountersLeaveTheSameCode(t *testing.T) {
	var sizes func(*bytecode.Function) []int
	sizes = func(f *bytecode.Function) []int {
		all := []int{len(f.Code) - f.Counts, f.Registers}
		for _, child := range f.Children {
			all = append(all, sizes(child)...)
		}
		return all
	}
	source := "local a, b = ... if a and b or not a then a = if b then a or 1 else 2 end\n" + sampleSource
	plain, _ := luau.Compile(source)
	for _, compile := range []func(string) (*bytecode.Chunk, error){luau.CompileCovering, luau.CompileProfiling} {
		counting, _ := compile(source)
		if got, want := sizes(counting.Main), sizes(plain.Main); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestACounterBeforeAReturnKeepsEveryResult(t *testing.T) {
	chunk, _ := luau.CompileProfiling("local function all(...) return ... end local function pass() return 1, all(2, 3, 4) end return pass()")
	v := vm.New(0)
	if results, _ := v.NewThread(v.Load(chunk, "=test", v.NewTable(0, 0))).Resume(); len(results) != 4 || !vm.RawEqual(results[3], vm.Int(4)) {
		t.Errorf("got %v", results)
	}
}
