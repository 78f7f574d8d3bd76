package number

import "math"

// Modulo is Luau's %, whose result has the sign of b.
func Modulo(a, b float64) float64 {
	// The conversion keeps Go from fusing the multiplication with the subtraction.
	return a - float64(math.Floor(a/b)*b)
}

// FloorDivide is Luau's //.
func FloorDivide(a, b float64) float64 {
	return math.Floor(a / b)
}

// Fmod is C's fmod, whose result has the sign of a. Go's own takes a step for each bit of the quotient.
func Fmod(a, b float64) float64 {
	x, y := math.Abs(a), math.Abs(b)
	quotient := x / y
	switch {
	case x < y:
		return a
	case !(quotient < 1<<52 && y > 0x1p-900):
		return math.Mod(a, b)
	}
	// The rounded quotient is right or one too large, and either remainder is exact.
	rest := math.FMA(-math.Floor(quotient), y, x)
	if rest < 0 {
		rest += y
	}
	return math.Copysign(rest, a)
}
