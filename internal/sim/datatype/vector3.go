package datatype

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func defineVector3(cat *catalog) {
	type T = value.Vector3
	d := define[T](cat, "Vector3", plainName)
	d.function("new", func(c call) any { return c.giveVector(c.looseVector(1)) })
	// Enum.Axis and the first three items of Enum.NormalId are numbered alike.
	normals := [...]T{{X: 1}, {Y: 1}, {Z: 1}, {X: -1}, {Y: -1}, {Z: -1}}
	d.function("FromNormalId fromNormalId", func(c call) any { return normals[c.castItem(1, "NormalId").Value] })
	d.function("FromAxis fromAxis", func(c call) any { return normals[c.castItem(1, "Axis").Value] })
	d.constant("zero", T{})
	d.constant("one", T{X: 1, Y: 1, Z: 1})
	d.constant("xAxis", value.XAxis)
	d.constant("yAxis", value.YAxis)
	d.constant("zAxis", value.ZAxis)

	// The VM reads the components itself.
	d.list("X")
	d.list("Y")
	d.list("Z")
	property := func(names string, get func(*Types, T) vm.Value) {
		d.add(names, &member{ofVector: get, get: func(c call, self any) vm.Value { return get(c.types, self.(T)) }})
	}
	property("Magnitude magnitude", func(_ *Types, v T) vm.Value { return vm.Number(float64(v.Magnitude())) })
	property("Unit unit", func(ts *Types, v T) vm.Value { return ts.newVector(v.Unit()) })

	d.method("Abs", func(c call, v T) any { return c.giveVector(v.Abs()) })
	d.method("Ceil", func(c call, v T) any { return c.giveVector(v.Ceil()) })
	d.method("Floor", func(c call, v T) any { return c.giveVector(v.Floor()) })
	d.method("Sign", func(c call, v T) any { return c.giveVector(v.Sign()) })
	d.method("Cross", func(c call, v T) any { return c.giveVector(v.Cross(c.vector(2))) })
	d.method("Dot", func(c call, v T) any { return c.giveFloats(v.Dot(c.vector(2))) })
	d.method("Angle", func(c call, v T) any { return c.giveFloats(v.Angle(c.vector(2), optArg(c, 3, T{}))) })
	d.method("Lerp lerp", func(c call, v T) any { return c.giveVector(v.Lerp(c.vector(2), c.float(3))) })
	d.method("Max", fold(T.Max))
	d.method("Min", fold(T.Min))
	d.method("FuzzyEq isClose", func(c call, v T) any {
		return v.FuzzyEq(c.vector(2), float32(c.OptNumber(3, defaultEpsilon)))
	})
}
