package hunt

import (
	"errors"
	"fmt"
	"time"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/sim/explore"
)

// Check says what is wrong with the limits, if anything is.
func (l Limits) Check() error {
	switch {
	case l.Runs < 0 || l.For < 0:
		return errors.New("a hunt's runs and its duration cannot be negative")
	case l.Players < 0 || l.Players > explore.MaxPlayers:
		return fmt.Errorf("a hunt takes from 1 to %d players", explore.MaxPlayers)
	}
	return nil
}

// Used returns how much of the search is over, from 0 to 1.
func (l Limits) Used(runs int, elapsed time.Duration) (share float64) {
	if l.Runs > 0 {
		share = float64(runs) / float64(l.runsHere())
	}
	if l.For > 0 {
		share = max(share, float64(elapsed)/float64(l.For))
	}
	return min(share, 1)
}

// String reads "120 runs, 2 findings".
func (p Progress) String() string {
	return diag.Count(p.Runs, "run") + ", " + diag.Count(p.Findings, "finding")
}
