package compiled_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/compiled"
)

func TestRewrite(t *testing.T) {
	m := compiled.NewMap([]compiled.File{
		{Source: "src/my cart.ts", Output: "out/my cart.luau", Lines: []int{0, 7, 7, 3}},
		{Source: "src/unknown.ts", Output: "out/unknown.luau"},
	})
	for text, want := range map[string]string{
		"out/my cart.luau:2: a (out/my cart.luau:4)": "src/my cart.ts:7: a (src/my cart.ts:3)",
		"no tests in out/my cart.luau.":              "no tests in src/my cart.ts.",
		"the header is out/my cart.luau:1":           "",
		"past the end is out/my cart.luau:5":         "",
		"other/out/my cart.luau:2":                   "",
		"out/unknown.luau:2":                         "",
	} {
		if want == "" {
			want = text
		}
		if got := m.Rewrite(text); got != want || m.Rewrite(got) != got {
			t.Errorf("%q becomes %q, and then %q; want %q", text, got, m.Rewrite(got), want)
		}
	}
	if file := m.OfSource("src/my cart.ts"); file.OutputLine(7) != 2 || file.OutputLine(4) != 0 {
		t.Error("a line does not lead back to its first line of Luau")
	}
}
