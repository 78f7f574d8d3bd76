package datatype

import "github.com/rbxls/rbxls/internal/roblox/value"

func defineCFrame(cat *catalog) {
	d := define[value.CFrame](cat, "CFrame", plainName)
	defineCFrameConstructors(d)
	defineCFrameProperties(d)
	defineCFrameMethods(d)
	d.tostring(cframeText)

	d.operator("__add", func(c call) any { return arg[value.CFrame](c, 1).Translate(c.vector(2)) })
	d.operator("__sub", func(c call) any { return arg[value.CFrame](c, 1).Translate(c.vector(2).Neg()) })
	d.operator("__mul", func(c call) any {
		left := arg[value.CFrame](c, 1)
		if right, ok := as[value.CFrame](c.Arg(2)); ok {
			return left.Mul(right)
		}
		return c.giveVector(left.PointToWorldSpace(c.vector(2)))
	})
}

func cframeText(f value.CFrame) string {
	components := f.Components()
	return precise(components[:]...)
}

func defineCFrameConstructors(d definition[value.CFrame]) {
	d.constant("identity", value.IdentityCFrame)
	d.function("new", newCFrame)
	d.function("lookAt", func(c call) any { return lookAt(c.vector(1), c.vector(2), optArg(c, 3, value.YAxis)) })
	d.function("lookAlong", func(c call) any {
		return value.CFrameLookAlong(c.vector(1), c.vector(2), optArg(c, 3, value.YAxis))
	})
	d.function("fromRotationBetweenVectors", func(c call) any {
		return value.CFrame{Rotation: value.MatrixBetween(c.vector(1), c.vector(2))}
	})
	d.function("fromAxisAngle", func(c call) any {
		return value.CFrame{Rotation: value.MatrixFromAxisAngle(cast[value.Vector3](c, 1), c.castFloat(2))}
	})
	d.function("fromMatrix", func(c call) any {
		position, x, y := c.vector(1), c.vector(2), c.vector(3)
		return value.CFrame{Position: position, Rotation: value.MatrixFromColumns(x, y, optArg(c, 4, x.Cross(y).Unit()))}
	})

	fromAngles := func(c call, order value.RotationOrder) any {
		angles := value.Vector3{X: c.castFloat(1), Y: c.castFloat(2), Z: c.castFloat(3)}
		return value.CFrame{Rotation: value.MatrixFromEulerAngles(angles, order)}
	}
	d.function("fromEulerAngles", func(c call) any { return fromAngles(c, c.rotationOrder(4)) })
	d.function("fromEulerAnglesXYZ", func(c call) any { return fromAngles(c, value.OrderXYZ) })
	d.function("fromEulerAnglesYXZ", func(c call) any { return fromAngles(c, value.OrderYXZ) })
	d.function("Angles", func(c call) any { return fromAngles(c, value.OrderXYZ) })
	d.function("fromOrientation", func(c call) any { return fromAngles(c, value.OrderYXZ) })
}

func newCFrame(c call) any {
	switch c.ArgCount() {
	case 0:
		return value.IdentityCFrame
	case 1:
		return value.CFrameAt(c.vector(1))
	case 2:
		return lookAt(c.vector(1), c.vector(2), value.YAxis)
	case 3:
		return value.CFrameAt(c.looseVector(1))
	case 7:
		return value.CFrame{Position: c.looseVector(1), Rotation: value.MatrixFromQuaternion(c.looseVector(4), c.looseFloat(7))}
	case 12:
		var components [12]float32
		for i := range components {
			components[i] = c.looseFloat(i + 1)
		}
		return value.CFrameFromComponents(components)
	}
	return c.failCount()
}

func lookAt(position, target, up value.Vector3) value.CFrame {
	return value.CFrameLookAlong(position, target.Sub(position), up)
}

func (c call) rotationOrder(n int) value.RotationOrder {
	return value.RotationOrder(c.optItem(n, "RotationOrder", "XYZ").Value)
}

func defineCFrameProperties(d definition[value.CFrame]) {
	type T = value.CFrame
	d.number("X x", func(f T) float32 { return f.Position.X })
	d.number("Y y", func(f T) float32 { return f.Position.Y })
	d.number("Z z", func(f T) float32 { return f.Position.Z })
	d.vector("Position p", func(f T) value.Vector3 { return f.Position })
	d.property("Rotation", func(f T) any { return T{Rotation: f.Rotation} })
	d.vector("RightVector rightVector", func(f T) value.Vector3 { return f.RightVector() })
	d.vector("UpVector upVector", func(f T) value.Vector3 { return f.UpVector() })
	d.vector("LookVector lookVector", func(f T) value.Vector3 { return f.LookVector() })
	for axis, name := range []string{"XVector", "YVector", "ZVector"} {
		d.vector(name, func(f T) value.Vector3 { return f.Rotation.Column(axis) })
	}
}

func defineCFrameMethods(d definition[value.CFrame]) {
	type T = value.CFrame
	d.method("Inverse inverse", func(_ call, f T) any { return f.Inverse() })
	d.method("Orthonormalize", func(_ call, f T) any { return f.Orthonormalize() })
	d.method("Lerp lerp", func(c call, f T) any { return f.Lerp(arg[T](c, 2), c.float(3)) })
	d.method("FuzzyEq", func(c call, f T) any { return f.FuzzyEq(arg[T](c, 2), c.fuzzyEpsilon(3)) })
	d.method("AngleBetween", func(c call, f T) any { return f.AngleBetween(arg[T](c, 2)) })

	d.method("ToWorldSpace toWorldSpace", transformEach(T.Mul, value.IdentityCFrame))
	d.method("ToObjectSpace toObjectSpace", transformEach(T.ToObjectSpace, value.IdentityCFrame))
	d.method("PointToWorldSpace pointToWorldSpace", transformEach(T.PointToWorldSpace, value.Vector3{}))
	d.method("PointToObjectSpace pointToObjectSpace", transformEach(T.PointToObjectSpace, value.Vector3{}))
	d.method("VectorToWorldSpace vectorToWorldSpace", transformEach(T.VectorToWorldSpace, value.Vector3{}))
	d.method("VectorToObjectSpace vectorToObjectSpace", transformEach(T.VectorToObjectSpace, value.Vector3{}))

	components := func(c call, f T) any {
		all := f.Components()
		return c.giveFloats(all[:]...)
	}
	d.method("GetComponents", components)
	d.method("components", components)
	d.method("ToAxisAngle toAxisAngle", func(_ call, f T) any {
		axis, angle := f.Rotation.AxisAngle()
		return tuple{axis, angle}
	})

	toAngles := func(c call, f T, order value.RotationOrder) any {
		angles := f.Rotation.EulerAngles(order)
		return c.giveFloats(angles.X, angles.Y, angles.Z)
	}
	d.method("ToEulerAngles", func(c call, f T) any { return toAngles(c, f, c.rotationOrder(2)) })
	d.method("ToEulerAnglesXYZ toEulerAnglesXYZ", func(c call, f T) any { return toAngles(c, f, value.OrderXYZ) })
	d.method("ToEulerAnglesYXZ toEulerAnglesYXZ", func(c call, f T) any { return toAngles(c, f, value.OrderYXZ) })
	d.method("ToOrientation toOrientation", func(c call, f T) any { return toAngles(c, f, value.OrderYXZ) })
}

// transformEach makes a method with a result for each argument. With none, it transforms origin.
func transformEach[T any](transform func(value.CFrame, T) T, origin T) func(call, value.CFrame) any {
	return func(c call, f value.CFrame) any {
		switch c.ArgCount() {
		case 1:
			return transform(f, origin)
		case 2:
			return transform(f, arg[T](c, 2))
		}
		results := make(tuple, c.ArgCount()-1)
		for i := range results {
			results[i] = transform(f, arg[T](c, i+2))
		}
		return results
	}
}
