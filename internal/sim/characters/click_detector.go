package characters

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/input"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/parts"
	"github.com/rbxls/rbxls/internal/sim/players"
)

func defineClickDetector(c *engine.Catalog) {
	c.Define("ClickDetector", engine.Model{Members: engine.Members{}.With(member.Modelled, "MouseClick", "RightMouseClick", "MouseHoverEnter", "MouseHoverLeave")})
}

// detectorAt returns the ClickDetector that a ray finds within its reach of the character, or nil.
func detectorAt(side *engine.Side, ray value.Ray) *engine.Instance {
	at, hit, found := input.PointAt(side, ray, nil)
	root := localRoot(side)
	if !found || root == nil {
		return nil
	}
	for holder := hit.Part.Instance; !holder.IsA("Workspace"); holder = holder.Parent() {
		if detector := holder.Find(false, member.WhichIsA("ClickDetector")); detector != nil {
			if at.Sub(parts.CentreOf(root)).Length() > member.NumberOf(detector, "MaxActivationDistance") {
				return nil
			}
			return detector
		}
	}
	return nil
}

func fireDetector(detector *engine.Instance, event string) {
	if detector != nil {
		actOnBothSides(detector, func(detector, player *engine.Instance) { member.Emit(detector, event, player) })
	}
}

// hoverWorld takes the ray under the mouse.
func hoverWorld(side *engine.Side, ray value.Ray) {
	state := engine.StateOf[controls](players.LocalPlayer(side))
	was := state.hovered
	state.hovered = detectorAt(side, ray)
	if state.hovered != was {
		now := state.hovered
		fireDetector(was, "MouseHoverLeave")
		fireDetector(now, "MouseHoverEnter")
	}
}
