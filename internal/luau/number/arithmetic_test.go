package number

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFmodIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []float64{0, math.Copysign(0, -1), 0.1, 0.3, 1, -3, 256, 1e300, 5e-324, math.Inf(1), math.NaN()}
	for n := range 300 {
		numbers = append(numbers, (random.Float64()-0.5)*math.Pow(2, float64(n%70-10)), float64(n)*0.1)
	}
	for _, a := range numbers {
		for _, b := range numbers {
			if got, want := Fmod(a, b), math.Mod(a, b); math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("Fmod(%v, %v) is %v, and not %v", a, b, got, want)
			}
		}
	}
}
