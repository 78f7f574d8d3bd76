package constraints

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
)

// A body mover acts on the assembly of its parent, at the centre of mass.
// Roblox gives no units for P and D. Here they are for each unit of mass.

var bodyMovers = map[string]*kind{
	"BodyVelocity":        acting(always(unused), bodyVelocity),
	"BodyAngularVelocity": acting(always(unused), bodyAngularVelocity),
	"BodyForce":           acting(always(unused), bodyForce),
	"BodyThrust":          acting(always(unused), bodyThrust),
	"BodyGyro":            acting(always(unused), bodyGyro),
	"BodyPosition":        {second: always(unused), set: setBodyPosition, reached: bodyPositionReached},
	"RocketPropulsion":    {second: rocketRole, set: setRocket, reached: rocketReached},
}

func defineBodyMovers(c *engine.Catalog) {
	lastForce := member.Query(func(call engine.Call) any {
		if state := engine.FindState[constraint](call.Self); state != nil && state.joint.Attached() {
			return state.joint.Force().Vector3()
		}
		return value.Vector3{}
	})
	lastForce = member.Limited(lastForce, "zero on a side that does not move the part")
	c.Define("BodyVelocity", engine.Model{Members: engine.Members{"GetLastForce": member.Answer(value.Vector3{}), "lastForce": lastForce}})
	c.Define("BodyPosition", engine.Model{Members: engine.Members{"GetLastForce": lastForce, "ReachedTarget": member.Modelled}})
	c.Define("RocketPropulsion", engine.Model{Members: engine.Members{
		"Fire":          member.Action(func(call engine.Call) { fireRocket(call.Self, true) }),
		"Abort":         member.Action(func(call engine.Call) { fireRocket(call.Self, false) }),
		"ReachedTarget": member.Modelled,
	}})
}

// worldStrength reads a limit for each axis of the world.
func (c *constraint) worldStrength(name string) physics.Strength {
	return physics.StrengthAlong(physics.Identity.Axes, c.vector(name))
}

// keepVelocity has no force without power. Any power at all is enough to use the whole of its limit.
func (c *constraint) keepVelocity(goal, limit string, turns bool) physics.Rule {
	v := &physics.Velocity{Goal: c.vector(goal), Turns: turns, AtCentre: true}
	if c.number("P") > 0 {
		v.Strength = c.worldStrength(limit)
	}
	return v
}

func bodyVelocity(c *constraint) physics.Rule { return c.keepVelocity("Velocity", "MaxForce", false) }

func bodyAngularVelocity(c *constraint) physics.Rule {
	return c.keepVelocity("AngularVelocity", "MaxTorque", true)
}

func bodyForce(c *constraint) physics.Rule {
	return &physics.Push{Force: c.vector("Force"), AtCentre: true}
}

func bodyThrust(c *constraint) physics.Rule {
	end := &c.joint.A
	end.Pose.Position = end.Pose.Point(c.vector("Location"))
	axes := end.World().Axes
	return &physics.Push{Force: axes.Apply(c.vector("Force"))}
}

func (c *constraint) pull(alignment physics.Alignment, p, d string, strength physics.Strength) *physics.Align {
	return &physics.Align{Alignment: alignment, AtCentre: true, Yields: true, Stiffness: c.number(p), Damping: c.number(d), Strength: strength}
}

func bodyGyro(c *constraint) physics.Rule {
	c.joint.B.Pose.Axes = poseOf(c.self).Axes
	return c.pull(physics.AllAxes, "P", "D", c.worldStrength("MaxTorque"))
}

func setBodyPosition(c *constraint) {
	c.joint.B.Pose.Position = c.vector("Position")
	c.joint.Rule = c.pull(physics.Positions, "P", "D", c.worldStrength("MaxForce"))
}

// reachedDistance is how near a BodyPosition must come.
const reachedDistance = 0.1

func bodyPositionReached(c *constraint) bool {
	return poseOf(c.parts[0]).Position.Sub(c.vector("Position")).Length() <= reachedDistance
}

// rocket is the state of a RocketPropulsion.
type rocket struct{ fired bool }

func fireRocket(i *engine.Instance, fired bool) {
	set := func(each *engine.Instance) {
		engine.StateOf[rocket](each).fired = fired
		engine.StateOf[constraint](each).arrived = false
		Moved(each)
	}
	set(i)
	if i.Side().Role == engine.Server {
		network.ToReplicas(i, set)
	}
}

func rocketRole(i *engine.Instance) role {
	if i.Get("Target") == nil {
		return unused
	}
	return goal
}

func (c *constraint) rocketTarget() physics.Vec {
	if c.role == unused {
		return c.vector("TargetOffset")
	}
	return poseOf(c.parts[1]).Position.Add(c.vector("TargetOffset"))
}

func rocketReached(c *constraint) bool {
	return poseOf(c.parts[0]).Position.Sub(c.rocketTarget()).Length() <= c.number("TargetRadius")
}

// facingForwards has its X axis along a part's LookVector.
var facingForwards = physics.Pose{Axes: physics.Matrix{{Z: -1}, {Y: 1}, {X: 1}}}

func setRocket(c *constraint) {
	c.joint.B = physics.End{Pose: physics.Pose{Position: c.rocketTarget(), Axes: physics.Identity.Axes}}
	thrust := c.pull(physics.Positions, "ThrustP", "ThrustD", physics.StrengthOf(c.number("MaxThrust")))
	thrust.Yields, thrust.MaxSpeed = false, c.number("MaxSpeed")
	c.joint.Rule = thrust
	if c.number("CartoonFactor") > 0 {
		most := c.vector("MaxTorque")
		c.turn.A, c.turn.B, c.turn.Data = c.joint.A, c.joint.B, c
		c.turn.A.Pose = c.turn.A.Pose.Mul(facingForwards)
		c.turn.Rule = c.pull(physics.LookAt, "TurnP", "TurnD", physics.StrengthOf(max(most.X, most.Y)))
	}
}
