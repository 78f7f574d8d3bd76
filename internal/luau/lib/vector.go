package lib

import (
	"math"

	"github.com/rbxls/rbxls/internal/luau/number"
	"github.com/rbxls/rbxls/internal/luau/vm"
)

type vector [3]float32

var vectorFunctions = Functions{
	{"abs", eachAxis(math.Abs)},
	{"angle", vectorAngle},
	{"ceil", eachAxis(math.Ceil)},
	{"clamp", vectorClamp},
	{"create", func(t *vm.Thread) vm.Result {
		return vector{float32(t.CheckNumber(1)), float32(t.CheckNumber(2)), float32(t.OptNumber(3, 0))}.give(t)
	}},
	{"cross", func(t *vm.Thread) vm.Result { return checkVector(t, 1).cross(checkVector(t, 2)).give(t) }},
	{"dot", func(t *vm.Thread) vm.Result { return giveNumber(t, float64(checkVector(t, 1).dot(checkVector(t, 2)))) }},
	{"floor", eachAxis(math.Floor)},
	{"lerp", func(t *vm.Thread) vm.Result {
		from := checkVector(t, 1)
		to := checkVector(t, 2)
		alpha := float32(t.CheckNumber(3))
		return from.with(to, func(x, y float32) float32 { return lerp(x, y, alpha) }).give(t)
	}},
	{"magnitude", func(t *vm.Thread) vm.Result { return giveNumber(t, float64(checkVector(t, 1).magnitude())) }},
	{"max", func(t *vm.Thread) vm.Result { return foldVectors(t, larger) }},
	{"min", func(t *vm.Thread) vm.Result { return foldVectors(t, smaller) }},
	{"normalize", func(t *vm.Thread) vm.Result { return vectorOf(checkVector(t, 1).axes().Normalize()).give(t) }},
	{"sign", eachAxis(sign[float64])},
}

func openVector(v *vm.VM) *vm.Table {
	library := newLibrary(v, vectorFunctions)
	library.SetField("zero", vm.Vector(0, 0, 0))
	library.SetField("one", vm.Vector(1, 1, 1))
	// The VM reads x, y and z itself.
	v.SetKindMetatable(vm.KindVector, newLibrary(v, Functions{{"__index", func(t *vm.Thread) vm.Result {
		checkVector(t, 1)
		return t.Throw(vm.String(t.Where(1) + "attempt to index vector with '" + t.CheckString(2) + "'"))
	}}}))
	return library
}

func checkVector(t *vm.Thread, n int) vector {
	v, _ := t.CheckKind(n, vm.KindVector).AsVector()
	return v
}

func (v vector) give(t *vm.Thread) vm.Result { return t.Give(t.VM().NewVector(v)) }

func (v vector) with(w vector, combine func(x, y float32) float32) vector {
	return vector{combine(v[0], w[0]), combine(v[1], w[1]), combine(v[2], w[2])}
}

func vectorOf(v number.Vector) vector { return vector{v.X, v.Y, v.Z} }

func (v vector) axes() number.Vector   { return number.Vector{X: v[0], Y: v[1], Z: v[2]} }
func (v vector) dot(w vector) float32  { return v.axes().Dot(w.axes()) }
func (v vector) cross(w vector) vector { return vectorOf(v.axes().Cross(w.axes())) }
func (v vector) magnitude() float32    { return v.axes().Magnitude() }

func eachAxis(f func(float64) float64) vm.NativeFunc {
	return func(t *vm.Thread) vm.Result {
		v := checkVector(t, 1)
		for axis, x := range v {
			v[axis] = float32(f(float64(x)))
		}
		return v.give(t)
	}
}

func foldVectors(t *vm.Thread, combine func(x, y float32) float32) vm.Result {
	result := checkVector(t, 1)
	for n := 2; n <= t.ArgCount(); n++ {
		result = result.with(checkVector(t, n), combine)
	}
	return result.give(t)
}

func vectorAngle(t *vm.Thread) vm.Result {
	v, w := checkVector(t, 1), checkVector(t, 2)
	normal := v.cross(w)
	angle := number.Atan2(float64(normal.magnitude()), float64(v.dot(w)))
	if !t.Arg(3).IsNil() && normal.dot(checkVector(t, 3)) < 0 {
		angle = -angle
	}
	return giveNumber(t, angle)
}

func vectorClamp(t *vm.Thread) vm.Result {
	v, low, high := checkVector(t, 1), checkVector(t, 2), checkVector(t, 3)
	for axis, name := range [...]string{"x", "y", "z"} {
		if ordered := low[axis] <= high[axis]; !ordered {
			t.RaiseArg(3, "max."+name+" must be greater than or equal to min."+name)
		}
	}
	return v.with(low, larger).with(high, smaller).give(t)
}
