package geometry_test

import (
	"testing"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

func TestAnyStopsAtTheFirstMatch(t *testing.T) {
	var index geometry.Index[int]
	spot := geometry.Around(geometry.Vec{}, geometry.Vec{X: 1, Y: 1, Z: 1})
	for item := range 100 {
		index.Add(item, spot)
	}
	for want, wantVisits := range map[bool]int{true: 1, false: 100} {
		visits := 0
		got := index.Any(spot, func(int) bool {
			visits++
			return want
		})
		if got != want || visits != wantVisits {
			t.Errorf("got %t after %d visits, want %t after %d", got, visits, want, wantVisits)
		}
	}
}
