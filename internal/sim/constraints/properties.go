package constraints

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/physics"
)

const radiansPerDegree = math.Pi / 180

// usable turns NaN, which the solver does not take, into zero.
func usable(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

func (c *constraint) number(name string) float64 { return usable(member.NumberOf(c.self, name)) }

// angle reads degrees, and returns radians.
func (c *constraint) angle(name string) float64 { return float64(c.number(name) * radiansPerDegree) }

func (c *constraint) flag(name string) bool { return engine.Get[bool](c.self, name) }

func (c *constraint) choice(name string) string { return member.ItemName(c.self, name) }

func (c *constraint) vector(name string) physics.Vec {
	v := engine.Get[value.Vector3](c.self, name)
	return physics.Vec{X: usable(float64(v.X)), Y: usable(float64(v.Y)), Z: usable(float64(v.Z))}
}

// pair reads a Vector2 as X and Y.
func (c *constraint) pair(name string) physics.Vec {
	v := engine.Get[value.Vector2](c.self, name)
	return physics.Vec{X: usable(float64(v.X)), Y: usable(float64(v.Y))}
}

// axes returns those that an ActuatorRelativeTo property names.
func (c *constraint) axes(name string) physics.Matrix {
	switch c.choice(name) {
	case "Attachment0":
		return c.joint.A.World().Axes
	case "Attachment1":
		if other := engine.Get[*engine.Instance](c.self, "Attachment1"); other != nil {
			return worldPose(other).Axes
		}
	}
	return physics.Identity.Axes
}

// relativeVector returns a vector that is given in the axes of RelativeTo, in those of the world.
func (c *constraint) relativeVector(name string) physics.Vec {
	axes := c.axes("RelativeTo")
	return axes.Apply(c.vector(name))
}
