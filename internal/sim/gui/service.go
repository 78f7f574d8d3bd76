package gui

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/device"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
)

// Inset is how far GUI coordinates are from the viewport's.
var Inset = value.Vector2{Y: layout.TopBarHeight}

func defineGUIService(c *engine.Catalog) {
	c.Define("GuiService", engine.Model{Members: engine.Members{
		"GetGuiInset": member.Tuple(func(engine.Call) []any { return member.Results(Inset, value.Vector2{}) }),
		"GetInsetArea": member.Query(func(c engine.Call) any {
			return layout.InsetArea(c.Self.Side(), member.ItemArg(c, 1, "ScreenInsets", ""))
		}),
		"TopbarInset":           member.Computed(topbarInset),
		"ViewportDisplaySize":   member.Computed(func(i *engine.Instance) any { return member.EnumItem("DisplaySize", device.Of(i.Side()).DisplaySize()) }),
		"IsTenFootInterface":    member.Query(func(c engine.Call) any { return device.Of(c.Self.Side()).Kind == device.Console }),
		"PreferredTextSize":     member.Constant(member.EnumItem("PreferredTextSize", "Medium")),
		"PreferredTransparency": member.Constant(1),
		"IsWindows":             member.Computed(func(i *engine.Instance) any { return device.Of(i.Side()).Kind == device.Desktop }),
		"AutoSelectGuiEnabled":  member.StoredOr("AutoSelectGuiEnabled", true),
		"GuiNavigationEnabled":  member.StoredOr("GuiNavigationEnabled", true),
	}.With(member.Constant(false), "MenuIsOpen", "ReducedMotionEnabled", "IsModalDialog").
		With(member.Answer(false), "GetEmotesMenuOpen").
		With(member.Inert, "MenuOpened", "MenuClosed", "AddSelectionParent", "AddSelectionTuple", "RemoveSelectionGroup", "SetEmotesMenuOpen",
			"SetInspectMenuEnabled", "CloseInspectMenu", "InspectPlayerFromUserId", "InspectPlayerFromHumanoidDescription", "SetGameplayPausedNotificationEnabled")})

	const remembered = "the setting is kept"
	c.Define("StarterGui", engine.Model{Members: engine.Members{
		"SetCoreGuiEnabled": member.AsInert(member.Action(setCoreGuiEnabled), remembered),
		"GetCoreGuiEnabled": member.Query(coreGuiEnabled),
		"SetCore":           member.AsInert(member.Action(func(c engine.Call) { *member.EntryOf(&coreGuiOf(c).settings, c.Text(1)) = c.Arg(2) }), remembered),
		"GetCore":           member.Limited(member.Query(getCore), "only what was set, and the settings that are on or off"),
	}})
	c.Define("PlayerGui", engine.Model{Members: engine.Members{
		"CurrentScreenOrientation": member.Computed(currentOrientation),
		"ScreenOrientation":        member.StoredOr("ScreenOrientation", member.EnumItem("ScreenOrientation", "LandscapeSensor")),
		"SetTopbarTransparency":    member.Inert,
	}})
}

func topbarInset(service *engine.Instance) any {
	return value.Rect{
		Min: value.Vector2{X: layout.TopBarButtonsWidth},
		Max: value.Vector2{X: Viewport(service.Side()).X, Y: layout.TopBarHeight},
	}
}

func currentOrientation(gui *engine.Instance) any {
	if own := device.Of(gui.Side()); own.HasTouch() && own.IsPortrait() {
		return member.EnumItem("ScreenOrientation", "Portrait")
	}
	return member.EnumItem("ScreenOrientation", "LandscapeLeft")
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

func coreGuiOf(c engine.Call) *coreGui { return engine.StateOf[coreGui](c.Self) }

func setCoreGuiEnabled(c engine.Call) {
	core := coreGuiOf(c)
	kind := member.ItemArg(c, 1, "CoreGuiType", "")
	enabled := c.Required(2).Truthy()
	if kind == "All" || core.disabled == nil {
		core.disabled = map[string]bool{}
	}
	core.disabled[kind] = !enabled
}

func coreGuiEnabled(c engine.Call) any {
	core := coreGuiOf(c)
	kind := member.ItemArg(c, 1, "CoreGuiType", "")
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

func getCore(c engine.Call) any {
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
		return member.Dictionary(c.World)
	case "PlayerBlockedEvent", "PlayerUnblockedEvent", "PlayerMutedEvent", "PlayerUnmutedEvent", "PlayerFriendedEvent", "PlayerUnfriendedEvent":
		c.World.NoteInert("StarterGui.GetCore")
		return c.Self.Side().New("BindableEvent")
	}
	c.World.Unsupported("StarterGui.GetCore of " + name)
	return nil
}
