package gui

import (
	"github.com/rbxls/rbxls/internal/roblox/api"
	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/layout"
	"github.com/rbxls/rbxls/internal/sim/member"
)

var textClasses = []string{"TextLabel", "TextButton", "TextBox"}

func defineGUI(c *engine.Catalog) {
	c.DefineEach(textClasses, engine.Model{
		Members: engine.Members{"Font": {Get: namedFont, Set: setNamedFont}, "FontFace": {Set: setFontFace}, "TextScaled": {Set: setTextScaled}, "TextColor": member.BrickColorOf("TextColor3")},
		Derived: []string{"Font"},
	})
	c.Define("GuiObject", engine.Model{Members: engine.Members{
		"BackgroundColor": member.BrickColorOf("BackgroundColor3"),
		"BorderColor":     member.BrickColorOf("BorderColor3"),
		"Transparency":    {Get: func(i *engine.Instance) any { return i.Get("BackgroundTransparency") }, Set: setTransparency},
	}})
	c.DefineEach([]string{"TextLabel", "TextButton"}, engine.Model{Members: engine.Members{"LocalizedText": member.Computed(func(i *engine.Instance) any { return i.Get("Text") })}})
}

func setTextScaled(i *engine.Instance, v any) {
	i.Set("TextScaled", v)
	if v == true {
		i.Set("TextWrapped", true)
	}
}

func setTransparency(i *engine.Instance, v any) {
	i.Set("BackgroundTransparency", v)
	if layout.IsText(i) {
		i.Set("TextTransparency", v)
	}
}

// namedFont returns the item of Enum.Font that matches FontFace.
func namedFont(i *engine.Instance) any {
	face := engine.Get[value.Font](i, "FontFace")
	fonts := api.Enum("Font")
	for _, item := range fonts.Items {
		if named, ok := value.FontFromEnum(item.Name); ok && named.Family == face.Family && named.Weight == face.Weight && named.Style == face.Style {
			return fonts.Value(item)
		}
	}
	return member.EnumItem("Font", "Unknown")
}

func setNamedFont(i *engine.Instance, v any) {
	if face, ok := value.FontFromEnum(v.(value.EnumItem).Name); ok {
		setFontFace(i, face)
	}
}

func setFontFace(i *engine.Instance, face any) {
	if i.Store("FontFace", face) {
		i.Changed("FontFace", "Font")
	}
}
