package parts

import (
	"cmp"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/bodies"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/network"
	"github.com/rbxls/rbxls/internal/sim/physics"
	"github.com/rbxls/rbxls/internal/sim/space"
)

const (
	maxBlastRadius = 100
	// explosionSeconds is the "few seconds" after which Roblox takes an explosion away.
	explosionSeconds = 3
)

func defineExplosions(c *engine.Catalog) {
	c.Define("Explosion", engine.Model{Members: engine.Members{
		"Hit":         member.Modelled,
		"BlastRadius": member.Clamped("BlastRadius", 0, maxBlastRadius),
	}, Moved: scheduleExplosion})
}

// explosionState is the state of an Explosion, which goes off only once.
type explosionState struct{ scheduled bool }

// scheduleExplosion waits for the next frame, since scripts often parent an explosion before they place it.
func scheduleExplosion(explosion *engine.Instance) {
	state := engine.StateOf[explosionState](explosion)
	if state.scheduled || !explosion.InGame() || network.IsReplica(explosion) || explosion.Side().Role == engine.Edit {
		return
	}
	state.scheduled = true
	sim := simulationOf(explosion.Side())
	sim.explosions = append(sim.explosions, explosion)
	explosion.World().After(engine.TicksOf(explosionSeconds), func() {
		if !explosion.Locked() {
			explosion.SetParent(nil)
		}
	}, explosion.Value())
}

func (sim *simulation) explodeScheduled() {
	scheduled := sim.explosions
	sim.explosions = nil
	for _, explosion := range scheduled {
		if InWorkspace(explosion) {
			explode(explosion)
		}
	}
}

func explode(explosion *engine.Instance) {
	centre := geometry.VecOf(engine.Get[value.Vector3](explosion, "Position"))
	within := func(radius float64) []*space.Part {
		blast := geometry.Sphere(centre, radius)
		if radius <= 0 || !blast.Finite() {
			return nil
		}
		return SpaceOn(explosion.Side()).Overlapping(&blast, 0, func(p *space.Part) bool { return !p.IsTerrain() })
	}
	radius := min(member.NumberOf(explosion, "BlastRadius"), maxBlastRadius)
	for _, part := range within(radius) {
		member.Emit(explosion, "Hit", part.Instance, float32(CentreOf(part.Instance).Sub(centre).Length()))
	}
	if member.NumberOf(explosion, "BlastPressure") <= 0 {
		return
	}
	for _, part := range within(radius * min(member.NumberOf(explosion, "DestroyJointRadiusPercent"), 1)) {
		if !UnderForceField(part.Instance) {
			BreakJoints(part.Instance)
		}
	}
	for _, part := range within(radius) {
		blow(part.Instance, centre, member.NumberOf(explosion, "BlastPressure"))
	}
}

// blastSeconds is how long the pressure of a blast acts. Roblox does not publish it:
// with this, a default explosion throws a default part at about 100 studs a second.
const blastSeconds = 1.0 / 4500

// blow pushes a part away from a blast, as hard at any distance, and harder the larger it is.
func blow(part *engine.Instance, from geometry.Vec, pressure float64) {
	half := geometry.VecOf(SizeOf(part)).Scale(0.5)
	impulse := cmp.Or(CentreOf(part).Sub(from).Unit(), geometry.Up).Scale(pressure * half.Dot(half) * blastSeconds)
	bodies.Apply(part, func(rigid *physics.Body) { rigid.ApplyImpulse(impulse) })
}

func HasForceField(i *engine.Instance) bool {
	return i != nil && !i.IsA("Workspace") && i.Find(false, member.OfClass("ForceField")) != nil
}

func UnderForceField(i *engine.Instance) bool {
	return HasForceField(i) || member.Ancestor(i, HasForceField) != nil
}
