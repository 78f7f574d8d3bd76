package physics

import "math"

// The solver passes a weight down one contact at a time, and a contact is only
// as stiff as its lighter body allows. So an island takes more substeps where
// some body carries many times its own mass, as at the foot of a stack.

const (
	// substepRate is the fewest substeps that a second has, as in Roblox.
	substepRate = 240
	// easyLoad is how many times its mass a body can carry at that rate.
	easyLoad = 4
	// maxLoad is that beyond which the rate grows no more.
	maxLoad = 24
)

// load is an estimate of what a body carries. Each step passes it one body further down.
type load struct {
	// above is the mass that rested on it in the last step, and next that of this one.
	above, next float64
	supports    int
}

// stacked returns the bodies of a contact if one rests on the other. The lower may be nil.
func (c *contact) stacked(down Vec) (upper, lower *Body) {
	switch slope := c.normal.Dot(down); {
	case slope > 0.7:
		upper, lower = c.owner.body, c.other.body
	case slope < -0.7:
		upper, lower = c.other.body, c.owner.body
	}
	relative := c.b.velocity.Sub(c.a.velocity)
	rests := c.touches() && relative.Dot(relative) <= minImpactSpeed*minImpactSpeed
	// A heavy body counts from when it is about to land, or it would crush the light one into the floor.
	if rests || upper != nil && lower != nil && upper.mass > easyLoad*lower.mass {
		return upper, lower
	}
	return nil, nil
}

// substeps returns how many the island needs. Its contacts must be prepared.
func (i *island) substeps(gravity Vec, seconds float64) int {
	down := unit(gravity)
	for _, c := range i.contacts {
		if upper, _ := c.stacked(down); upper != nil {
			upper.load.supports++
		}
	}
	for _, c := range i.contacts {
		if upper, lower := c.stacked(down); upper != nil && lower != nil {
			lower.load.next += (upper.mass + upper.load.above) / float64(upper.load.supports)
		}
	}
	most := float64(easyLoad)
	for _, b := range i.bodies {
		b.load = load{above: min(b.load.next, maxLoad*b.mass)}
		most = max(most, 1+b.load.above/b.mass)
	}
	return max(int(math.Round(seconds*substepRate*min(most, maxLoad)/easyLoad)), 1)
}
