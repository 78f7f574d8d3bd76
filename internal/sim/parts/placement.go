package parts

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// A Placement is a CFrame that several properties show in different forms.
type Placement struct {
	Get func(*engine.Instance) value.CFrame
	Set func(*engine.Instance, value.CFrame)
}

func CFrameOf(i *engine.Instance) value.CFrame { return engine.Get[value.CFrame](i, "CFrame") }

// storeCFrame sets CFrame, and fires Changed for Position and Orientation too.
func storeCFrame(i *engine.Instance, to value.CFrame) {
	from := watchedCFrame(i)
	i.Store("CFrame", to)
	fireMoved(i, from)
}

// watchedCFrame returns what fireMoved needs to know from before a move.
func watchedCFrame(i *engine.Instance) (at value.CFrame) {
	if i.Watched() {
		at = CFrameOf(i)
	}
	return at
}

func fireMoved(i *engine.Instance, from value.CFrame) {
	if !i.Watched() {
		return
	}
	to := CFrameOf(i)
	if from == to {
		return
	}
	i.Changed("CFrame")
	if from.Position != to.Position {
		i.Changed("Position")
	}
	if from.Rotation != to.Rotation {
		i.Changed("Orientation", "Rotation")
	}
}

func (p Placement) cframe() engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return p.Get(i) },
		Set: func(i *engine.Instance, v any) { p.Set(i, v.(value.CFrame)) },
	}
}

func (p Placement) Position() engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return p.Get(i).Position },
		Set: func(i *engine.Instance, v any) {
			p.Set(i, value.CFrame{Position: v.(value.Vector3), Rotation: p.Get(i).Rotation})
		},
	}
}

// angles is the rotation in degrees, which Roblox shows to three decimals.
func (p Placement) angles(order value.RotationOrder) engine.Behaviour {
	degrees := func(radians float32) float32 { return float32(math.Round(float64(radians)*180/math.Pi*1000)/1000) + 0 }
	return engine.Behaviour{
		Get: func(i *engine.Instance) any {
			a := p.Get(i).Rotation.EulerAngles(order)
			return value.Vector3{X: degrees(a.X), Y: degrees(a.Y), Z: degrees(a.Z)}
		},
		Set: func(i *engine.Instance, v any) {
			rotation := value.MatrixFromEulerAngles(v.(value.Vector3).Scale(math.Pi/180), order)
			p.Set(i, value.CFrame{Position: p.Get(i).Position, Rotation: rotation})
		},
	}
}

// axis is the direction of X. Y follows it by the least turn that keeps them square.
func (p Placement) axis() engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return p.Get(i).RightVector() },
		Set: func(i *engine.Instance, v any) {
			p.turnTo(i, geometry.VecOf(v.(value.Vector3)), geometry.VecOf(p.Get(i).UpVector()))
		},
	}
}

// secondaryAxis is the direction of Y, which turns about X.
func (p Placement) secondaryAxis() engine.Behaviour {
	return engine.Behaviour{
		Get: func(i *engine.Instance) any { return p.Get(i).UpVector() },
		Set: func(i *engine.Instance, v any) {
			p.turnTo(i, geometry.VecOf(p.Get(i).RightVector()), geometry.VecOf(v.(value.Vector3)))
		},
	}
}

// turnTo keeps Z where y is along x, and so says nothing. An x with no direction changes nothing.
func (p Placement) turnTo(i *engine.Instance, x, y geometry.Vec) {
	const parallel = 1e-6
	from := p.Get(i)
	x = x.Unit()
	z := x.Cross(y.Unit())
	if z.Length() < parallel {
		z = geometry.VecOf(from.Rotation.Column(2))
	}
	z = z.Unit()
	if x.Length() > 0 && x.Finite() && z.Finite() {
		p.Set(i, value.CFrame{Position: from.Position, Rotation: value.MatrixFromColumns(x.Vector3(), z.Cross(x).Vector3(), z.Vector3())})
	}
}
