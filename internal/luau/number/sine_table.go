package number

import (
	"math"
	"sync"
)

// A turn is cut into steps, so that the rest of an angle is small and needs only a few terms.
const (
	stepsPerQuarter = 128
	stepsPerTurn    = 4 * stepsPerQuarter
	// largestTabled keeps the error of the reduction below the bound in roundedSine.
	largestTabled = 1 << 20
)

// stepSines has the sine of each whole step.
var stepSines = sync.OnceValue(func() *[stepsPerTurn]wide {
	var sines [stepsPerTurn]wide
	step := wide{quarterTurn[0] / stepsPerQuarter, quarterTurn[1] / stepsPerQuarter}
	for n := range sines {
		quadrant := (n + stepsPerQuarter/2) / stepsPerQuarter
		sines[n] = sineInQuadrant(step.times(wide{high: float64(n - quadrant*stepsPerQuarter)}), int64(quadrant))
	}
	return &sines
})

// roundedSine is wideSine(angle, extraQuarters).high. It first works with fewer digits, and
// keeps that result if it is too far from a tie for the missing digits to change how it rounds.
func roundedSine(angle float64, extraQuarters int64) float64 {
	if math.Abs(angle) < largestTabled {
		steps := nearestWhole(angle * (stepsPerQuarter / quarterTurn[0]))
		// The first difference is exact, since it is far smaller than what it comes from.
		rest := exactSum(math.FMA(-steps, quarterTurn[0]/stepsPerQuarter, angle), float64(-steps*(quarterTurn[1]/stepsPerQuarter)))
		at, sines := int64(steps)+extraQuarters*stepsPerQuarter, stepSines()
		sine, cosine := sines[at&(stepsPerTurn-1)], sines[(at+stepsPerQuarter)&(stepsPerTurn-1)]

		r := rest.high
		square := float64(r * r)
		cosLessOne := float64(square * (-1.0/2 + float64(square*(1.0/24-float64(square*(1.0/720))))))
		sinLessRest := rest.low + float64(r*square*(-1.0/6+float64(square*(1.0/120-float64(square*(1.0/5040))))))
		product := exactProduct(cosine.high, r)
		sum := exactSum(sine.high, product.high)
		small := sum.low + product.low + sine.low + float64(cosine.low*r) + float64(cosine.high*sinLessRest) + float64(sine.high*cosLessOne)

		bound := float64(math.Abs(sum.high)*0x1p-62) + 0x1p-83
		if result := sum.high + (small + bound); result == sum.high+(small-bound) {
			return result
		}
	}
	return wideSine(angle, extraQuarters).high
}
