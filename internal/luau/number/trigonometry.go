package number

import "math"

var (
	// quarterTurn is π/2, in parts of which each takes up where the last leaves off.
	quarterTurn = [3]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33}

	sineSeries   = reciprocals(11, func(n int) float64 { return factorial(2*n + 1) })
	cosineSeries = reciprocals(11, func(n int) float64 { return factorial(2 * n) })
)

// isReducible reports whether an angle is one for which quarterTurn has digits enough, and not 0.
func isReducible(angle float64) bool { return angle != 0 && math.Abs(angle) < 1<<45 }

// wideSine returns the sine of an angle and this many quarter turns.
func wideSine(angle float64, extraQuarters int64) wide {
	quarters := math.RoundToEven(angle / quarterTurn[0])
	rest := wide{high: angle}
	for _, part := range quarterTurn {
		rest = rest.plus(exactProduct(-quarters, part))
	}
	return sineInQuadrant(rest, int64(quarters)+extraQuarters)
}

// sineInQuadrant returns the sine of a small angle and this many quarter turns.
func sineInQuadrant(rest wide, quadrant int64) wide {
	minusSquare := rest.times(rest).negated()
	var sine wide
	if quadrant&1 == 0 {
		sine = rest.times(sineSeries.at(minusSquare))
	} else {
		sine = cosineSeries.at(minusSquare)
	}
	if quadrant&2 != 0 {
		return sine.negated()
	}
	return sine
}

// Sin is math.sin.
func Sin(angle float64) float64 {
	if !isReducible(angle) {
		return math.Sin(angle)
	}
	return roundedSine(angle, 0)
}

// Cos is math.cos.
func Cos(angle float64) float64 {
	if !isReducible(angle) {
		return math.Cos(angle)
	}
	return roundedSine(angle, 1)
}

// Tan is math.tan.
func Tan(angle float64) float64 {
	if !isReducible(angle) {
		return math.Tan(angle)
	}
	return wideSine(angle, 0).over(wideSine(angle, 1)).high
}

// Atan2 is math.atan2.
func Atan2(y, x float64) float64 { return angleOf(wide{high: y}, wide{high: x}) }

// Asin is math.asin.
func Asin(x float64) float64 {
	if math.Abs(x) < 1 {
		return angleOf(wide{high: x}, otherLeg(x))
	}
	return math.Asin(x)
}

// Acos is math.acos.
func Acos(x float64) float64 {
	if math.Abs(x) < 1 {
		return angleOf(otherLeg(x), wide{high: x})
	}
	return math.Acos(x)
}

func otherLeg(x float64) wide { return exactSum(1, -x).times(exactSum(1, x)).sqrt() }

// angleOf corrects Go's estimate by what is left when the point is turned back through it.
func angleOf(y, x wide) float64 {
	angle := math.Atan2(y.high, x.high)
	if size := math.Abs(x.high) + math.Abs(y.high); !isReducible(angle) || size < 1e-150 || size > 1e150 {
		return angle
	}
	sine, cosine := wideSine(angle, 0), wideSine(angle, 1)
	across, along := y.times(cosine).plus(x.times(sine).negated()), x.times(cosine).plus(y.times(sine))
	return angle + across.high/along.high
}
