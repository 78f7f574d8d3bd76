package number

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheQuickSineRoundsAsTheWideOneDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300_000 {
		angle := (random.Float64() - 0.5) * math.Pow(2, float64(n%48-24))
		if n%3 == 0 { // near a whole step, where digits cancel
			angle = float64(random.IntN(1<<uint(n%24+1))+1)*math.Pi/2/stepsPerQuarter + angle/(1<<30)
		}
		for quarters := range int64(2) {
			if quick, wide := roundedSine(angle, quarters), wideSine(angle, quarters).high; quick != wide {
				t.Fatalf("for %x and %d quarters it is %x, and not %x", angle, quarters, quick, wide)
			}
		}
	}
}
