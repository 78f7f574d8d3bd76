// Package geometry has the shapes of parts, the tests between them, and an index.
//
// Its results are the same on every processor. Go may fuse a product and a sum
// into one instruction that rounds differently, unless the product is converted
// first, so every product here that feeds a sum is.
package geometry

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
)

// Vec is a point or a direction, in studs.
type Vec struct{ X, Y, Z float64 }

// Up is the direction against gravity.
var Up = Vec{Y: 1}

// VecOf widens a Vector3.
func VecOf(v value.Vector3) Vec { return Vec{float64(v.X), float64(v.Y), float64(v.Z)} }

// Vector3 rounds the vector to what scripts see, with no negative zero.
func (v Vec) Vector3() value.Vector3 {
	return value.Vector3{X: float32(v.X) + 0, Y: float32(v.Y) + 0, Z: float32(v.Z) + 0}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns the cross product.
func (v Vec) Cross(w Vec) Vec {
	return Vec{float64(v.Y*w.Z) - float64(v.Z*w.Y), float64(v.Z*w.X) - float64(v.X*w.Z), float64(v.X*w.Y) - float64(v.Y*w.X)}
}

// Length returns the magnitude.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns the direction, which for the zero vector is zero.
func (v Vec) Unit() Vec {
	if length := v.Length(); length > 0 {
		return Vec{v.X / length, v.Y / length, v.Z / length}
	}
	return Vec{}
}

// Flat returns the vector without its height.
func (v Vec) Flat() Vec { return Vec{X: v.X, Z: v.Z} }

// Raised returns the point that is higher by height.
func (v Vec) Raised(height float64) Vec { return Vec{v.X, v.Y + height, v.Z} }

// Abs returns the size of each component.
func (v Vec) Abs() Vec { return Vec{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

// Min returns the lesser of each component.
func (v Vec) Min(w Vec) Vec { return Vec{min(v.X, w.X), min(v.Y, w.Y), min(v.Z, w.Z)} }

// Max returns the greater of each component.
func (v Vec) Max(w Vec) Vec { return Vec{max(v.X, w.X), max(v.Y, w.Y), max(v.Z, w.Z)} }

// Finite reports whether no component is infinite or NaN.
func (v Vec) Finite() bool { return v.Sub(v) == Vec{} }

// Along returns X, Y or Z for an axis of 0, 1 or 2.
func (v Vec) Along(axis int) float64 {
	switch axis {
	case 0:
		return v.X
	case 1:
		return v.Y
	}
	return v.Z
}

// Bounds is a box along the world's axes.
type Bounds struct{ Min, Max Vec }

// Around returns the bounds with a centre and half a size.
func Around(centre, half Vec) Bounds { return Bounds{centre.Sub(half), centre.Add(half)} }

// Centre returns the middle.
func (b Bounds) Centre() Vec { return b.Min.Add(b.Max).Scale(0.5) }

// Size returns the lengths of the sides.
func (b Bounds) Size() Vec { return b.Max.Sub(b.Min) }

// Union returns the least bounds that hold both.
func (b Bounds) Union(c Bounds) Bounds { return Bounds{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Include grows the bounds to hold two corners, which must not be NaN. It is quicker than Union.
func (b *Bounds) Include(low, high Vec) {
	stretch(&b.Min.X, &b.Max.X, low.X, high.X)
	stretch(&b.Min.Y, &b.Max.Y, low.Y, high.Y)
	stretch(&b.Min.Z, &b.Max.Z, low.Z, high.Z)
}

func stretch(from, to *float64, low, high float64) {
	if low < *from {
		*from = low
	}
	if high > *to {
		*to = high
	}
}

// LongestAxis returns 0, 1 or 2, for X, Y or Z.
func (b Bounds) LongestAxis() (longest int) {
	size := b.Size()
	for axis := range 3 {
		if size.Along(axis) > size.Along(longest) {
			longest = axis
		}
	}
	return longest
}

// Grown returns the bounds with a margin on every side.
func (b Bounds) Grown(margin float64) Bounds {
	by := Vec{margin, margin, margin}
	return Bounds{b.Min.Sub(by), b.Max.Add(by)}
}

// Meets reports whether the two share any point.
func (b *Bounds) Meets(c *Bounds) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Holds reports whether c is wholly inside.
func (b *Bounds) Holds(c *Bounds) bool {
	return b.Min.X <= c.Min.X && c.Max.X <= b.Max.X && b.Min.Z <= c.Min.Z && c.Max.Z <= b.Max.Z &&
		b.Min.Y <= c.Min.Y && c.Max.Y <= b.Max.Y
}

// Without returns up to six bounds that together are what is left when a hole is cut.
func (b Bounds) Without(hole Bounds) []Bounds {
	inner := Bounds{b.Min.Max(hole.Min), b.Max.Min(hole.Max)}
	if !inner.hasVolume() {
		return []Bounds{b}
	}
	var left []Bounds
	for _, piece := range []Bounds{
		{b.Min, Vec{b.Max.X, inner.Min.Y, b.Max.Z}},
		{Vec{b.Min.X, inner.Max.Y, b.Min.Z}, b.Max},
		{Vec{b.Min.X, inner.Min.Y, b.Min.Z}, Vec{inner.Min.X, inner.Max.Y, b.Max.Z}},
		{Vec{inner.Max.X, inner.Min.Y, b.Min.Z}, Vec{b.Max.X, inner.Max.Y, b.Max.Z}},
		{Vec{inner.Min.X, inner.Min.Y, b.Min.Z}, Vec{inner.Max.X, inner.Max.Y, inner.Min.Z}},
		{Vec{inner.Min.X, inner.Min.Y, inner.Max.Z}, Vec{inner.Max.X, inner.Max.Y, b.Max.Z}},
	} {
		if piece.hasVolume() {
			left = append(left, piece)
		}
	}
	return left
}

func (b Bounds) hasVolume() bool { return b.Min.X < b.Max.X && b.Min.Y < b.Max.Y && b.Min.Z < b.Max.Z }

// Everywhere holds all that a Vector3 can reach.
var Everywhere = Bounds{}.Grown(2 * math.MaxFloat32)

// Shifted returns the bounds moved by an offset.
func (b Bounds) Shifted(by Vec) Bounds { return Bounds{b.Min.Add(by), b.Max.Add(by)} }
