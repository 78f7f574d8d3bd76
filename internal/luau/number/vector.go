package number

import "math"

// Vector is Luau's vector. It is a struct so that Go keeps one in registers.
type Vector struct{ X, Y, Z float32 }

// Dot is vector.dot. Each product is converted, to keep Go from fusing it with the sum.
func (v Vector) Dot(w Vector) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z) }

// Cross is vector.cross.
func (v Vector) Cross(w Vector) Vector {
	return Vector{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Magnitude is vector.magnitude.
func (v Vector) Magnitude() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// Normalize is vector.normalize.
func (v Vector) Normalize() Vector {
	scale := 1 / v.Magnitude()
	return Vector{v.X * scale, v.Y * scale, v.Z * scale}
}
