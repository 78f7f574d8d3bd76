package constraints

import (
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/physics"
)

var mechanical = map[string]*kind{
	"HingeConstraint":         passing(joining(hinge)),
	"BallSocketConstraint":    passing(joining(ballSocket)),
	"PrismaticConstraint":     joining(prismatic),
	"CylindricalConstraint":   joining(cylindrical),
	"UniversalConstraint":     joining(universal),
	"RopeConstraint":          joining(rope),
	"RodConstraint":           joining(rod),
	"SpringConstraint":        joining(spring),
	"TorsionSpringConstraint": joining(torsionSpring),
	"PlaneConstraint":         joining(plane),
	"Plane":                   joining(plane),
}

func joining(rule func(*constraint) physics.Rule) *kind { return acting(always(partner), rule) }

func acting(second func(*engine.Instance) role, rule func(*constraint) physics.Rule) *kind {
	return &kind{second: second, set: func(c *constraint) { c.joint.Rule = rule(c) }}
}

func passing(k *kind) *kind {
	k.passes = true
	return k
}

// driveNames is the properties that describe one way to slide or turn.
type driveNames struct {
	// unit is that of the limits and the target.
	unit                                      float64
	limited, lower, upper, restitution        string
	actuator                                  string
	velocity, motorForce, acceleration        string
	target, speed, servoForce, responsiveness string
}

var (
	slideNames = driveNames{
		unit: 1, limited: "LimitsEnabled", lower: "LowerLimit", upper: "UpperLimit", restitution: "Restitution",
		actuator: "ActuatorType", velocity: "Velocity", motorForce: "MotorMaxForce", acceleration: "MotorMaxAcceleration",
		target: "TargetPosition", speed: "Speed", servoForce: "ServoMaxForce", responsiveness: "LinearResponsiveness",
	}
	hingeNames = driveNames{
		unit: radiansPerDegree, limited: "LimitsEnabled", lower: "LowerAngle", upper: "UpperAngle", restitution: "Restitution",
		actuator: "ActuatorType", velocity: "AngularVelocity", motorForce: "MotorMaxTorque", acceleration: "MotorMaxAcceleration",
		target: "TargetAngle", speed: "AngularSpeed", servoForce: "ServoMaxTorque", responsiveness: "AngularResponsiveness",
	}
	cylinderNames = func() driveNames {
		names := hingeNames
		names.limited, names.restitution = "AngularLimitsEnabled", "AngularRestitution"
		names.actuator, names.acceleration = "AngularActuatorType", "MotorMaxAngularAcceleration"
		return names
	}()
)

func (c *constraint) drive(names *driveNames) (d physics.Drive) {
	scaled := func(name string) float64 { return float64(c.number(name) * names.unit) }
	if c.flag(names.limited) {
		d.Range = physics.Range{Enabled: true, Lower: scaled(names.lower), Upper: scaled(names.upper), Restitution: c.number(names.restitution)}
	}
	switch c.choice(names.actuator) {
	case "Motor":
		d.Actuator, d.MaxForce = physics.Motor, c.number(names.motorForce)
		d.Speed, d.MaxAcceleration = c.number(names.velocity), c.number(names.acceleration)
	case "Servo":
		d.Actuator, d.MaxForce = physics.Servo, c.number(names.servoForce)
		d.Speed, d.Target, d.Responsiveness = c.number(names.speed), scaled(names.target), c.number(names.responsiveness)
	}
	return d
}

func (c *constraint) cone(angle string) physics.Cone {
	return physics.Cone{Enabled: c.flag("LimitsEnabled"), Angle: c.angle(angle), Restitution: c.number("Restitution")}
}

func hinge(c *constraint) physics.Rule { return &physics.Hinge{Drive: c.drive(&hingeNames)} }

func prismatic(c *constraint) physics.Rule { return &physics.Slider{Slide: c.drive(&slideNames)} }

func cylindrical(c *constraint) physics.Rule {
	return &physics.Slider{Slide: c.drive(&slideNames), Turns: true, Inclination: c.angle("InclinationAngle"), Turn: c.drive(&cylinderNames)}
}

func ballSocket(c *constraint) physics.Rule {
	cone := c.cone("UpperAngle")
	return &physics.BallSocket{Cone: cone, Friction: c.number("MaxFrictionTorque"), Twist: physics.Range{
		Enabled: cone.Enabled && c.flag("TwistLimitsEnabled"),
		Lower:   c.angle("TwistLowerAngle"), Upper: c.angle("TwistUpperAngle"), Restitution: cone.Restitution,
	}}
}

func universal(c *constraint) physics.Rule { return &physics.Universal{Cone: c.cone("MaxAngle")} }

func plane(*constraint) physics.Rule { return &physics.Plane{} }

func rope(c *constraint) physics.Rule {
	r := &physics.Rope{Length: c.number("Length"), Restitution: c.number("Restitution")}
	if c.flag("WinchEnabled") {
		r.Winch = physics.Drive{
			Actuator: physics.Servo, Target: c.number("WinchTarget"), Speed: c.number("WinchSpeed"),
			MaxForce: c.number("WinchForce"), Responsiveness: c.number("WinchResponsiveness"),
		}
	}
	return r
}

// keepRopeLength shows what a winch has done in a step.
func (c *constraint) keepRopeLength() {
	r, ok := c.joint.Rule.(*physics.Rope)
	if ok && r.Winch.Actuator == physics.Servo && c.joint.Attached() && c.self.Store("Length", float32(r.Length)) {
		c.self.World().Later(func() { c.self.Changed("Length") }, c.self.Value())
	}
}

func rod(c *constraint) physics.Rule {
	limited := c.flag("LimitsEnabled")
	return &physics.Rod{Length: c.number("Length"), Cones: [2]physics.Cone{
		{Enabled: limited, Angle: c.angle("LimitAngle0")}, {Enabled: limited, Angle: c.angle("LimitAngle1")},
	}}
}

func spring(c *constraint) physics.Rule {
	return &physics.Spring{
		Length: c.number("FreeLength"), Stiffness: c.number("Stiffness"), Damping: c.number("Damping"), MaxForce: c.number("MaxForce"),
		Range: physics.Range{Enabled: c.flag("LimitsEnabled"), Lower: c.number("MinLength"), Upper: c.number("MaxLength")},
	}
}

func torsionSpring(c *constraint) physics.Rule {
	return &physics.TorsionSpring{
		Stiffness: c.number("Stiffness"), Damping: c.number("Damping"), MaxTorque: c.number("MaxTorque"), Cone: c.cone("MaxAngle"),
	}
}

// measure is a property that follows from where the two attachments are, and is zero without them.
func measure(of func(i *engine.Instance, a, b physics.Pose) float64) engine.Behaviour {
	return member.Computed(func(i *engine.Instance) any {
		a, b := engine.Get[*engine.Instance](i, "Attachment0"), engine.Get[*engine.Instance](i, "Attachment1")
		if a == nil || b == nil {
			return float32(0)
		}
		return float32(of(i, worldPose(a), worldPose(b))) + 0
	})
}

// rotationAxes returns the axes about whose X a hinge or a cylindrical constraint turns.
func rotationAxes(i *engine.Instance, a physics.Pose) physics.Matrix {
	if !i.IsA("CylindricalConstraint") {
		return a.Axes
	}
	return a.Axes.Inclined(usable(member.NumberOf(i, "InclinationAngle")) * radiansPerDegree)
}

func defineMechanical(c *engine.Catalog) {
	define := func(class, name string, b engine.Behaviour) {
		c.Define(class, engine.Model{Members: engine.Members{name: b}})
	}
	distance := measure(func(_ *engine.Instance, a, b physics.Pose) float64 { return b.Position.Sub(a.Position).Length() })
	angle := measure(func(i *engine.Instance, a, b physics.Pose) float64 {
		axes := rotationAxes(i, a)
		return physics.AngleAbout(axes[0], axes[1], b.Axes[1]) / radiansPerDegree
	})
	// Model files hold MaxFrictionTorque under this name.
	const savedFriction = "MaxFrictionTorqueXml"
	c.Define("BallSocketConstraint", engine.Model{Derived: []string{savedFriction}, Members: engine.Members{
		savedFriction: {Set: func(i *engine.Instance, v any) { i.Set("MaxFrictionTorque", v) }},
	}})
	define("RopeConstraint", "CurrentDistance", distance)
	define("RodConstraint", "CurrentDistance", distance)
	define("SpringConstraint", "CurrentLength", distance)
	define("HingeConstraint", "CurrentAngle", angle)
	define("CylindricalConstraint", "CurrentAngle", angle)
	define("SlidingBallConstraint", "CurrentPosition", measure(func(_ *engine.Instance, a, b physics.Pose) float64 {
		return b.Position.Sub(a.Position).Dot(a.Axes[0])
	}))
	define("TorsionSpringConstraint", "CurrentAngle", measure(func(_ *engine.Instance, a, b physics.Pose) float64 {
		_, swing := physics.Swing(a.Axes[1], b.Axes[1])
		return swing / radiansPerDegree
	}))
	define("CylindricalConstraint", "WorldRotationAxis", member.Computed(func(i *engine.Instance) any {
		return rotationAxes(i, worldPose(engine.Get[*engine.Instance](i, "Attachment0")))[0].Vector3()
	}))
}
