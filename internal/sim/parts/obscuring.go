package parts

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/geometry"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/space"
)

// partsObscuring is Camera:GetPartsObscuringTarget.
func partsObscuring(c engine.Call) any {
	points := member.TableArg(c, 1, "Array")
	ignored := map[*engine.Instance]bool{}
	for _, item := range member.TableArg(c, 2, "Array").All {
		ignored[engine.InstanceOf(item)] = true
	}
	isIgnored := func(i *engine.Instance) bool { return ignored[i] }
	var found []*engine.Instance
	wanted := func(p *space.Part) bool {
		return p.Queries && !p.IsTerrain() && !isIgnored(p.Instance) && member.Ancestor(p.Instance, isIgnored) == nil && !slices.Contains(found, p.Instance)
	}
	s, eye := space.Of(c.Self.Side().Service("Workspace")), geometry.VecOf(CFrameOf(c.Self).Position)
	for _, item := range points.All {
		point, ok := c.World.Types.Coerce(item, api.Type{Kind: api.DataType, Name: "Vector3"})
		if !ok {
			c.FailArgument(1, "Unable to cast %s to Vector3", c.World.VM.TypeName(item))
		}
		for {
			hit, isHit := s.Ray(eye, geometry.VecOf(point.(value.Vector3)).Sub(eye), wanted)
			if !isHit {
				break
			}
			c.Thread.Poll()
			found = append(found, hit.Part.Instance)
		}
	}
	return c.World.List(found)
}
