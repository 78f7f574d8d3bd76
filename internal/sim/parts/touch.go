package parts

import (
	"slices"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

func defineTouches(c *engine.Catalog) {
	touchEvent := engine.Behaviour{Listen: func(part *engine.Instance, _ bool) { WatchTouches(part) }}
	c.Define("BasePart", engine.Model{Members: engine.Members{
		"GetTouchingParts": member.Query(touchingParts),
	}.With(touchEvent, "Touched", "TouchEnded")})
	c.Define("Terrain", engine.Model{Members: engine.Members{}.With(member.Inert, "Touched", "TouchEnded")})
}

// WatchTouches makes the simulation find the touches of a part from now on.
func WatchTouches(part *engine.Instance) { space.PartOf(part).WatchTouches() }

func touchesUseGroups(workspace *engine.Instance) bool {
	return engine.Get[bool](workspace, "TouchesUseCollisionGroups") || member.ItemName(workspace, "TouchEventsUseCollisionGroups") == "Enabled"
}

func (sim *simulation) fireTouches(touches []space.Touch) {
	for _, touch := range touches {
		for n, p := range touch.Parts {
			// A handler may have taken either away.
			part, other := p.Instance, touch.Parts[1-n].Instance
			switch {
			case !p.IsSensor() || !InWorkspace(part) || !engine.Get[bool](part, "CanTouch") || n == 0 && !InWorkspace(other):
			case touch.Began:
				part.Fire("Touched", other.Value())
				sim.characters.Touched(part, other)
			default:
				part.Fire("TouchEnded", other.Value())
			}
		}
	}
}

func touchingParts(c engine.Call) any {
	root := space.RootOf(c.Self)
	own := space.PartOf(c.Self)
	shape := space.ShapeOf(c.Self)
	if root == nil {
		return c.World.List(nil)
	}
	s := space.Of(root)
	return partList(c.World, s.Overlapping(&shape, space.Adjacent, func(p *space.Part) bool {
		collide := own.Collides && p.Collides && s.Groups.Collide(own.Group, p.Group)
		return p != own && (collide || (own.IsSensor() || p.IsSensor()) && own.Touches && p.Touches)
	}))
}

// partList has Terrain once, however many of its boxes there are.
func partList(w *engine.World, parts []*space.Part) vm.Value {
	first := slices.IndexFunc(parts, (*space.Part).IsTerrain)
	var instances []*engine.Instance
	for n, p := range parts {
		if n == first || !p.IsTerrain() {
			instances = append(instances, p.Instance)
		}
	}
	return w.List(instances)
}
