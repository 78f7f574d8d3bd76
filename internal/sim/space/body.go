package space

import (
	"math"
	"slices"

	"github.com/rbxls/rbxls/internal/sim/geometry"
)

const (
	// skin is the gap that a body keeps, so that it never starts a move against what it slides along.
	skin = 0.01
	// maxSlides is how many walls may turn one step aside.
	maxSlides = 3
)

// BodySize is the size of something that walks upright. Above the height of a step
// it is a box that does not turn, and below that it is only held up by the floor.
type BodySize struct{ Radius, Height, Step float64 }

func (b BodySize) torso(feet geometry.Vec) geometry.Bounds {
	return geometry.Bounds{
		Min: geometry.Vec{X: feet.X - b.Radius, Y: feet.Y + b.Step + skin, Z: feet.Z - b.Radius},
		Max: geometry.Vec{X: feet.X + b.Radius, Y: feet.Y + b.Height - skin, Z: feet.Z + b.Radius},
	}
}

// lightStep is the height above which a light part is pushed, and not stepped on.
const lightStep = 1

// shins returns the size with which it meets light parts.
func (b BodySize) shins() BodySize {
	b.Step = min(b.Step, lightStep)
	return b
}

// Whole returns the bounds of all of it, standing at a point.
func (b BodySize) Whole(feet geometry.Vec) geometry.Bounds {
	whole := b.torso(feet)
	whole.Min.Y = feet.Y
	return whole
}

// SetTouchBoxes lets a body's root and feet touch whatever stops it or holds it up. The root is at a height above the soles.
func (b BodySize) SetTouchBoxes(root *Part, height float64, feet []*Part) {
	sole := geometry.Vec{Y: -height}
	torso := b.torso(sole)
	legs := b.Whole(sole)
	if len(feet) == 0 {
		torso = legs
	}
	legs.Max.Y = sole.Y + b.Step
	root.touchBox = &touchBox{root, torso}
	root.bumper = &touchBox{root, b.shins().torso(sole)}
	if root.space != nil {
		root.space.markStale(root)
	}
	for _, foot := range feet {
		foot.touchBox = &touchBox{root, legs}
	}
}

// solids is the few parts that a move could meet.
type solids []*Part

func (near solids) sweep(bounds geometry.Bounds, move geometry.Vec) (first Hit, found bool) {
	swept := bounds
	swept.Include(bounds.Min.Add(move), bounds.Max.Add(move))
	for _, p := range near {
		if !swept.Meets(&p.bounds) {
			continue
		}
		box := bounds.Shape()
		if hit, ok := geometry.Sweep(&box, move, &p.Shape); ok && (!found || hit.Time < first.Time) {
			first = Hit{hit, p}
			found = true
		}
	}
	return first, found
}

// overlapping returns one that the bounds are in, or nil.
func (near solids) overlapping(bounds geometry.Bounds) *Part {
	box := bounds.Shape()
	for _, p := range near {
		if bounds.Meets(&p.bounds) && geometry.Overlap(&box, &p.Shape, 0) {
			return p
		}
	}
	return nil
}

// floor returns the height of what is under a torso, down to a depth below its feet.
func (near solids) floor(b BodySize, feet geometry.Vec, depth float64) (float64, Hit, bool) {
	torso := b.torso(feet)
	reach := b.Step + 2*skin + depth
	hit, found := near.sweep(torso, geometry.Up.Scale(-reach))
	if found && hit.Part.Shape.Aligned() {
		return hit.Part.bounds.Max.Y, hit, true // with no rounding
	}
	return torso.Min.Y - float64(reach*hit.Time), hit, found
}

// Body is something that walks, jumps and falls.
type Body struct {
	BodySize
	Group string
	// MaxSlope is the steepest floor that it walks up, in degrees.
	MaxSlope float64
	Feet     geometry.Vec
	// Rise is its speed upwards.
	Rise     float64
	Grounded bool
	// Floor is what it stands on, or nil, and Normal points out of that.
	Floor  *Part
	Normal geometry.Vec
	// Wall is the last thing that stopped it in its latest step. Its Part is nil if nothing did.
	Wall Hit
	// Root, if set, is the part that it carries.
	Root *Part
	// Light, if set, reports whether a loose part gives way to it.
	Light func(*Part) bool
	// Level is the height that it stands at with nothing below, if it FloatsOverVoid or the space has no floor.
	Level          float64
	FloatsOverVoid bool
}

// Walk moves a body along the ground as far as it can go, and then up or down for a time.
func (s *Space) Walk(b *Body, move geometry.Vec, gravity, seconds float64) {
	climb := 0.0
	if !b.Grounded {
		climb = float64((b.Rise - float64(gravity*seconds/2)) * seconds)
		b.Rise -= float64(gravity * seconds)
	}
	blocks := func(p *Part) bool { return p.Blocks(b.Group) && !s.passes(b.Root, p) }
	reach := move.Length() + math.Abs(climb) + 2*b.Step + 1
	near := solids(s.nonWalkingWithin(b.torso(b.Feet).Grown(reach), blocks))
	for range maxSlides {
		if !b.escape(near) {
			break
		}
		near = s.nonWalkingWithin(b.torso(b.Feet).Grown(reach), blocks)
	}

	b.Wall = Hit{}
	before := *b
	b.slide(near, move)
	if !b.settle(near, climb, move != geometry.Vec{}) {
		before.Wall = b.Wall
		*b = before
		b.settle(near, climb, false)
	}
	if !b.Grounded && b.Rise <= 0 && b.Feet.Y <= b.Level+skin && (!s.HasFloor() || b.FloatsOverVoid && s.OverVoid(b)) {
		b.Feet.Y, b.Rise, b.Grounded = b.Level, 0, true
	}
}

// TooSteep reports whether it slides down a floor that has a normal.
func (b *Body) TooSteep(normal geometry.Vec) bool {
	return normal.Y < 1 && normal.Y < math.Cos(b.MaxSlope*math.Pi/180)
}

// deepest is how far down a floor is looked for.
const deepest = 1e4

// OverVoid reports whether a body has nothing at all to fall on to.
func (s *Space) OverVoid(b *Body) bool {
	torso := b.torso(b.Feet).Shape()
	_, found := s.Cast(&torso, geometry.Up.Scale(-deepest), func(p *Part) bool { return p.Blocks(b.Group) })
	return !found
}

// escape pushes a body out of something that it is in, though never down through a floor.
func (b *Body) escape(near solids) bool {
	in := near.overlapping(b.torso(b.Feet))
	if in != nil && b.isLight(in) {
		in = slices.DeleteFunc(slices.Clone(near), b.isLight).overlapping(b.torso(b.Feet))
	}
	if in == nil {
		return false
	}
	box := b.torso(b.Feet).Shape()
	direction, depth := geometry.Penetration(&box, &in.Shape)
	if direction.Y < -0.5 {
		direction = geometry.Up
		depth = liftOver(box, &in.Shape)
	}
	b.Feet = b.Feet.Add(direction.Scale(depth + skin))
	return true
}

func (b *Body) isLight(p *Part) bool { return b.Light != nil && !p.Anchored() && b.Light(p) }

func (b *Body) slide(near solids, move geometry.Vec) {
	var light solids
	for _, p := range near {
		if b.isLight(p) {
			light = append(light, p)
		}
	}
	for range maxSlides {
		length := move.Length()
		if length < skin*skin {
			return
		}
		hit, found := near.sweep(b.torso(b.Feet), move)
		if low, met := light.sweep(b.shins().torso(b.Feet), move); met && (!found || low.Time < hit.Time) {
			hit, found = low, true
		}
		if !found {
			b.Feet = b.Feet.Add(move)
			return
		}
		b.Wall = hit
		b.Feet = b.Feet.Add(move.Scale(max(hit.Time-skin/length, 0)))
		wall := hit.Normal.Flat().Unit()
		move = move.Scale(1 - hit.Time)
		move = move.Sub(wall.Scale(move.Dot(wall)))
	}
}

// settle moves a body up or down. If it may refuse, it does so for a floor that it cannot get on to.
func (b *Body) settle(near solids, climb float64, mayRefuse bool) bool {
	if climb > 0 {
		if hit, found := near.sweep(b.torso(b.Feet), geometry.Up.Scale(climb)); found {
			climb = max(float64(climb*hit.Time)-skin, 0)
			b.Rise = 0
		}
		b.Feet.Y += climb
		return true
	}
	depth := -climb
	if b.Grounded {
		depth = b.Step
	}
	height, hit, found := near.floor(b.BodySize, b.Feet, depth)
	if !found {
		b.Feet.Y += climb
		b.Grounded = false
		b.Floor = nil
		return true
	}
	if rise := height - b.Feet.Y; rise > skin && mayRefuse {
		_, lowCeiling := near.sweep(b.torso(b.Feet), geometry.Up.Scale(rise))
		if lowCeiling || b.TooSteep(hit.Normal) {
			return false
		}
	}
	b.Feet.Y = height
	b.Rise = 0
	b.Grounded = true
	b.Floor, b.Normal = hit.Part, hit.Normal
	return true
}
