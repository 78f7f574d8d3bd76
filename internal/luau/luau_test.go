package luau_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

func run(t *testing.T, source string) []string {
	t.Helper()
	results, err := luau.Bare{Name: "test", Source: source, Output: t.Output()}.Run(t.Context())
	if failure, ok := errors.AsType[*luau.RunError](err); ok {
		t.Fatalf("%s\n%s", failure.Message, failure.Traceback)
	}
	return results
}

func eachFile(t *testing.T, glob string, check func(t *testing.T, text string)) {
	names, _ := filepath.Glob(glob)
	if len(names) == 0 {
		t.Fatalf("no file matches %s", glob)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			check(t, string(text))
		})
	}
}

func TestScripts(t *testing.T) {
	eachFile(t, "testdata/*.luau", func(t *testing.T, source string) {
		if results := run(t, source); !slices.Equal(results, []string{"OK"}) {
			t.Errorf("the script returned %q", results)
		}
	})
}

// A case is a line "code --> results", or "code --> ! error". The right-hand
// sides are what the reference interpreter gives.
func TestCases(t *testing.T) {
	eachFile(t, "testdata/cases/*.txt", func(t *testing.T, text string) {
		for line := range strings.Lines(text) {
			code, want, _ := strings.Cut(line, " -->")
			results := run(t, fmt.Sprintf(`local code = [====[%s]====]
				return pcall(loadstring("return " .. code, "=case") or assert(loadstring(code, "=case")))`, code))
			got := strings.ReplaceAll(strings.Join(results[1:], ", "), "\n", `\n`)
			if results[0] == "false" {
				got = "! " + got
			}
			want = strings.TrimSpace(want)
			if strings.TrimSpace(got) != want {
				t.Errorf("%s\n got %s\nwant %s", code, got, want)
			}
		}
	})
}

func TestGraphemesAndNormalForms(t *testing.T) {
	got := run(t, `local spans = {}
		for first, last in utf8.graphemes("e\u{301}🇸🇪!") do table.insert(spans, first .. "-" .. last) end
		return table.concat(spans, " "), utf8.nfcnormalize("e\u{301}"), utf8.nfdnormalize("\u{E9}")`)
	if want := []string{"1-3 4-11 12-12", "\u00e9", "e\u0301"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSortSurvivesAnAdversary(t *testing.T) {
	// The order decides each item as late as it can, which makes a plain quicksort quadratic.
	got := run(t, `local count, rank, settled, candidate, compared = 2000, {}, 0, nil, 0
		local items = {}
		for i = 1, count do items[i] = i end
		table.sort(items, function(a, b)
			compared += 1
			if not rank[a] and not rank[b] then
				settled += 1
				rank[if a == candidate then a else b] = settled
			end
			candidate = if not rank[a] then a elseif not rank[b] then b else candidate
			return (rank[a] or count) < (rank[b] or count)
		end)
		for i = 2, count do assert((rank[items[i - 1]] or count) <= (rank[items[i]] or count)) end
		return compared < count * 100`)
	if got[0] != "true" {
		t.Error("the sort took quadratic time")
	}
}

func TestRunsRepeat(t *testing.T) {
	const source = `local set, order = {}, {}
		for i = 1, 50 do set[if i % 2 == 0 then {} else function() return i end] = i end
		for key, i in set do table.insert(order, i) end
		return table.concat(order, " "), tostring(set), math.random()`
	if first, second := run(t, source), run(t, source); !slices.Equal(first, second) {
		t.Errorf("one run gave %q, and the next %q", first, second)
	}
}

func TestUncaughtErrorHasItsStack(t *testing.T) {
	source := "local function inner()\n\terror('boom')\nend\nlocal t = {}\nfunction t:outer()\n\tinner()\nend\nt:outer()"
	_, err := luau.Bare{Name: "test", Source: source}.Run(t.Context())
	want := luau.RunError{Message: "test:2: boom", Traceback: "test:2 function inner\ntest:6 function outer\ntest:8\n"}
	if got, _ := errors.AsType[*luau.RunError](err); got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestVMsShareCompiledCode(t *testing.T) {
	const source = `local point = {x = 1} for _ = 1, 100 do point.x += 1 end return point.x`
	var cache luau.Cache
	first, _ := cache.Compile(source)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			chunk, _ := cache.Compile(source)
			v := vm.New(0)
			results, failure := v.NewThread(v.Load(chunk, "=test", v.NewTable(0, 0))).Resume()
			if chunk != first || failure != nil || !vm.RawEqual(results[0], vm.Int(101)) {
				t.Errorf("shared: %t, failure: %v, results: %v", chunk == first, failure, results)
			}
		})
	}
	group.Wait()
}
