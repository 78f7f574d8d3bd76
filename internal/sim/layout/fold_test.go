package layout_test

import (
	_ "embed"
	"fmt"
	"testing"

	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/simtest"
)

//go:embed testdata/random_edits.luau
var randomEdits string

func TestSizesAreTheSameWithRowsFolded(t *testing.T) {
	for seed := range 25 {
		w := simtest.New(t, engine.Options{})
		w.Run(w.Open(engine.Client), fmt.Sprintf("local seed = %d %s", seed, randomEdits))
		if got := w.Console(); got != "done" {
			t.Errorf("seed %d: %s", seed, got)
		}
	}
}
