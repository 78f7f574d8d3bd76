package physics

import "github.com/rbxls/rbxls/internal/sim/geometry"

// The limits keep every later sum finite, whatever a script asks for.
const (
	maxSpeed = 1e5
	maxSpin  = 1e3
)

// motion is what the solver reads and changes of a body.
type motion struct {
	velocity, spin Vec
	// moved and turned add up the step so far.
	moved, turned  Vec
	inverseMass    float64
	inverseInertia Matrix // in the world's axes
	// kick and twist are the velocity and spin that pushes add in this substep.
	kick, twist Vec
	// firstRow is for system.layOut.
	firstRow int
}

// Body is colliders that move as one.
type Body struct {
	// Upright makes it turn only about the vertical, and never because of a contact.
	Upright bool
	// Force and Torque act on it for as long as it is awake.
	Force, Torque Vec
	Data          any

	motion
	centre Vec
	axes   Matrix

	colliders, solids []*Collider
	// largest is the thickest of solids.
	largest *Collider
	mass    float64
	// These are in the body's own frame.
	localCentre                       Vec
	localInertia, localInverseInertia Matrix
	radius                            float64

	world *World
	entry *geometry.Entry[*Body]
	// swept holds all that it could reach in this step, if it makes its expected travel.
	swept  geometry.Bounds
	travel Vec
	// collidedAt is the last step that found its contacts.
	collidedAt int

	awake, listed bool
	// sleepers is the island that it fell asleep with.
	sleepers []*Body
	// stillFor is how long it has been slow, and drift how far it has gone meanwhile.
	stillFor float64
	drift    Vec
	load     load
	// leader and island are for finding islands.
	leader *Body
	island *island
	// shownMove and shownTurn are the parts of moved and turned that centre and axes already have.
	shownMove, shownTurn Vec
	joints               []*Joint
	mechanism            *mechanism
	// touching is whether it began the step against something.
	touching bool
	// grips are its contacts that its mechanism solves.
	grips      []*contact
	gripsAdded bool
}

// NewBody returns a body at rest. It takes the colliders, of which it needs one at least, for its own.
// If none has any density, all count as 1.
func NewBody(pose Pose, colliders []*Collider) *Body {
	b := &Body{colliders: colliders}
	for _, c := range colliders {
		c.body, c.contacts = b, nil
		c.half, c.form = c.halfSize(), c.Form
		if c.Passable || !c.Pose.Finite() || !c.half.Finite() {
			continue
		}
		b.solids = append(b.solids, c)
		if b.largest == nil || c.thickness() > b.largest.thickness() {
			b.largest = c
		}
	}
	b.weigh(func(c *Collider) float64 { return c.Material.Density })
	if b.mass == 0 {
		b.weigh(func(*Collider) float64 { return 1 })
	}
	b.place(pose)
	return b
}

func (b *Body) weigh(density func(*Collider) float64) {
	var moment Vec
	for _, c := range b.colliders {
		if mass := float64(density(c) * c.Volume()); mass > 0 {
			b.mass += mass
			moment = moment.Add(c.Pose.Point(c.Shape.Centre()).Scale(mass))
		}
	}
	b.inverseMass = 1 / b.mass
	b.localCentre = moment.Scale(b.inverseMass)
	b.radius = 0
	var spread Matrix
	for _, c := range b.colliders {
		b.radius = max(b.radius, c.Pose.Position.Sub(b.localCentre).Length()+c.outerRadius())
		if mass := float64(density(c) * c.Volume()); mass > 0 {
			own := c.covariance()
			own = c.Pose.Axes.tensor(&own)
			offset := c.Pose.Point(c.Shape.Centre()).Sub(b.localCentre)
			for n, along := range [...]float64{offset.X, offset.Y, offset.Z} {
				spread[n] = spread[n].Add(own[n].Add(offset.Scale(along)).Scale(mass))
			}
		}
	}
	trace := spread[0].X + spread[1].Y + spread[2].Z
	for n := range spread {
		b.localInertia[n] = Identity.Axes[n].Scale(trace).Sub(spread[n])
	}
	b.localInverseInertia = b.localInertia.Inverse()
}

func (b *Body) place(pose Pose) {
	b.axes = pose.Axes
	b.axes.straighten()
	b.centre = pose.Position.Add(b.axes.Apply(b.localCentre))
}

// finite is false of a body that was made from bad numbers. It takes no part in a world.
func (b *Body) finite() bool {
	return Pose{b.centre, b.axes}.Finite() && Pose{Vec{X: b.radius}, b.localInverseInertia}.Finite()
}

func (b *Body) updateInertia() {
	if b.Upright {
		inertia := b.Inertia()
		b.inverseInertia = Matrix{1: {Y: 1 / inertia[1].Y}}
		return
	}
	b.inverseInertia = b.axes.tensor(&b.localInverseInertia)
}

// Pose returns where the body's frame is.
func (b *Body) Pose() Pose { return Pose{b.centre.Sub(b.axes.Apply(b.localCentre)), b.axes} }

// SetPose puts the body somewhere, and keeps its velocity. A pose that is not finite is ignored.
func (b *Body) SetPose(pose Pose) {
	if !pose.Finite() {
		return
	}
	b.place(pose)
	if w := b.world; w != nil {
		w.WakeWithin(b.swept)
		b.Wake()
		w.reindex(b, 0)
	}
}

// Colliders returns what the body was made from.
func (b *Body) Colliders() []*Collider { return b.colliders }

// Centre returns where the centre of mass is.
func (b *Body) Centre() Vec { return b.centre }

// Mass returns the mass of all its colliders.
func (b *Body) Mass() float64 { return b.mass }

// Inertia returns the inertia tensor about the centre of mass, in the world's axes.
func (b *Body) Inertia() Matrix { return b.axes.tensor(&b.localInertia) }

// Bounds returns bounds that hold all its colliders.
func (b *Body) Bounds() geometry.Bounds {
	bounds, pose := geometry.Around(b.centre, Vec{}), b.Pose()
	for _, c := range b.colliders {
		at := pose.Mul(c.Pose)
		s := solid{at.Position, c.half, at.Axes, c.Form}
		bounds = bounds.Union(s.bounds())
	}
	return bounds
}

// Velocity returns that of the centre of mass.
func (b *Body) Velocity() Vec { return b.velocity }

// Spin returns the angular velocity, in radians a second.
func (b *Body) Spin() Vec { return b.spin }

// VelocityAt returns the velocity of a point that moves with the body.
func (b *Body) VelocityAt(point Vec) Vec { return b.velocity.Add(b.spin.Cross(point.Sub(b.centre))) }

// SetVelocity wakes the body. As in all that follow, a vector that is not finite is ignored.
func (b *Body) SetVelocity(velocity Vec) {
	if velocity.Finite() {
		b.velocity = limited(velocity, maxSpeed)
		b.Wake()
	}
}

// SetSpin sets the angular velocity.
func (b *Body) SetSpin(spin Vec) {
	if spin.Finite() {
		b.spin = limited(spin, maxSpin)
		b.Wake()
	}
}

// ApplyImpulse pushes the centre of mass.
func (b *Body) ApplyImpulse(impulse Vec) { b.SetVelocity(b.velocity.Add(impulse.Scale(b.inverseMass))) }

// ApplyAngularImpulse changes the angular momentum.
func (b *Body) ApplyAngularImpulse(impulse Vec) {
	b.updateInertia()
	b.SetSpin(b.spin.Add(b.inverseInertia.Apply(impulse)))
}

// ApplyImpulseAt pushes a point of the world that moves with the body.
func (b *Body) ApplyImpulseAt(impulse, point Vec) {
	b.ApplyImpulse(impulse)
	b.ApplyAngularImpulse(point.Sub(b.centre).Cross(impulse))
}
