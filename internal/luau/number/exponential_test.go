package number

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exact(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }

// exactExp halves its argument until a few terms of the series are enough, and then squares the result back.
func exactExp(x *big.Float) *big.Float {
	const halvings = 24
	small, sum, term := new(big.Float).SetMantExp(x, -halvings), exact(1), exact(1)
	for n := 1.0; n < 12; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), exact(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// exactLog improves on Go's logarithm by Newton's method.
func exactLog(x float64) *big.Float {
	y := exact(math.Log(x))
	for range 2 {
		y.Add(y, new(big.Float).Quo(exact(x), exactExp(y))).Sub(y, exact(1))
	}
	return y
}

func TestPowersAndLogarithmsAreAsGoodAsRounded(t *testing.T) {
	check := func(name string, x, got float64, want *big.Float) {
		t.Helper()
		miss, _ := new(big.Float).Sub(exact(got), want).Float64()
		if lastPlace := math.Nextafter(math.Abs(got), math.Inf(1)) - math.Abs(got); !(math.Abs(miss) <= 0.503*lastPlace) {
			t.Fatalf("%s of %x is %x, which is off by %g in the last place", name, x, got, miss/lastPlace)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 3000 {
		x := (random.Float64() - 0.5) * math.Pow(2, float64(n%30-19))
		check("exp", x, Exp(x), exactExp(exact(x)))
		positive := math.Exp(x)
		logarithm := exactLog(positive)
		check("log", positive, Log(positive), logarithm)
		y := (random.Float64() - 0.5) * 40 / math.Abs(x)
		check("a power", positive, Power(positive, y), exactExp(logarithm.Mul(logarithm, exact(y))))
	}
	for n := range 23 {
		if power := math.Pow10(n); Log10(power) != float64(n) || Log2(math.Ldexp(1, n)) != float64(n) || Power(power*power, 0.5) != power && n < 12 {
			t.Errorf("a result that is whole is not so for %d", n)
		}
	}
}
