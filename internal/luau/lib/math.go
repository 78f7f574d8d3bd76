package lib

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/number"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

const radiansPerDegree = float64(math.Pi) / 180

// A product is converted before it is added to, here and in the files beside
// this one, to keep Go from fusing the two on the processors that can.
var mathFunctions = Functions{
	{"abs", unary(math.Abs)},
	{"acos", unary(number.Acos)},
	{"asin", unary(number.Asin)},
	{"atan", unary(func(x float64) float64 { return number.Atan2(x, 1) })},
	{"atan2", binaryOperation(number.Atan2)},
	{"ceil", unary(math.Ceil)},
	{"clamp", mathClamp},
	{"cos", unary(number.Cos)},
	{"cosh", unary(number.Cosh)},
	{"deg", unary(func(x float64) float64 { return x / radiansPerDegree })},
	{"exp", unary(number.Exp)},
	{"floor", func(t *vm.Thread) vm.Result { return giveNumber(t, math.Floor(t.CheckNumber(1))) }},
	{"fmod", binaryOperation(number.Fmod)},
	{"frexp", func(t *vm.Thread) vm.Result {
		fraction, exponent := math.Frexp(t.CheckNumber(1))
		return t.Return(vm.Number(fraction), vm.Int(exponent))
	}},
	{"isfinite", predicate(func(x float64) bool { return math.Abs(x) <= math.MaxFloat64 })},
	{"isinf", predicate(func(x float64) bool { return math.IsInf(x, 0) })},
	{"isnan", predicate(math.IsNaN)},
	{"ldexp", func(t *vm.Thread) vm.Result { return giveNumber(t, math.Ldexp(t.CheckNumber(1), t.CheckInt(2))) }},
	{"lerp", func(t *vm.Thread) vm.Result {
		return giveNumber(t, lerp(t.CheckNumber(1), t.CheckNumber(2), t.CheckNumber(3)))
	}},
	{"log", mathLog},
	{"log10", unary(number.Log10)},
	{"map", func(t *vm.Thread) vm.Result {
		x, fromLow, fromHigh := t.CheckNumber(1), t.CheckNumber(2), t.CheckNumber(3)
		toLow, toHigh := t.CheckNumber(4), t.CheckNumber(5)
		return giveNumber(t, toLow+(x-fromLow)*(toHigh-toLow)/(fromHigh-fromLow))
	}},
	{"max", func(t *vm.Thread) vm.Result { return foldNumbers(t, larger) }},
	{"min", func(t *vm.Thread) vm.Result { return foldNumbers(t, smaller) }},
	{"modf", mathModf},
	{"noise", mathNoise},
	{"pow", binaryOperation(number.Power)},
	{"rad", unary(func(x float64) float64 { return x * radiansPerDegree })},
	{"round", unary(math.Round)},
	{"sign", unary(sign[float64])},
	{"sin", unary(number.Sin)},
	{"sinh", unary(number.Sinh)},
	{"sqrt", func(t *vm.Thread) vm.Result { return giveNumber(t, math.Sqrt(t.CheckNumber(1))) }},
	{"tan", unary(number.Tan)},
	{"tanh", unary(number.Tanh)},
}

func openMath(v *vm.VM, generator func(*vm.Thread) *Generator) *vm.Table {
	library := newLibrary(v, mathFunctions)
	Functions{
		{"random", func(t *vm.Thread) vm.Result { return generator(t).draw(t) }},
		{"randomseed", func(t *vm.Thread) vm.Result { return generator(t).reseed(t) }},
	}.AddTo(v, library)
	for _, constant := range []struct {
		name  string
		value float64
	}{
		{"e", math.E}, {"huge", math.Inf(1)}, {"nan", math.NaN()}, {"phi", math.Phi},
		{"pi", math.Pi}, {"sqrt2", math.Sqrt2}, {"tau", 2 * math.Pi},
	} {
		library.SetField(constant.name, vm.Number(constant.value))
	}
	return library
}

func giveNumber(t *vm.Thread, n float64) vm.Result { return t.Give(vm.Number(n)) }

func unary(f func(float64) float64) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result { return giveNumber(t, f(t.CheckNumber(1))) }
}

func binaryOperation(f func(x, y float64) float64) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result { return giveNumber(t, f(t.CheckNumber(1), t.CheckNumber(2))) }
}

func predicate(f func(float64) bool) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result { return t.Give(vm.Bool(f(t.CheckNumber(1)))) }
}

func foldNumbers(t *vm.Thread, combine func(x, y float64) float64) vm.Result {
	result := t.CheckNumber(1)
	for n := 2; n <= t.ArgCount(); n++ {
		result = combine(result, t.CheckNumber(n))
	}
	return giveNumber(t, result)
}

type float interface{ float32 | float64 }

// larger and smaller keep x when either is NaN, which Go's max and min do not.
func larger[F float](x, y F) F {
	if y > x {
		return y
	}
	return x
}

func smaller[F float](x, y F) F {
	if y < x {
		return y
	}
	return x
}

func sign[F float](x F) F {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}

func lerp[F float](from, to, alpha F) F {
	if alpha == 1 {
		return to
	}
	return from + F((to-from)*alpha) //nolint:unconvert // it forbids fusing
}

func mathClamp(t *vm.Thread) vm.Result {
	x, low, high := t.CheckNumber(1), t.CheckNumber(2), t.CheckNumber(3)
	checkArg(t, low <= high, 3, "max must be greater than or equal to min")
	return giveNumber(t, smaller(larger(x, low), high))
}

func mathLog(t *vm.Thread) vm.Result {
	x := t.CheckNumber(1)
	if t.Arg(2).IsNil() {
		return giveNumber(t, number.Log(x))
	}
	switch base := t.CheckNumber(2); base {
	case 2:
		return giveNumber(t, number.Log2(x))
	case 10:
		return giveNumber(t, number.Log10(x))
	default:
		return giveNumber(t, number.Log(x)/number.Log(base))
	}
}

func mathModf(t *vm.Thread) vm.Result {
	whole, fraction := math.Modf(t.CheckNumber(1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return t.Return(vm.Number(whole), vm.Number(fraction))
}
