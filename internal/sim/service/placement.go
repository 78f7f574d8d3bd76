package service

import (
	"math"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
)

// A placement is a CFrame that several properties show in different forms.
type placement struct {
	get func(*instance) value.CFrame
	set func(*instance, value.CFrame)
}

func cframeOf(i *instance) value.CFrame { return engine.Get[value.CFrame](i, "CFrame") }

// storeCFrame sets CFrame, and tells scripts of the views of it that changed.
func storeCFrame(i *instance, to value.CFrame) {
	from := cframeOf(i)
	i.Store("CFrame", to)
	tellOfMove(i, from)
}

func tellOfMove(i *instance, from value.CFrame) {
	to := cframeOf(i)
	if !i.Watched() || from == to {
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

func (p placement) cframe() behaviour {
	return behaviour{
		Get: func(i *instance) any { return p.get(i) },
		Set: func(i *instance, v any) { p.set(i, v.(value.CFrame)) },
	}
}

func (p placement) position() behaviour {
	return behaviour{
		Get: func(i *instance) any { return p.get(i).Position },
		Set: func(i *instance, v any) {
			p.set(i, value.CFrame{Position: v.(value.Vector3), Rotation: p.get(i).Rotation})
		},
	}
}

// angles is the rotation in degrees, which Roblox shows to three decimals.
func (p placement) angles(order value.RotationOrder) behaviour {
	degrees := func(radians float32) float32 { return float32(math.Round(float64(radians)*180/math.Pi*1000)/1000) + 0 }
	return behaviour{
		Get: func(i *instance) any {
			a := p.get(i).Rotation.EulerAngles(order)
			return value.Vector3{X: degrees(a.X), Y: degrees(a.Y), Z: degrees(a.Z)}
		},
		Set: func(i *instance, v any) {
			rotation := value.MatrixFromEulerAngles(v.(value.Vector3).Scale(math.Pi/180), order)
			p.set(i, value.CFrame{Position: p.get(i).Position, Rotation: rotation})
		},
	}
}

// axis is the direction of X. Y follows it by the least turn that keeps them square.
func (p placement) axis() behaviour {
	return behaviour{
		Get: func(i *instance) any { return p.get(i).RightVector() },
		Set: func(i *instance, v any) {
			p.turnTo(i, geometry.VecOf(v.(value.Vector3)), geometry.VecOf(p.get(i).UpVector()))
		},
	}
}

// secondaryAxis is the direction of Y, which turns about X.
func (p placement) secondaryAxis() behaviour {
	return behaviour{
		Get: func(i *instance) any { return p.get(i).UpVector() },
		Set: func(i *instance, v any) {
			p.turnTo(i, geometry.VecOf(p.get(i).RightVector()), geometry.VecOf(v.(value.Vector3)))
		},
	}
}

// turnTo keeps Z where y is along x, and so says nothing. An x with no direction changes nothing.
func (p placement) turnTo(i *instance, x, y geometry.Vec) {
	const parallel = 1e-6
	from := p.get(i)
	x = x.Unit()
	z := x.Cross(y.Unit())
	if z.Length() < parallel {
		z = geometry.VecOf(from.Rotation.Column(2))
	}
	z = z.Unit()
	if x.Length() > 0 && x.Finite() && z.Finite() {
		p.set(i, value.CFrame{Position: from.Position, Rotation: value.MatrixFromColumns(x.Vector3(), z.Cross(x).Vector3(), z.Vector3())})
	}
}
