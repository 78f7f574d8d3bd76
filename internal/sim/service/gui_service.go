package service

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
)

func init() { register(defineGUIService) }

// guiInset is how far GUI coordinates are from the viewport's.
var guiInset = value.Vector2{Y: layout.TopBarHeight}

func defineGUIService(c *catalog) {
	c.Define("GuiService", model{Members: members{
		"GetGuiInset":           tuple(func(call) []any { return results(guiInset, value.Vector2{}) }),
		"GetInsetArea":          query(func(c call) any { return layout.InsetArea(itemArg(c, 1, "ScreenInsets", "")) }),
		"TopbarInset":           constant(value.Rect{Min: value.Vector2{X: layout.TopBarButtonsWidth}, Max: value.Vector2{X: layout.ScreenWidth, Y: layout.TopBarHeight}}),
		"ViewportDisplaySize":   constant(enumItem("DisplaySize", "Medium")),
		"PreferredTextSize":     constant(enumItem("PreferredTextSize", "Medium")),
		"PreferredTransparency": constant(1),
		"IsWindows":             constant(true),
		"AutoSelectGuiEnabled":  storedOr("AutoSelectGuiEnabled", true),
		"GuiNavigationEnabled":  storedOr("GuiNavigationEnabled", true),
		"TouchControlsEnabled":  storedOr("TouchControlsEnabled", true),
		"SelectedObject":        {Get: storedOr("SelectedObject", nil).Get, Set: selectObject},
	}.With(constant(false), "MenuIsOpen", "ReducedMotionEnabled", "IsModalDialog").
		With(answer(false), "IsTenFootInterface", "GetEmotesMenuOpen").
		With(inert, "MenuOpened", "MenuClosed", "Select", "AddSelectionParent", "AddSelectionTuple", "RemoveSelectionGroup", "SetEmotesMenuOpen",
			"SetInspectMenuEnabled", "CloseInspectMenu", "InspectPlayerFromUserId", "InspectPlayerFromHumanoidDescription", "SetGameplayPausedNotificationEnabled")})
	c.Define("GuiBase2d", model{Members: members{"SelectionChanged": inert}})
	c.Define("GuiObject", model{Members: members{}.With(modelled, "SelectionGained", "SelectionLost")})

	const remembered = "the setting is kept"
	c.Define("StarterGui", model{Members: members{
		"SetCoreGuiEnabled": asInert(action(setCoreGuiEnabled), remembered),
		"GetCoreGuiEnabled": query(coreGuiEnabled),
		"SetCore":           asInert(action(func(c call) { *entryOf(&coreGuiOf(c).settings, c.Text(1)) = c.Arg(2) }), remembered),
		"GetCore":           limited(query(getCore), "only what was set, and the settings that are on or off"),
	}})
	c.Define("PlayerGui", model{Members: members{
		"CurrentScreenOrientation": constant(enumItem("ScreenOrientation", "LandscapeLeft")),
		"ScreenOrientation":        storedOr("ScreenOrientation", enumItem("ScreenOrientation", "LandscapeSensor")),
		"SetTopbarTransparency":    inert,
	}})
}

func selectObject(service *instance, v any) {
	old := engine.Get[*instance](service, "SelectedObject")
	selected, _ := v.(*instance)
	if selected == old {
		return
	}
	service.Set("SelectedObject", selected)
	if old != nil {
		old.Fire("SelectionLost")
	}
	if selected != nil {
		selected.Fire("SelectionGained")
	}
}

// coreGui is the state of StarterGui.
type coreGui struct {
	disabled map[string]bool // by the name of a CoreGuiType
	settings map[string]*vm.Value
}

func (core *coreGui) Trace(m *vm.Marker) {
	for _, setting := range core.settings {
		m.Mark(*setting)
	}
}

func coreGuiOf(c call) *coreGui { return engine.StateOf[coreGui](c.Self) }

func setCoreGuiEnabled(c call) {
	core, kind, enabled := coreGuiOf(c), itemArg(c, 1, "CoreGuiType", ""), c.Required(2).Truthy()
	if kind == "All" || core.disabled == nil {
		core.disabled = map[string]bool{}
	}
	core.disabled[kind] = !enabled
}

func coreGuiEnabled(c call) any {
	core, kind := coreGuiOf(c), itemArg(c, 1, "CoreGuiType", "")
	if kind == "All" {
		for _, disabled := range core.disabled {
			if disabled {
				return false
			}
		}
	}
	if disabled, set := core.disabled[kind]; set {
		return !disabled
	}
	return !core.disabled["All"]
}

func getCore(c call) any {
	name := c.Text(1)
	if setting := coreGuiOf(c).settings[name]; setting != nil {
		return *setting
	}
	switch name {
	case "TopbarEnabled", "ChatActive", "PointsNotificationsActive", "BadgesNotificationsActive":
		return true
	case "ChatBarDisabled", "DevConsoleVisible", "AvatarContextMenuEnabled":
		return false
	case "GetBlockedUserIds":
		return dictionary(c.World)
	case "PlayerBlockedEvent", "PlayerUnblockedEvent", "PlayerMutedEvent", "PlayerUnmutedEvent", "PlayerFriendedEvent", "PlayerUnfriendedEvent":
		c.World.NoteInert("StarterGui.GetCore")
		return c.Self.Side().New("BindableEvent")
	}
	c.World.Unsupported("StarterGui.GetCore of " + name)
	return nil
}
