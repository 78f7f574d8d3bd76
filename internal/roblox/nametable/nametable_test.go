package nametable

import (
	"fmt"
	"slices"
	"testing"
)

func TestNamesThatHashAlikeStayApart(t *testing.T) {
	var table Table[string]
	names := []string{"", "X"}
	for n := range 100 {
		names = append(names, fmt.Sprintf("A%02dmiddleZ", n), fmt.Sprint("Name", n))
	}
	for n, name := range names {
		if table.Get(name) != nil {
			t.Fatalf("%q is there before it was added", name)
		}
		table.Add(name, &names[n])
	}
	for n, name := range names {
		if table.Get(name) != &names[n] {
			t.Errorf("%q is lost", name)
		}
	}
	if got := len(slices.Collect(table.Values)); got != len(names) {
		t.Errorf("%d values, want %d", got, len(names))
	}
}
