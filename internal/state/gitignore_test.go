package state_test

import "testing"

func TestGitignoreIsReadAsGitReadsIt(t *testing.T) {
	for _, c := range []struct{ in, rules, refused, allowed string }{
		{".", "*\n!*/\n!*.luau\n", "src/a/b.txt", "src/a/b.luau"},
		{".", "out/\n!src/\n", "src/out/a.luau", "src/out"},
		{".", "\ufeff[!a].luau\r\n", "src/b.luau", "src/a.luau"},
		{".", "{a,b}.luau\n", "src/{a,b}.luau", "src/a.luau"},
		{"src/[x]", "/a.luau", "src/[x]/a.luau", "src/x/a.luau"},
		{"..", "/game/src/out\n", "src/out/a.luau", "src/a.luau"},
		{"..", "game/\n", "", "src/a.luau"},
	} {
		_, d := open(t, map[string]string{"README.md": "", c.in + "/.gitignore": c.rules})
		w := d.Writer("test", []string{"src"})
		if c.refused != "" && w.Check(c.refused) == nil {
			t.Errorf("%q does not ignore %s", c.rules, c.refused)
		}
		if err := w.Check(c.allowed); err != nil {
			t.Errorf("%q: %v", c.rules, err)
		}
	}
}
