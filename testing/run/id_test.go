package run

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rbxls/rbxls/internal/testenv"
)

func TestAnyPhraseSurvivesInAnID(t *testing.T) {
	part := rapid.StringMatching(`[:#%L2a é]{0,6}`)
	testenv.Check(t, func(t *rapid.T) {
		at := site{File: part.Draw(t, "file") + ".luau", Path: rapid.SliceOfN(part, 1, 3).Draw(t, "path")}
		at.Ordinals = rapid.SliceOfN(rapid.IntRange(1, 3), len(at.Path), len(at.Path)).Draw(t, "ordinals")
		got := parseID(at.id())
		if got.File != at.File || !slices.Equal(got.Path, at.Path) || !slices.Equal(got.Ordinals, at.Ordinals) || got.Line != 0 {
			t.Fatalf("%s selects %+v", at.id(), got)
		}
	})
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		outer, inner string
		want         bool
	}{
		{"f", "f", true},
		{"f", "f::a::b", true},
		{"f::a", "f::a::#afterAll", true},
		{"f::a::#beforeAll", "f::a::b", true},
		{"f::a", "f::ab", false},
		{"f::a", "f::a#2::b", false},
		{"f::a::b", "f::a", false},
		{"f::#L3", "f::#L3", true},
		{"f::#L3", "f::a", false},
	} {
		if Contains(c.outer, c.inner) != c.want {
			t.Errorf("Contains(%q, %q) is not %v", c.outer, c.inner, c.want)
		}
	}
}
