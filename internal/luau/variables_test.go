package luau_test

import (
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/luau"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

// failedThread runs a source text that must raise.
func failedThread(t *testing.T, source string) *vm.Thread {
	t.Helper()
	v := vm.New(0)
	main, err := luau.Load(v, source, "=test", v.NewTable(0, 0))
	if err != nil {
		t.Fatal(err)
	}
	thread := v.NewThread(main)
	if _, failure := thread.Resume(); failure == nil {
		t.Fatal("it did not raise")
	}
	return thread
}

func describe(variables []vm.Variable) string {
	var texts []string
	for _, variable := range variables {
		text, ok := variable.Value.ToText()
		if !ok {
			text = variable.Value.Kind().String()
		}
		texts = append(texts, variable.Name+"="+text)
	}
	return strings.Join(texts, " ")
}

func TestLocalsAreThoseInScopeWhereACallFailed(t *testing.T) {
	for source, want := range map[string]string{
		`local a, b = 1, "x" local c = {} missing() local late = 1`:                   "a=1 b=x c=table",
		`local n = 1 n += 1 local function f() n += 1 end f() missing()`:              "n=3 f=function",
		`do local gone = {} end local x = {} local x = 2 missing()`:                   "x=2",
		`for i = 1, 3 do for k, v in {a = i} do if i == 2 then missing() end end end`: "i=2 k=a v=2",
		`local function f(p, q, ...) local r = p + 1 return r + q end f(1, nil, 3)`:   "p=1 q=nil r=2",
		`local outer = {} local unset = missing()`:                                    "outer=table",
		`repeat local done = #"ab" until missing(done)`:                               "done=2",
	} {
		thread := failedThread(t, source)
		if got := describe(thread.Stack()[0].Locals()); got != want {
			t.Errorf("%s\nhas %q, want %q", source, got, want)
		}
	}
}

func TestCallersKeepTheirLocalsAndClosuresNameTheirUpvalues(t *testing.T) {
	thread := failedThread(t, `
		local total, list = 0, {}
		local function add(unused, amount) total += amount list[total]() end
		for step = 5, 6 do add(nil, step) end`)
	if got, want := describe(thread.Stack()[1].Locals()), "total=5 list=table add=function step=5"; got != want {
		t.Errorf("the caller has %q, want %q", got, want)
	}
	frame, _ := thread.Frame(0)
	add := frame.Function.AsClosure()
	if got, want := describe(add.Upvalues()), "total=5 list=table"; got != want {
		t.Errorf("the upvalues are %q, want %q", got, want)
	}
	if add.UsesFirstArgument() {
		t.Error("add is said to use its first argument")
	}
}
