package workspace

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/testing/event"
)

func TestACachedRunMissesNoSaveAndNoBuffer(t *testing.T) {
	var overlays Overlays
	var cache Cache
	defer cache.Close()
	w := open(t, Options{Overlays: &overlays, Dir: write(t, `
-- default.project.json --
{"name": "Lib", "tree": {"$path": "src"}}
-- src/far/away/Answer.luau --
return 0
-- src/specs/Answer.spec.luau --
return function() it("says", function() error(require(script.Parent.Parent.far.away.Answer)) end) end
`)})
	expect := func(want any) {
		t.Helper()
		got := ""
		_, err := cache.Test(t.Context(), w, TestRequest{IDs: []string{"src/specs/Answer.spec.luau::says"}}, func(e event.Event) {
			if c, ok := e.(event.Case); ok && c.Error != nil {
				got = c.Error.Message
			}
		})
		if err != nil || !strings.HasSuffix(got, fmt.Sprint(want)) {
			t.Fatalf("got %q, %v, want %v", got, err, want)
		}
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	module := w.Abs("src/far/away/Answer.luau")
	expect(0)
	for n := 10; n < 30; n++ {
		source := fmt.Appendf(nil, "return %d", n)
		if n%2 == 0 {
			check(os.WriteFile(module, source, 0o666))
		} else { // as editors that save by renaming do
			check(os.WriteFile(module+"~", source, 0o666))
			check(os.Rename(module+"~", module))
		}
		expect(n)
	}

	overlays.Set(module, "\ufeffreturn 'unsaved'\r\n")
	expect("unsaved")
	overlays.Set(w.Abs("src/far/away/New.luau"), "return 'new'")
	overlays.Set(module, "return require(script.Parent.New)")
	expect("new")
	overlays.Remove(module)
	overlays.Remove(w.Abs("src/far/away/New.luau"))
	expect(29)
}
