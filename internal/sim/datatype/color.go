package datatype

import (
	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/roblox/value"
)

func defineColor3(cat *catalog) {
	type T = value.Color3
	d := define[T](cat, "Color3", plainName)
	d.function("new", func(c call) any { return c.looseColor() })
	d.function("fromRGB", func(c call) any { return value.Color3FromRGB(c.looseFloat(1), c.looseFloat(2), c.looseFloat(3)) })
	d.function("fromHSV", func(c call) any { return value.Color3FromHSV(c.looseFloat(1), c.looseFloat(2), c.looseFloat(3)) })
	d.function("fromHex", func(c call) any {
		color, ok := value.Color3FromHex(c.CheckString(1))
		if !ok {
			c.fail("Unable to convert characters to hex value")
		}
		return color
	})
	d.tostring(func(color T) string { return brief(color.R, color.G, color.B) })

	d.number("R r", func(color T) float32 { return color.R })
	d.number("G g", func(color T) float32 { return color.G })
	d.number("B b", func(color T) float32 { return color.B })

	toHSV := func(_ call, color T) any {
		hue, saturation, brightness := color.HSV()
		return tuple{hue, saturation, brightness}
	}
	d.function("toHSV", func(c call) any { return toHSV(c, cast[T](c, 1)) })
	d.method("ToHSV", toHSV)
	d.method("ToHex", func(_ call, color T) any { return color.Hex() })
	d.method("Lerp lerp", func(c call, color T) any { return color.Lerp(cast[T](c, 2), c.castFloat(3)) })
}

func (c call) looseColor() value.Color3 {
	return value.Color3{R: c.looseFloat(1), G: c.looseFloat(2), B: c.looseFloat(3)}
}

func defineBrickColor(cat *catalog) {
	type T = value.BrickColor
	d := define[T](cat, "BrickColor", quotedName)
	d.function("new New", newBrickColor)
	d.function("palette", func(c call) any {
		index := c.CheckInt(1)
		if index < 0 || index >= len(value.BrickPalette) {
			c.fail("Invalid index")
		}
		return value.BrickPalette[index]
	})
	d.function("random Random", func(c call) any {
		random := newRandom(c.types.host.Seed("BrickColor.random"))
		return value.BrickPalette[random.integer(0, int64(len(value.BrickPalette)-1))]
	})
	for _, named := range []struct {
		name  string
		color T
	}{{"White", 1}, {"Gray", 194}, {"DarkGray", 199}, {"Black", 26}, {"Red", 21}, {"Yellow", 24}, {"Green", 28}, {"Blue", 23}} {
		d.function(named.name, func(call) any { return named.color })
	}
	d.tostring(T.Name)

	d.number("Number number", func(b T) float32 { return float32(b) })
	d.property("Name name", func(b T) any { return b.Name() })
	d.property("Color", func(b T) any { return b.Color3() })
	d.number("r", func(b T) float32 { return b.Color3().R })
	d.number("g", func(b T) float32 { return b.Color3().G })
	d.number("b", func(b T) float32 { return b.Color3().B })
}

func newBrickColor(c call) any {
	switch {
	case c.ArgCount() == 0:
		return value.DefaultBrickColor
	case c.ArgCount() > 1:
		return value.NearestBrickColor(c.looseColor())
	case c.Arg(1).Kind() == vm.KindNumber:
		return value.BrickColorFromNumber(c.CheckInt(1))
	case c.Arg(1).Kind() == vm.KindString:
		return value.BrickColorFromName(c.CheckString(1))
	}
	return value.NearestBrickColor(arg[value.Color3](c, 1))
}
