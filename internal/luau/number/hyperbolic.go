package number

import "math"

// hyperbolic returns the sine and cosine, and the power of two by which to scale both.
func hyperbolic(x float64) (sine, cosine wide, doublings int) {
	if math.Abs(x) < quarterTurn[0]/2 {
		square := exactProduct(x, x)
		return sineSeries.at(square).times(wide{high: x}), cosineSeries.at(square), 0
	}
	rising, doublings := splitExp(wide{high: math.Abs(x)})
	falling := wide{high: math.Ldexp(1, -2*doublings)}.over(rising)
	sine = rising.plus(falling.negated())
	if x < 0 {
		sine = sine.negated()
	}
	return sine, rising.plus(falling), doublings - 1
}

func isModerate(x float64) bool { return x != 0 && math.Abs(x) < beyondRange }

// Sinh is math.sinh.
func Sinh(x float64) float64 {
	if !isModerate(x) {
		return math.Sinh(x)
	}
	sine, _, doublings := hyperbolic(x)
	return math.Ldexp(sine.high, doublings)
}

// Cosh is math.cosh.
func Cosh(x float64) float64 {
	if !isModerate(x) {
		return math.Cosh(x)
	}
	_, cosine, doublings := hyperbolic(x)
	return math.Ldexp(cosine.high, doublings)
}

// Tanh is math.tanh.
func Tanh(x float64) float64 {
	if !isModerate(x) {
		return math.Tanh(x)
	}
	sine, cosine, _ := hyperbolic(x)
	return sine.over(cosine).high
}
