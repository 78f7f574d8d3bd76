package bodies

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

var forms = map[string]physics.Form{
	"Ball": physics.Ball, "Cylinder": physics.Cylinder, "Wedge": physics.Wedge, "CornerWedge": physics.CornerWedge,
}

// ShapeOf returns the shape with which a BasePart collides. That of a mesh or a union is its box.
func ShapeOf(i *engine.Instance) physics.Shape {
	shape := physics.Shape{Size: geometry.VecOf(engine.Get[value.Vector3](i, "Size"))}
	switch {
	case i.IsA("Part"):
		shape.Form = forms[member.ItemName(i, "Shape")]
	case i.IsA("WedgePart"):
		shape.Form = physics.Wedge
	case i.IsA("CornerWedgePart"):
		shape.Form = physics.CornerWedge
	}
	return shape
}

// PropertiesOf returns a BasePart's CustomPhysicalProperties, or else those of its material.
func PropertiesOf(i *engine.Instance) value.PhysicalProperties {
	properties := engine.Get[value.PhysicalProperties](i, "CustomPhysicalProperties")
	if !properties.Custom {
		properties, _ = datatype.MaterialProperties(member.ItemName(i, "Material"))
	}
	return properties
}

func materialOf(p value.PhysicalProperties) physics.Material {
	return physics.Material{
		Density: float64(p.Density), Friction: float64(p.Friction), FrictionWeight: float64(p.FrictionWeight),
		Elasticity: float64(p.Elasticity), ElasticityWeight: float64(p.ElasticityWeight),
	}
}

// Weigh returns a rigid body like a part's assembly, wherever that is, to read its mass, centre and inertia from.
func Weigh(i *engine.Instance) *physics.Body {
	p := space.PartOf(i)
	if b := current(p); b != nil {
		return b.shape()
	}
	return newRigid(p.Assembly())
}

func newRigid(a *space.Assembly) *physics.Body {
	driver, _ := a.Root.Driver.(Driver)
	walks := driver != nil && driver.Walks()
	colliders := make([]*physics.Collider, len(a.Parts))
	for n, p := range a.Parts {
		i := p.Instance
		c := &physics.Collider{
			Shape: ShapeOf(i), Pose: physics.PoseOf(a.Offset(n)), Material: materialOf(PropertiesOf(i)),
			Passable: walks || !engine.Get[bool](i, "CanCollide") && !isLimp(i),
			Data:     &origin{part: p, character: p.Character()},
		}
		if n > 0 && engine.Get[bool](i, "Massless") {
			c.Material.Density = 0
		}
		colliders[n] = c
	}
	rigid := physics.NewBody(physics.PoseOf(a.Root.CFrame()), colliders)
	rigid.Upright = walks
	return rigid
}

// origin is the Data of a collider.
type origin struct {
	part *space.Part
	// character is the model of the character that the part is in, if it is in one.
	character *engine.Instance
	// bumper is set for the box that stands for a whole character.
	bumper bool
}

// fixedShape is a part as the bodies of this side meet it, when this side does not move it.
type fixedShape struct {
	collider physics.Collider
	origin   origin
	// stored is the velocity in its properties.
	stored motion
}

func fixedShapeOf(p *space.Part) *fixedShape {
	state := stateOf(p)
	if state.fixed != nil {
		return state.fixed
	}
	f := &fixedShape{origin: origin{part: p}}
	f.collider.Data = &f.origin
	if p.IsTerrain() {
		properties, _ := datatype.MaterialProperties(p.Material().Name)
		f.collider.Material = materialOf(properties)
		if p.Shape.Form == geometry.Wedge {
			f.collider.Form = physics.Wedge
		}
	} else {
		f.collider.Shape = ShapeOf(p.Instance)
		f.collider.Material = materialOf(PropertiesOf(p.Instance))
		f.origin.character = p.Character()
		f.stored = storedMotion(p.Instance)
	}
	state.fixed = f
	return f
}

func dropFixedShape(p *space.Part) {
	if state := stateOf(p); state.fixed != nil {
		state.fixed.origin = origin{} // the solver may still point to it
		state.fixed = nil
	}
}
