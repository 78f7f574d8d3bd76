package modelfile

import "github.com/rbxls/rbxls/internal/roblox/value"

// A record reads or writes the children of an element, so that one function
// describes a type for both directions.
type record interface {
	float(name string, v *float32)
	int(name string, v *int32)
	bool(name string, v *bool)
	group(name string, code func(record))
	// has reports whether an optional child is there. Writing, that is given.
	has(name string, given bool) bool
}

// A recordType is a stored type that XML holds as an element with children.
type recordType struct {
	element string
	empty   any
	code    func(r record, v any) any
}

func recordOf[T any](element string, code func(record, *T)) recordType {
	return recordType{element, *new(T), func(r record, boxed any) any {
		v := boxed.(T)
		code(r, &v)
		return v
	}}
}

var recordTypes = []recordType{
	recordOf("Vector3", vector3Record),
	recordOf("CoordinateFrame", cframeRecord),
	recordOf("Vector2", vector2Record),
	recordOf("Color3", func(r record, c *value.Color3) { r.float("R", &c.R); r.float("G", &c.G); r.float("B", &c.B) }),
	recordOf("UDim", func(r record, u *value.UDim) { r.float("S", &u.Scale); r.int("O", &u.Offset) }),
	recordOf("UDim2", func(r record, u *value.UDim2) {
		r.float("XS", &u.X.Scale)
		r.int("XO", &u.X.Offset)
		r.float("YS", &u.Y.Scale)
		r.int("YO", &u.Y.Offset)
	}),
	recordOf("PhysicalProperties", physicalRecord),
	recordOf("OptionalCoordinateFrame", func(r record, o *value.OptionalCFrame) {
		o.Present = r.has("CFrame", o.Present)
		if o.Present {
			r.group("CFrame", func(r record) { cframeRecord(r, &o.CFrame) })
		}
	}),
	recordOf("Rect2D", func(r record, v *value.Rect) {
		r.group("min", func(r record) { vector2Record(r, &v.Min) })
		r.group("max", func(r record) { vector2Record(r, &v.Max) })
	}),
	recordOf("Ray", func(r record, v *value.Ray) {
		r.group("origin", func(r record) { vector3Record(r, &v.Origin) })
		r.group("direction", func(r record) { vector3Record(r, &v.Direction) })
	}),
	recordOf("Axes", func(r record, v *value.Axes) { narrow(r, "axes", v) }),
	recordOf("Faces", func(r record, v *value.Faces) { narrow(r, "faces", v) }),
	recordOf("Vector2int16", func(r record, v *value.Vector2int16) { narrow(r, "X", &v.X); narrow(r, "Y", &v.Y) }),
	recordOf("Vector3int16", func(r record, v *value.Vector3int16) {
		narrow(r, "X", &v.X)
		narrow(r, "Y", &v.Y)
		narrow(r, "Z", &v.Z)
	}),
}

func narrow[T ~uint8 | ~int16](r record, name string, v *T) {
	wide := int32(*v)
	r.int(name, &wide)
	*v = T(wide)
}

func vector2Record(r record, v *value.Vector2) {
	r.float("X", &v.X)
	r.float("Y", &v.Y)
}

func vector3Record(r record, v *value.Vector3) {
	r.float("X", &v.X)
	r.float("Y", &v.Y)
	r.float("Z", &v.Z)
}

var rotationCells = [3][3]string{{"R00", "R01", "R02"}, {"R10", "R11", "R12"}, {"R20", "R21", "R22"}}

func cframeRecord(r record, c *value.CFrame) {
	vector3Record(r, &c.Position)
	if !r.has(rotationCells[0][0], true) {
		c.Rotation = value.IdentityCFrame.Rotation
		return
	}
	for row, names := range rotationCells {
		for column, name := range names {
			r.float(name, &c.Rotation[row][column])
		}
	}
}

func physicalRecord(r record, p *value.PhysicalProperties) {
	r.bool("CustomPhysics", &p.Custom)
	if !p.Custom {
		return
	}
	r.float("Density", &p.Density)
	r.float("Friction", &p.Friction)
	r.float("Elasticity", &p.Elasticity)
	r.float("FrictionWeight", &p.FrictionWeight)
	r.float("ElasticityWeight", &p.ElasticityWeight)
	if r.has("AcousticAbsorption", true) {
		r.float("AcousticAbsorption", &p.AcousticAbsorption)
	} else {
		p.AcousticAbsorption = 1
	}
}
