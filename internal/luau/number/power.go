package number

import "math"

var (
	ln2  = wide{math.Ln2, 2.3190468138462996e-17}
	ln10 = wide{math.Ln10, -2.1707562233822494e-16}
)

// beyondRange is an exponent of e past which every result is 0 or infinite.
const beyondRange = 800

func isPositiveAndFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Power is Luau's ^.
func Power(x, y float64) float64 {
	isWhole := y == math.Trunc(y)
	if !isPositiveAndFinite(math.Abs(x)) || !isPositiveAndFinite(math.Abs(y)) || x < 0 && !isWhole {
		return math.Pow(x, y)
	}
	// Multiplying is exact where the result is, while no part of it leaves the normal range.
	const safeExponents = 900
	if _, exponent := math.Frexp(x); isWhole && math.Abs(y)*(math.Abs(float64(exponent))+1) < safeExponents {
		return wholePower(x, int(y))
	}
	logarithm := wideLog(math.Abs(x))
	size := wideExp(logarithm.times(wide{high: y}), logarithm.high*y)
	if x < 0 && math.Mod(y, 2) != 0 {
		return -size
	}
	return size
}

func wholePower(x float64, n int) float64 {
	result := wide{high: 1}
	square := wide{high: x}
	for rest := max(n, -n); ; square = square.times(square) {
		if rest&1 == 1 {
			result = result.times(square)
		}
		rest >>= 1
		if rest == 0 {
			break
		}
	}
	if n < 0 {
		result = wide{high: 1}.over(result)
	}
	return result.high
}

// Exp is math.exp.
func Exp(x float64) float64 { return wideExp(wide{high: x}, x) }

// wideExp also takes x roughly, since x itself is NaN when it has overflowed.
func wideExp(x wide, roughly float64) float64 {
	if inRange := math.Abs(roughly) < beyondRange; !inRange {
		return math.Exp(roughly)
	}
	fraction, doublings := splitExp(x)
	return math.Ldexp(fraction.high, doublings)
}

func logOver(x float64, logOfBase wide) float64 {
	if !isPositiveAndFinite(x) {
		return math.Log(x)
	}
	return wideLog(x).over(logOfBase).high
}

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !isPositiveAndFinite(x) {
		return math.Log(x)
	}
	return wideLog(x).high
}

// Log2 is the binary logarithm.
func Log2(x float64) float64 { return logOver(x, ln2) }

// Log10 is the decimal logarithm.
func Log10(x float64) float64 { return logOver(x, ln10) }
