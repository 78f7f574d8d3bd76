package report

import (
	"slices"
	"testing"

	"github.com/rbxls/rbxls/testing/event"
)

func TestAFileIsReadOnceForAllItsFailures(t *testing.T) {
	reads := 0
	screen := Screen{Files: Files{Source: func(string) (string, error) {
		reads++
		return "one()\ntwo()\n", nil
	}}}
	events := slices.Concat(failure(event.Error{Message: "m", File: "a", Line: 1})[:1], failure(event.Error{Message: "n", File: "a", Line: 2}))
	for run := 1; run <= 2; run++ {
		render(screen, events...)
		if reads != run {
			t.Fatalf("%d reads in %d runs", reads, run)
		}
	}
}
