package number

import (
	"math"
	"sync"
)

// A doubling is cut into steps, so that the rest of an argument is small and needs only a few terms.
const (
	stepBits         = 7
	stepsPerDoubling = 1 << stepBits
)

// stepPowers has 2 to the power of each whole step.
var stepPowers = sync.OnceValue(func() *[stepsPerDoubling]wide {
	step := wide{high: 2}
	for range stepBits {
		step = step.sqrt()
	}
	powers := [stepsPerDoubling]wide{{high: 1}}
	for n := 1; n < len(powers); n++ {
		powers[n] = powers[n-1].times(step)
	}
	return &powers
})

// splitExp returns e^x as a number from 1 to 2, and the power of two by which to scale it.
func splitExp(x wide) (fraction wide, doublings int) {
	steps := nearestWhole(x.high * (stepsPerDoubling / math.Ln2))
	// The first difference is exact, since it is far smaller than what it comes from.
	rest := exactSum(math.FMA(-steps, ln2.high/stepsPerDoubling, x.high), x.low-float64(steps*(ln2.low/stepsPerDoubling)))
	r := rest.high
	beyondLinear := rest.low + float64(r*r*(1.0/2+float64(r*(1.0/6+float64(r*(1.0/24+float64(r*(1.0/120+float64(r*(1.0/720))))))))))

	power := stepPowers()[int(steps)&(stepsPerDoubling-1)]
	product := exactProduct(power.high, r)
	sum := normalized(power.high, product.high)
	small := sum.low + product.low + power.low + float64(power.low*r) + float64(power.high*beyondLinear)
	return normalized(sum.high, small), int(steps) >> stepBits
}

// A logStep is a number by which a fraction comes close to 1, and the logarithm of its reciprocal.
type logStep struct {
	scale float64
	log   wide
}

// logSteps has one for each fraction n/stepsPerDoubling that wideLog can meet.
var logSteps = sync.OnceValue(func() *[2 * stepsPerDoubling]logStep {
	var steps [2 * stepsPerDoubling]logStep
	atanh := reciprocals(15, func(n int) float64 { return float64(2*n + 1) })
	for n := stepsPerDoubling * 2 / 3; n < stepsPerDoubling*3/2; n++ {
		scale := stepsPerDoubling / float64(n)
		// ln(1/s) = 2 atanh((1-s)/(1+s))
		ratio := wide{high: 1 - scale}.over(exactSum(scale, 1))
		half := ratio.times(atanh.at(ratio.times(ratio)))
		steps[n] = logStep{scale, half.plus(half)}
	}
	return &steps
})

func wideLog(x float64) wide {
	fraction, doublings := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction *= 2
		doublings--
	}
	step := &logSteps()[int(float64(fraction*stepsPerDoubling)+0.5)]
	scaled := exactProduct(fraction, step.scale)
	rest := exactSum(scaled.high-1, scaled.low)

	r := rest.high
	square := exactProduct(r, r)
	fromSixth := -1.0/6 + float64(r*(1.0/7+float64(r*(-1.0/8+float64(r*(1.0/9))))))
	fromCube := float64(square.high * r * (1.0/3 + float64(r*(-1.0/4+float64(r*(1.0/5+float64(r*fromSixth)))))))
	sum := normalized(r, float64(-square.high/2))
	ofRest := wide{sum.high, sum.low + (rest.low - float64(rest.low*r) - float64(square.low/2) + fromCube)}
	return ln2.times(wide{high: float64(doublings)}).plus(step.log).plus(ofRest)
}
