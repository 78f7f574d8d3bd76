package playback

import (
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/datatype"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

func defineGUITweens(c *engine.Catalog) {
	c.Define("GuiObject", engine.Model{Members: engine.Members{
		"TweenPosition":        guiTween("Position"),
		"TweenSize":            guiTween("Size"),
		"TweenSizeAndPosition": guiTween("Size", "Position"),
	}})
}

// guiTween is a method that takes a goal for each property, and then direction, style, time, override and callback.
func guiTween(properties ...string) engine.Behaviour {
	return member.Query(func(c engine.Call) any {
		var goals []tweenGoal
		busy := false
		rest := len(properties)
		for n, name := range properties {
			goals = append(goals, tweenGoal{property: c.Self.Class().Member(name), to: member.DataArg[value.UDim2](c, n+1, "UDim2")})
			busy = busy || tweensOf(c.Self.Side()).tweenOf[tweenedProperty{c.Self, name}].moving()
		}
		t := newTween(c.Self, datatype.TweenInfo{
			EasingDirection: member.EnumItem("EasingDirection", member.ItemArg(c, rest+1, "EasingDirection", "Out")),
			EasingStyle:     member.EnumItem("EasingStyle", member.ItemArg(c, rest+2, "EasingStyle", "Quad")),
			Time:            float32(c.OptNumber(rest+3, 1)),
		}, goals)
		if !c.Arg(rest + 5).IsNil() {
			t.callback = c.Callback(rest + 5)
		}
		if !c.Self.InGame() {
			c.World.Fail("Can only tween objects in the workspace")
		} else if busy && !c.Arg(rest+4).Truthy() {
			return false
		}
		t.play()
		return true
	})
}
