package sim_test

import (
	"testing"
	"time"

	"github.com/rbxls/rbxls/internal/sim"
	"github.com/rbxls/rbxls/internal/sim/engine"
)

// It is not parallel, since other tests' work would count as its own.
func TestADeadlineCountsOnlyTheTimeOnACore(t *testing.T) {
	const limit = 200 * time.Millisecond
	deadline := sim.NewDeadline(sim.NewWorld(engine.Options{}).VM)
	defer deadline.Clear()
	deadline.Set(limit)

	// Real time passes here, as it does for a world that waits for a core.
	<-time.After(3 * limit)
	if deadline.Passed() {
		t.Fatal("the deadline passed while nothing ran")
	}
	for !deadline.Passed() {
		if t.Context().Err() != nil {
			t.Fatal("the deadline never passed")
		}
	}
}
