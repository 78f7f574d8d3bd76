package state

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestAFolderIsListedOnceForManyChanges(t *testing.T) {
	d, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w, listed := d.Writer("test", []string{"src"}), 0
	w.readDir = func(dir string) ([]os.DirEntry, error) {
		entries, err := os.ReadDir(dir)
		listed += len(entries)
		return entries, err
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const files = 20
	for i := range files {
		must(w.CreateText(fmt.Sprintf("src/Old%d.luau", i), ""))
		must(w.Move(fmt.Sprintf("src/Old%d.luau", i), fmt.Sprintf("src/New%d.luau", i)))
	}
	if listed > files {
		t.Errorf("%d entries were listed, for %d files", listed, files)
	}

	// What it remembers follows its own changes.
	must(w.CreateText("src/Shop/Buy.luau", ""))
	must(w.Check("src/Shop/Sell.luau"))
	must(w.Move("src/Shop", "src/Store"))
	must(w.MakeFolder("src/Shop"))
	must(w.Remove("src/New1.luau"))
	for file, isTaken := range map[string]bool{
		"src/old0.luau": false, "src/new0.luau": true, "src/new1.luau": false,
		"src/shop": true, "src/store": true, "src/Shop/buy.luau": false, "src/Store/buy.luau": true,
	} {
		if err := w.Check(file); isTaken != (err != nil && strings.Contains(err.Error(), "which exists")) {
			t.Errorf("%s: %v", file, err)
		}
	}
}
