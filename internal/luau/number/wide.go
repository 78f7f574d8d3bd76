package number

import "math"

// Go's powers, logarithms and trigonometry are often a digit off, and not the
// same on every processor: its Log10(1000) is below 3. Roblox's come from a C
// library that nearly always rounds correctly, and users compare such results
// with ==. So they are worked out here with extra digits, and rounded once.

// wide is the sum of two numbers, of which the second is too small to change the first.
type wide struct{ high, low float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

func exactProduct(a, b float64) wide {
	product := float64(a * b)
	return wide{product, math.FMA(a, b, -product)}
}

func normalized(high, low float64) wide {
	sum := high + low
	return wide{sum, low - (sum - high)}
}

// nearestWhole is math.RoundToEven, quicker, for what is below 2^51.
func nearestWhole(x float64) float64 {
	const noFractionLeft = 3 << 51
	return float64(x) + noFractionLeft - noFractionLeft
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return normalized(sum.high, sum.low+(a.low+b.low))
}

func (a wide) times(b wide) wide {
	product := exactProduct(a.high, b.high)
	return normalized(product.high, math.FMA(a.high, b.low, math.FMA(a.low, b.high, product.low)))
}

func (a wide) over(b wide) wide {
	first := a.high / b.high
	return normalized(first, a.plus(b.times(wide{high: -first})).high/b.high)
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.high)
	return normalized(root, a.plus(exactProduct(-root, root)).high/(2*root))
}

// series is the coefficients of a power series, lowest first.
type series []wide

// wideTerms is how many terms of a series are large enough to need the extra digits.
const wideTerms = 4

// reciprocals returns the series whose coefficient n is 1 / divisor(n).
func reciprocals(terms int, divisor func(n int) float64) series {
	s := make(series, terms)
	for n := range s {
		s[n] = wide{high: 1}.over(wide{high: divisor(n)})
	}
	return s
}

func factorial(n int) float64 {
	product := 1.0
	for ; n > 1; n-- {
		product *= float64(n)
	}
	return product
}

func (s series) at(x wide) wide {
	var sum wide
	for n := len(s) - 1; n >= wideTerms; n-- {
		sum.high = math.FMA(sum.high, x.high, s[n].high)
	}
	for n := wideTerms - 1; n >= 0; n-- {
		sum = sum.times(x).plus(s[n])
	}
	return sum
}
