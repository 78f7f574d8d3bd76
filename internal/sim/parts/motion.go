package parts

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// defineMotion adds the masses, velocities and impulses of parts.
func defineMotion(c *engine.Catalog) {
	c.Define("BasePart", engine.Model{Members: engine.Members{
		"Mass":                        member.Computed(func(i *engine.Instance) any { return massOf(i) }),
		"GetMass":                     member.Query(func(c engine.Call) any { return massOf(c.Self) }),
		"CurrentPhysicalProperties":   member.Limited(member.Computed(func(i *engine.Instance) any { return bodies.PropertiesOf(i) }), "takes no account of material variants"),
		"CenterOfMass":                member.Computed(func(i *engine.Instance) any { return bodies.ShapeOf(i).Centre().Vector3() }),
		"AssemblyMass":                member.Computed(assemblyMass),
		"AssemblyCenterOfMass":        member.Computed(assemblyCentre),
		"AssemblyLinearVelocity":      velocityProperty("AssemblyLinearVelocity", assemblyVelocity),
		"Velocity":                    velocityProperty("Velocity", partVelocity),
		"AssemblyAngularVelocity":     velocityProperty("AssemblyAngularVelocity", assemblySpin),
		"RotVelocity":                 velocityProperty("RotVelocity", assemblySpin),
		"GetVelocityAtPosition":       member.Query(func(c engine.Call) any { return bodiesOf(c.Self).VelocityAt(c.Self, VecArg(c, 1)).Vector3() }),
		"ApplyImpulse":                impulseMethod((*physics.Body).ApplyImpulse),
		"ApplyAngularImpulse":         impulseMethod((*physics.Body).ApplyAngularImpulse),
		"ApplyImpulseAtPosition":      member.Action(applyImpulseAt),
		"AngularAccelerationToTorque": member.Query(torqueFor),
		"TorqueToAngularAcceleration": member.Query(angularAccelerationFor),
		"GetNoCollisionConstraints":   member.Query(func(c engine.Call) any { return c.World.List(space.PartOf(c.Self).NoCollisionConstraints()) }),
	}})
	c.Define("Workspace", engine.Model{
		Members: engine.Members{"GetNumAwakeParts": member.Query(func(c engine.Call) any { return bodiesOf(c.Self).AwakeParts() })},
		Stored: func(i *engine.Instance, property string) {
			if property == "Gravity" && i.Side().Live {
				bodiesOf(i).GravityChanged()
			}
		},
	})
}

func bodiesOf(i *engine.Instance) *bodies.World { return bodies.On(i.Side()) }

func massOf(part *engine.Instance) float32 {
	return float32(bodies.ShapeOf(part).Volume()) * bodies.PropertiesOf(part).Density
}

func assemblyMass(part *engine.Instance) any {
	if space.PartOf(part).Anchored() {
		return math.Inf(1)
	}
	return float32(bodies.Weigh(part).Mass())
}

func assemblyCentre(part *engine.Instance) any {
	if assembly := space.PartOf(part).Assembly(); assembly.Anchored {
		return assembly.Root.CFrame().PointToWorldSpace(bodies.ShapeOf(assembly.Root.Instance).Centre().Vector3())
	}
	return bodies.Weigh(part).Centre().Vector3()
}

func velocityProperty(name string, get func(*engine.Instance) geometry.Vec) engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return get(i).Vector3() },
		Set: func(i *engine.Instance, v any) { bodies.SetVelocity(i, name, v.(value.Vector3)) },
	}
}

func assemblyVelocity(part *engine.Instance) geometry.Vec {
	velocity, _ := bodiesOf(part).Velocity(part)
	return velocity
}

func partVelocity(part *engine.Instance) geometry.Vec {
	return bodiesOf(part).VelocityAt(part, CentreOf(part))
}

func assemblySpin(part *engine.Instance) geometry.Vec {
	_, spin := bodiesOf(part).Velocity(part)
	return spin
}

func impulseMethod(apply func(*physics.Body, geometry.Vec)) engine.Behaviour {
	return member.Action(func(c engine.Call) {
		impulse := VecArg(c, 1)
		bodies.Apply(c.Self, func(rigid *physics.Body) { apply(rigid, impulse) })
	})
}

func applyImpulseAt(c engine.Call) {
	// The owner's copy may have moved on by the time that it hears of this.
	impulse, arm := VecArg(c, 1), VecArg(c, 2).Sub(bodies.Weigh(c.Self).Centre())
	bodies.Apply(c.Self, func(rigid *physics.Body) { rigid.ApplyImpulseAt(impulse, rigid.Centre().Add(arm)) })
}

// turningOf returns the inertia of a call's assembly, and the torque that the spin in its second argument takes.
// It reports false for an assembly that cannot turn.
func turningOf(c engine.Call) (inertia physics.Matrix, gyroscopic geometry.Vec, ok bool) {
	var spin geometry.Vec
	if !c.Arg(2).IsNil() {
		spin = VecArg(c, 2)
	}
	inertia = bodies.Weigh(c.Self).Inertia()
	return inertia, spin.Cross(inertia.Apply(spin)), InWorkspace(c.Self) && !space.PartOf(c.Self).Anchored()
}

func torqueFor(c engine.Call) any {
	acceleration := VecArg(c, 1)
	if inertia, gyroscopic, ok := turningOf(c); ok {
		return inertia.Apply(acceleration).Add(gyroscopic).Vector3()
	}
	return geometry.Vec{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)}.Vector3()
}

func angularAccelerationFor(c engine.Call) any {
	torque := VecArg(c, 1)
	if inertia, gyroscopic, ok := turningOf(c); ok {
		inverse := inertia.Inverse()
		return inverse.Apply(torque.Sub(gyroscopic)).Vector3()
	}
	return value.Vector3{}
}
