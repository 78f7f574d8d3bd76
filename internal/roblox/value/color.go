package value

import (
	"encoding/hex"
	"math"
	"strings"
)

// Color3FromRGB takes components from 0 to 255.
func Color3FromRGB(r, g, b float32) Color3 { return Color3{r / 255, g / 255, b / 255} }

// Color3 returns the colour as scripts see it.
func (c Color3uint8) Color3() Color3 { return Color3FromRGB(float32(c.R), float32(c.G), float32(c.B)) }

// Uint8 clamps and rounds each component to a byte.
func (c Color3) Uint8() Color3uint8 {
	toByte := func(x float32) uint8 { return uint8(ToInt32(math.Round(float64(mul(clamp(x, 0, 1), 255))))) }
	return Color3uint8{toByte(c.R), toByte(c.G), toByte(c.B)}
}

// Color3FromHex reads RRGGBB or RGB, with or without a leading "#".
func Color3FromHex(text string) (Color3, bool) {
	digits := []byte(strings.TrimPrefix(text, "#"))
	if len(digits) == 3 {
		digits = []byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]}
	}
	rgb, err := hex.AppendDecode(nil, digits)
	if err != nil || len(rgb) != 3 {
		return Color3{}, false
	}
	return Color3uint8{rgb[0], rgb[1], rgb[2]}.Color3(), true
}

// Hex returns rrggbb.
func (c Color3) Hex() string {
	rgb := c.Uint8()
	return hex.EncodeToString([]byte{rgb.R, rgb.G, rgb.B})
}

// Color3FromHSV takes components from 0 to 1. A hue outside that range is red.
func Color3FromHSV(hue, saturation, brightness float32) Color3 {
	position := mul(clamp(hue, 0, 1), 6)
	sector := floor(position)
	dimmed := func(share float32) float32 { return mul(brightness, 1-mul(saturation, share)) }
	low, falling, rising := dimmed(1), dimmed(position-sector), dimmed(1-(position-sector))
	switch sector {
	case 1:
		return Color3{falling, brightness, low}
	case 2:
		return Color3{low, brightness, rising}
	case 3:
		return Color3{low, falling, brightness}
	case 4:
		return Color3{rising, low, brightness}
	case 5:
		return Color3{brightness, low, falling}
	}
	return Color3{brightness, rising, low}
}

// HSV is the inverse of Color3FromHSV. Pure red has a hue of 1, and grey of 0.
func (c Color3) HSV() (hue, saturation, brightness float32) {
	brightness = max(c.R, c.G, c.B)
	spread := brightness - min(c.R, c.G, c.B)
	if spread == 0 || brightness == 0 {
		return 0, 0, brightness
	}
	switch brightness {
	case c.R:
		hue = (c.G - c.B) / spread
		if hue <= 0 {
			hue += 6
		}
	case c.G:
		hue = 2 + (c.B-c.R)/spread
	default:
		hue = 4 + (c.R-c.G)/spread
	}
	return hue / 6, spread / brightness, brightness
}

// Lerp returns the colour a share alpha of the way to goal.
func (c Color3) Lerp(goal Color3, alpha float32) Color3 {
	return Color3{lerp(c.R, goal.R, alpha), lerp(c.G, goal.G, alpha), lerp(c.B, goal.B, alpha)}
}
