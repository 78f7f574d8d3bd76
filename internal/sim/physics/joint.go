package physics

import "slices"

// End is a frame on a body, or in the world.
type End struct {
	// Body is nil for an end that the joint cannot move.
	Body *Body
	// Pose is in the body's frame, or else in the world at the start of a step.
	Pose Pose
	// Velocity and Spin are those of an end with no body.
	Velocity, Spin Vec

	// own stands in for its body.
	own motion
}

// World returns where the end is.
func (e *End) World() Pose {
	if e.Body == nil {
		return e.Pose
	}
	return e.Body.Pose().Mul(e.Pose)
}

// Rule is what a joint does: one of the types in joint_kinds.go and mover.go.
type Rule interface{ addRows(r *rowMaker) }

// Joint holds two ends together, or moves one. All but the bodies may change between steps.
// Its numbers may be infinite, but not NaN.
type Joint struct {
	A, B End
	Rule Rule
	Data any

	world *World
	// forces are those of the last substep, by the slots that the rule gives its rows.
	forces [maxSlots]float64
	// tension is about how hard it pulled in the last substep.
	tension   float64
	visitedAt int
}

// Force returns the force with which a Velocity or an Align last moved A, along the axes of its Strength.
func (j *Joint) Force() Vec { return Vec{X: -j.forces[0], Y: -j.forces[1], Z: -j.forces[2]} }

// Attached reports whether the joint is in a world.
func (j *Joint) Attached() bool { return j.world != nil }

func (j *Joint) bodies() [2]*Body { return [...]*Body{j.A.Body, j.B.Body} }

// Joints returns the joints that act on the body.
func (b *Body) Joints() []*Joint { return b.joints }

// Attach adds a joint, and wakes its bodies. Unless they differ, and are in the world, it does nothing.
func (w *World) Attach(j *Joint) {
	a, b := j.A.Body, j.B.Body
	if j.world != nil || a == b || a != nil && a.world != w || b != nil && b.world != w {
		return
	}
	j.world = w
	for _, body := range j.bodies() {
		if body != nil {
			body.joints = append(body.joints, j)
			body.Wake()
		}
	}
}

// Detach takes a joint out, and wakes its bodies.
func (w *World) Detach(j *Joint) {
	if j.world != w {
		return
	}
	j.world = nil
	for _, body := range j.bodies() {
		if body != nil {
			at := slices.Index(body.joints, j)
			body.joints = slices.Delete(body.joints, at, at+1)
			body.Wake()
		}
	}
}

func (w *World) detachAll(b *Body) {
	for len(b.joints) > 0 {
		j := b.joints[len(b.joints)-1]
		w.Detach(j)
		if w.Detached != nil {
			w.Detached(j)
		}
	}
}

// wakeJoined wakes the bodies at the other ends of a body's joints.
func (b *Body) wakeJoined() {
	for _, j := range b.joints {
		for _, other := range j.bodies() {
			if other != nil && !other.awake {
				other.Wake()
			}
		}
	}
}

// steady keeps a light link between heavy bodies from shaking. Tension straightens a link
// as a spring would, and where that is too stiff for a substep, the link's turning is damped.
func (b *Body) steady(seconds float64) {
	if len(b.joints) < 2 || b.Upright {
		return
	}
	var extra Matrix
	for _, j := range b.joints {
		end := &j.A
		if end.Body != b {
			end = &j.B
		}
		arm := b.axes.Apply(end.Pose.Position.Sub(b.localCentre))
		along, size := unit(arm), float64(j.tension*arm.Length()*seconds*seconds)
		for n, axis := range Identity.Axes {
			extra[n] = extra[n].Add(across(axis, along).Scale(size))
		}
	}
	inverse := &b.inverseInertia
	excess := extra[0].Dot(inverse[0]) + extra[1].Dot(inverse[1]) + extra[2].Dot(inverse[2])
	if !finite(excess) || excess <= 1 {
		return
	}
	inertia := b.Inertia()
	momentum := inertia.Apply(b.spin)
	for n := range inertia {
		inertia[n] = inertia[n].Add(extra[n].Scale(1 - 1/excess))
	}
	*inverse = inertia.Inverse()
	b.spin = inverse.Apply(momentum)
}
