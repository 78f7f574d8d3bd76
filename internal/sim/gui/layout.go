package gui

import (
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
	"github.com/rbxls/rbxls/internal/sim/players"
)

const estimatedText = "every character is half as wide as it is high"

func defineGUILayout(c *engine.Catalog) {
	c.DefineEach([]string{"GuiBase2d", "UIBase"}, engine.Model{Stored: guiPropertyStored, Moved: func(i *engine.Instance) {
		layout.Moved(i)
		layoutWatchOf(i.Side()).markStale(i.World())
	}})
	c.Define("GuiBase2d", engine.Model{Members: layoutMembers(layoutGetters{
		"AbsolutePosition": func(i *engine.Instance) any { return layout.Of(i).Rect.Min },
		"AbsoluteSize":     func(i *engine.Instance) any { return layout.SizesOf(i).Size },
		"AbsoluteRotation": func(i *engine.Instance) any { return layout.Of(i).Rotation },
	})})
	c.Define("ScrollingFrame", engine.Model{Members: layoutMembers(layoutGetters{
		"AbsoluteCanvasSize": func(i *engine.Instance) any { return layout.SizesOf(i).Canvas },
		"AbsoluteWindowSize": func(i *engine.Instance) any { return layout.SizesOf(i).Window },
	}).With(member.Answer(value.Vector2{}), "GetScrollVelocity").With(member.Action(func(engine.Call) {}), "ResetScrollVelocity")})
	c.Define("UIGridStyleLayout", engine.Model{Members: layoutMembers(layoutGetters{
		"AbsoluteContentSize": func(i *engine.Instance) any { return layout.ArrangementOf(i).Content },
	}).With(member.Action(func(engine.Call) {}), "ApplyLayout")})
	c.Define("UIGridLayout", engine.Model{Members: layoutMembers(layoutGetters{
		"AbsoluteCellSize":  func(i *engine.Instance) any { return layout.ArrangementOf(i).CellSize },
		"AbsoluteCellCount": func(i *engine.Instance) any { return layout.ArrangementOf(i).CellCount },
	})})
	text := layoutMembers(layoutGetters{
		"TextBounds":  func(i *engine.Instance) any { bounds, _ := layout.TextBounds(i); return bounds },
		"TextFits":    func(i *engine.Instance) any { _, fits := layout.TextBounds(i); return fits },
		"ContentText": func(i *engine.Instance) any { return layout.ContentText(i) },
	})
	text["TextBounds"] = member.Limited(text["TextBounds"], estimatedText)
	text["TextFits"] = member.Limited(text["TextFits"], estimatedText)
	c.DefineEach(textClasses, engine.Model{Members: text})
	c.Define("ScreenGui", engine.Model{Members: engine.Members{
		"ScreenInsets": {Get: func(i *engine.Instance) any { return member.EnumItem("ScreenInsets", layout.Insets(i)) }, Set: setScreenInsets},
		"IgnoreGuiInset": {Get: func(i *engine.Instance) any { return layout.Insets(i) != coreInsets }, Set: func(i *engine.Instance, v any) {
			if v == false {
				setScreenInsets(i, member.EnumItem("ScreenInsets", coreInsets))
			} else if layout.Insets(i) == coreInsets {
				setScreenInsets(i, member.EnumItem("ScreenInsets", "DeviceSafeInsets"))
			}
		}},
	}})
	c.Define("BasePlayerGui", engine.Model{Members: engine.Members{"GetGuiObjectsAtPosition": member.Query(func(c engine.Call) any {
		return c.World.List(layout.At(layout.Visible(c.Self), pointArg(c, 1)))
	})}})
	c.Define("TextService", engine.Model{Members: engine.Members{
		"GetTextSize": member.Limited(member.Query(func(c engine.Call) any {
			member.ItemArg(c, 3, "Font", "")
			return layout.MeasureText(c.Text(1), c.Number(2), float64(member.DataArg[value.Vector2](c, 4, "Vector2").X))
		}), estimatedText),
		"GetTextBoundsAsync": member.Limited(member.AsyncQuery(func(c engine.Call) any {
			params := member.ClassArg(c, 1, "GetTextBoundsParams")
			return layout.MeasureText(layout.ContentText(params), member.NumberOf(params, "Size"), member.NumberOf(params, "Width"))
		}), estimatedText),
		"GetTextSizeOffsetAsync": member.AsyncAnswer(0),
	}})
}

// SetUpLayout adds the frame task that fires the changes of AbsoluteSize and its like.
func SetUpLayout(side *engine.Side) {
	watch := layoutWatchOf(side)
	watch.task = side.EachFrameOnceWoken(engine.PreRender, engine.FrameTask{
		Busy: func() bool { return watch.stale && len(watch.properties) > 0 },
		Run:  func(float64) { watch.fireChanges() },
	})
}

const coreInsets = "CoreUISafeInsets"

func setScreenInsets(screen *engine.Instance, v any) {
	screen.Set("ScreenInsets", v)
	screen.Set("IgnoreGuiInset", v.(value.EnumItem).Name != coreInsets)
}

// pointArg reads two arguments, X and Y.
func pointArg(c engine.Call, n int) value.Vector2 {
	return value.Vector2{X: float32(c.Number(n)), Y: float32(c.Number(n + 1))}
}

// VisibleGUI returns what shows of a client's PlayerGui, in drawing order. Add
// layout.TopBarHeight to a Y to have it in the viewport.
func VisibleGUI(client *engine.Side) []layout.Box {
	if player := players.LocalPlayer(client); player != nil {
		if gui := player.Find(false, member.OfClass("PlayerGui")); gui != nil {
			return layout.Visible(gui)
		}
	}
	return nil
}

func guiPropertyStored(i *engine.Instance, property string) {
	if strings.Contains(property, "Color") || strings.Contains(property, "Transparency") {
		return
	}
	if property != "Text" || member.ItemName(i, "AutomaticSize") != "None" {
		layout.Changed(i)
	}
	layoutWatchOf(i.Side()).markStale(i.World())
}

// layoutGetters is properties that follow from the layout, by name.
type layoutGetters map[string]func(*engine.Instance) any

// layoutMembers makes members that are current whenever they are read, and whose signals fire before the next render step.
func layoutMembers(list layoutGetters) engine.Members {
	m := engine.Members{}
	for name, get := range list {
		m[name] = engine.Behaviour{Get: get, Listen: func(i *engine.Instance, _ bool) { layoutWatchOf(i.Side()).add(i, name, get) }}
	}
	return m
}

// layoutWatch is a side's properties from the layout that scripts listen to.
type layoutWatch struct {
	properties []*watchedProperty
	stale      bool
	changedAt  int64 // a frame
	task       engine.Sleeper
}

type watchedProperty struct {
	owner *engine.Instance
	name  string
	get   func(*engine.Instance) any
	last  any
}

func layoutWatchOf(side *engine.Side) *layoutWatch { return engine.SideState[layoutWatch](side) }

func (watch *layoutWatch) markStale(w *engine.World) {
	watch.stale = true
	watch.changedAt = w.Frames()
}

func (watch *layoutWatch) add(i *engine.Instance, name string, get func(*engine.Instance) any) {
	if slices.ContainsFunc(watch.properties, func(m *watchedProperty) bool { return m.owner == i && m.name == name }) {
		return
	}
	m := &watchedProperty{owner: i, name: name, get: get}
	// Roblox has yet to lay out what changed in this frame, and will fire when it does.
	if !watch.stale || watch.changedAt != i.World().Frames() {
		m.last = get(i)
	}
	watch.properties = append(watch.properties, m)
	watch.task.Wake()
}

func (watch *layoutWatch) fireChanges() {
	watch.stale = false
	watch.properties = slices.DeleteFunc(watch.properties, func(m *watchedProperty) bool { return !m.owner.PropertySignal(m.name).HasListeners() })
	var changed []*watchedProperty
	for _, m := range watch.properties {
		if now := m.get(m.owner); !value.Equal(now, m.last) {
			m.last = now
			changed = append(changed, m)
		}
	}
	for _, m := range changed {
		m.owner.Changed(m.name)
	}
}
