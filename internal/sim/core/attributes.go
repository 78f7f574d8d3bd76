package core

import (
	"strings"

	"github.com/rbxls/rbxls/internal/roblox/value"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

const maxAttributeName = 100

func defineAttributes(c *engine.Catalog) {
	c.Define("Instance", engine.Model{Members: engine.Members{
		"GetAttribute":              member.Query(func(c engine.Call) any { return c.Self.Attribute(c.Text(1)) }),
		"GetAttributes":             member.Query(getAttributes),
		"SetAttribute":              member.Action(setAttribute),
		"GetAttributeChangedSignal": member.Query(func(c engine.Call) any { return c.Self.AttributeSignal(c.Text(1)).Value() }),
		"AttributeChanged":          member.Modelled,
	}})
}

func getAttributes(c engine.Call) any {
	all := c.World.VM.NewTable(0, len(c.Self.Attributes()))
	for _, attribute := range c.Self.Attributes() {
		all.SetField(attribute.Name, c.World.ToLuau(attribute.Value))
	}
	return all.Value()
}

func setAttribute(c engine.Call) {
	name := c.Text(1)
	switch {
	case len(name) > maxAttributeName:
		c.World.Fail("Attribute name exceeds %d character limit (%q)", maxAttributeName, name)
	case strings.HasPrefix(name, "RBX"):
		c.World.Fail("Attempt to set attribute with reserved prefix RBX (%q)", name)
	case name == "" || strings.ContainsFunc(name, isIllegalInAttributeName):
		c.World.Fail("Attribute name contains illegal character (%q)", name)
	}
	v, ok := c.World.Types.FromLuau(c.Arg(2))
	if !ok || !fitsAttribute(v) {
		c.World.Fail("%s is not a supported attribute type", variantName(c, 2))
	}
	c.Self.SetAttribute(name, v)
}

func isIllegalInAttributeName(r rune) bool {
	return !IsAlphanumeric(r) && !strings.ContainsRune("._-/", r)
}

func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func fitsAttribute(v any) bool {
	switch v.(type) {
	case nil, bool, float64, string, value.UDim, value.UDim2, value.BrickColor, value.Color3, value.Vector2,
		value.Vector3, value.CFrame, value.NumberSequence, value.ColorSequence, value.NumberRange, value.Rect,
		value.Font, value.EnumItem:
		return true
	}
	return false
}

// variantName is the engine's word for an argument's type.
func variantName(c engine.Call, n int) string {
	switch table := c.Arg(n).AsTable(); {
	case table == nil:
		return c.World.VM.TypeName(c.Arg(n))
	case IsArray(table):
		return "Array"
	}
	return "Dictionary"
}
