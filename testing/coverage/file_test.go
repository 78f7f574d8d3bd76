package coverage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/compiled"
	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

func measure(t *testing.T, source string, sources *compiled.Map) File {
	t.Helper()
	chunk, err := luau.CompileCovering(source)
	if err != nil {
		t.Fatal(err)
	}
	v, counts := vm.New(0), make([]int64, len(chunk.Counted))
	if _, failure := v.NewThread(v.LoadCounting(chunk, "=a", v.NewTable(0, 0), counts)).Resume(); failure != nil {
		t.Fatal(failure)
	}
	return newFile("a.luau", source, chunk, counts, sources)
}

const sample = `local function f(a)
	local t = {
		b = a or function() end, c = a or function() end,
	}
	if a == 1 then return
	elseif a == 2 then t = if a then 1 else 2
	end
end
local function f() end
x = "🛒" == y and 1 or 2
return`

func TestLCOVHasEachBranchOnALineThatItCounts(t *testing.T) {
	file := measure(t, strings.Replace(sample, "local function f() end", "f(1) local function f() end", 1), nil)
	got, _, _ := strings.Cut(strings.ReplaceAll(string(Report{file}.LCOV()), "\n", " "), " DA:")
	const want = "TN: SF:a.luau FN:1,f FN:3,function@3 FN:3,function@3#2 FN:9,f@9 FNDA:1,f FNDA:0,function@3 FNDA:0,function@3#2 FNDA:0,f@9 FNF:4 FNH:1 " +
		"BRDA:2,0,0,1 BRDA:2,0,1,0 BRDA:2,1,0,1 BRDA:2,1,1,0 BRDA:5,0,0,1 BRDA:6,0,0,- BRDA:6,0,1,- BRDA:6,1,0,- BRDA:6,1,1,- " +
		"BRDA:10,0,0,1 BRDA:10,0,1,0 BRDA:10,0,2,1 BRF:12 BRH:5"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	const gaps = "[{2 partly covered: an operand never evaluated} {3 never called} {6 not covered} {9 never called} {10 partly covered: an operand never evaluated}]"
	if got := fmt.Sprint(file.Gaps()); got != gaps {
		t.Error(got)
	}
	if got := *file.Branches[len(file.Branches)-1].Range; got != (Range{10, 23, 10, 24}) {
		t.Errorf("the last operand is at %v in UTF-16", got)
	}
}

func TestCompiledCodeIsReportedOnItsSource(t *testing.T) {
	sources := compiled.NewMap([]compiled.File{{Source: "a.ts", Output: "a.luau", Lines: []int{0, 4, 4, 4, 7}}})
	file := measure(t, "local added = x or 1\nif added == 2 then\nx = 1\nend\nlocal function g() end", sources)
	if got := fmt.Sprint(file); got != "{a.ts [{4 1} {7 1}] [{g 7 0 <nil>}] [{4 2 then 0 <nil>} {4 2 no else 1 <nil>}]}" {
		t.Error(got)
	}
}

func TestAMissingElseIsOnTheLineOfItsIf(t *testing.T) {
	file := measure(t, "if x then\nx = 1\nend", nil)
	if got := string(Report{file}.LCOV()); !strings.Contains(got, "BRDA:1,0,0,0\nBRDA:1,0,1,1\n") {
		t.Error(got)
	}
}
