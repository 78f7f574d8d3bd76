package physics

import "math"

// Form is what a shape makes of its box.
type Form uint8

// The forms, which lie in their boxes as Roblox's parts do.
const (
	Block Form = iota
	// Wedge rises from the bottom front edge to the top back edge.
	Wedge
	// CornerWedge rises to the top corner at the right and the front.
	CornerWedge
	// Cylinder lies along X, and is as thick as the lesser of Y and Z.
	Cylinder
	// Ball is as thick as the least of X, Y and Z.
	Ball
)

// Shape is a convex solid.
type Shape struct {
	Form Form
	Size Vec
}

// minSize is the least that a Roblox part can measure.
const minSize = 0.001

// halfSize returns half the size of the least box that holds the shape.
func (s Shape) halfSize() Vec {
	h := s.Size.Abs().Max(Vec{X: minSize, Y: minSize, Z: minSize}).Scale(0.5)
	switch s.Form {
	case Cylinder:
		h.Y = min(h.Y, h.Z)
		h.Z = h.Y
	case Ball:
		radius := min(h.X, h.Y, h.Z)
		h = Vec{X: radius, Y: radius, Z: radius}
	}
	return h
}

// unitSolids describes each form in a box of size 1: its volume, its centre of
// mass, and the covariance of its points, from which its inertia follows.
var unitSolids = [...]struct {
	volume     float64
	centre     Vec
	covariance Matrix
}{
	Block: {1, Vec{}, Matrix{{X: 1.0 / 12}, {Y: 1.0 / 12}, {Z: 1.0 / 12}}},
	Wedge: {0.5, Vec{Y: -1.0 / 6, Z: 1.0 / 6}, Matrix{{X: 1.0 / 12}, {Y: 1.0 / 18, Z: 1.0 / 36}, {Y: 1.0 / 36, Z: 1.0 / 18}}},
	CornerWedge: {1.0 / 3, Vec{X: 0.125, Y: -0.25, Z: -0.125}, Matrix{
		{X: 19.0 / 320, Y: 3.0 / 160, Z: -3.0 / 320},
		{X: 3.0 / 160, Y: 3.0 / 80, Z: -3.0 / 160},
		{X: -3.0 / 320, Y: -3.0 / 160, Z: 19.0 / 320},
	}},
	Cylinder: {math.Pi / 4, Vec{}, Matrix{{X: 1.0 / 12}, {Y: 1.0 / 16}, {Z: 1.0 / 16}}},
	Ball:     {math.Pi / 6, Vec{}, Matrix{{X: 0.05}, {Y: 0.05}, {Z: 0.05}}},
}

// Volume returns how many cubic studs the shape fills.
func (s Shape) Volume() float64 {
	h := s.halfSize()
	return float64(8 * h.X * h.Y * h.Z * unitSolids[s.Form].volume)
}

// Centre returns the centre of mass, in the shape's own frame.
func (s Shape) Centre() Vec { return stretched(unitSolids[s.Form].centre, s.halfSize().Scale(2)) }

// covariance is about the centre of mass, in the shape's own frame.
func (s Shape) covariance() Matrix {
	size := s.halfSize().Scale(2)
	stretch := Matrix{{X: size.X}, {Y: size.Y}, {Z: size.Z}}
	return stretch.tensor(&unitSolids[s.Form].covariance)
}

func stretched(v, by Vec) Vec {
	return Vec{X: float64(v.X * by.X), Y: float64(v.Y * by.Y), Z: float64(v.Z * by.Z)}
}

// Material is Roblox's PhysicalProperties.
type Material struct {
	Density                      float64
	Friction, FrictionWeight     float64
	Elasticity, ElasticityWeight float64
}

// weighted is how Roblox mixes a property of two materials.
func weighted(a, weightA, b, weightB float64) float64 {
	if weightA+weightB <= 0 {
		weightA, weightB = 1, 1
	}
	if mixed := (float64(a*weightA) + float64(b*weightB)) / (weightA + weightB); mixed > 0 {
		return mixed
	}
	return 0
}

// Collider is one shape of a body, or a fixed shape that World.Fixed gives.
// Once it belongs to a body, only its Data and the friction and elasticity of its Material may change.
type Collider struct {
	Shape
	// Pose is in the body's frame, or in the world if the collider is fixed.
	Pose     Pose
	Material Material
	// Passable makes it add mass and collide with nothing.
	Passable bool
	// Velocity and Spin are those of a fixed collider's surface, such as a conveyor's.
	Velocity, Spin Vec
	Data           any

	body *Body
	// contacts are those that this collider keeps from step to step. Of a pair, the smaller collider does.
	contacts []*contact
	placed
}

// Body returns the body that the collider belongs to, or nil if it is fixed.
func (c *Collider) Body() *Body { return c.body }
