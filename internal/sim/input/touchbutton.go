package input

import (
	"slices"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

// The buttons that BindAction puts on a touch screen. They stand in rows above the jump button.
const (
	maxTouchButtons   = 7
	touchButtonsInRow = 4
	touchButtonSize   = 45
	touchButtonStep   = 50
)

// NewGUI makes one of Roblox's own GUI objects, with properties given as alternating names and values.
func NewGUI(parent *engine.Instance, class, name string, pairs ...any) *engine.Instance {
	i := member.NewRecord(parent.Side(), class, pairs...)
	i.SetName(name)
	if i.IsA("GuiObject") {
		i.Store("BackgroundTransparency", float32(1))
		i.Store("Selectable", false)
	}
	i.SetParent(parent)
	return i
}

// NewScreenGUI makes one of Roblox's own ScreenGuis, which lies under the game's and outlasts a respawn.
func NewScreenGUI(player *engine.Instance, name string) *engine.Instance {
	return NewGUI(member.EnsureChild(player, "PlayerGui"), "ScreenGui", name, "ResetOnSpawn", false, "DisplayOrder", int32(-1))
}

// Scale returns a UDim2 with no offset.
func Scale(x, y float32) value.UDim2 {
	return value.UDim2{X: value.UDim{Scale: x}, Y: value.UDim{Scale: y}}
}

// Offset returns a UDim2 with no scale.
func Offset(x, y int32) value.UDim2 {
	return value.UDim2{X: value.UDim{Offset: x}, Y: value.UDim{Offset: y}}
}

func (actions *boundActions) buttonOf(name string) *engine.Instance {
	if bound := actions.named(name); bound != nil {
		return bound.button
	}
	return nil
}

func (actions *boundActions) addButton(side *engine.Side, added *boundAction) {
	player := players.LocalPlayer(side)
	for slices.ContainsFunc(actions.stack, func(other *boundAction) bool { return other.button != nil && other.slot == added.slot }) {
		added.slot++
	}
	if !device.Of(side).HasTouch() || player == nil || added.slot >= maxTouchButtons {
		return
	}
	if actions.buttonFrame == nil || !actions.buttonFrame.InGame() {
		screen := NewScreenGUI(player, "ContextActionGui")
		actions.buttonFrame = NewGUI(screen, "Frame", "ContextButtonFrame", "Position", Scale(0.7, 0.5), "Size", Scale(0.3, 0.5))
	}
	column, row := int32(added.slot%touchButtonsInRow), int32(added.slot/touchButtonsInRow)
	position := Offset(-(column+1)*touchButtonStep, -row*touchButtonStep)
	position.X.Scale = 1
	added.button = NewGUI(actions.buttonFrame, "ImageButton", "ContextActionButton", "Position", position, "Size", Offset(touchButtonSize, touchButtonSize))
	NewGUI(added.button, "ImageLabel", "ActionIcon", "Size", Scale(1, 1))
	NewGUI(added.button, "TextLabel", "ActionTitle", "Size", Scale(1, 1), "Text", "")
}

func (bound *boundAction) labelButton() {
	if bound.button == nil {
		return
	}
	if label := bound.button.Child("ActionTitle"); label != nil && bound.labels["title"] != nil {
		label.Set("Text", bound.labels["title"])
	}
	if icon := bound.button.Child("ActionIcon"); icon != nil && bound.labels["image"] != nil {
		icon.Set("Image", bound.labels["image"])
	}
}

func (bound *boundAction) removeButton() {
	if bound.button != nil {
		bound.button.Discard()
	}
}

// touchButton calls the action whose button a finger went down on.
func (actions *boundActions) touchButton(input Event) {
	at := slices.IndexFunc(actions.stack, func(bound *boundAction) bool { return bound.button != nil && bound.button == input.Target })
	if at >= 0 && !actions.stack[at].callback.Context.Stopped() {
		actions.stack[at].call(input)
	}
}
