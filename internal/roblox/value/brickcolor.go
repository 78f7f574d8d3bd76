package value

import (
	"cmp"
	"math"
	"slices"
)

// DefaultBrickColor is Medium stone grey, which is used for any unknown name or number.
const DefaultBrickColor BrickColor = 194

type brick struct {
	number BrickColor
	name   string
	rgb    Color3uint8
}

func findBrick(number BrickColor) (int, bool) {
	return slices.BinarySearchFunc(bricks[:], number, func(b brick, n BrickColor) int { return cmp.Compare(b.number, n) })
}

func (b BrickColor) brick() brick {
	index, found := findBrick(b)
	if !found {
		index, _ = findBrick(DefaultBrickColor)
	}
	return bricks[index]
}

// Valid reports whether a colour has this number.
func (b BrickColor) Valid() bool {
	_, found := findBrick(b)
	return found
}

// Name returns the colour's name, such as "Bright red".
func (b BrickColor) Name() string { return b.brick().name }

// RGB returns the colour as a part stores it.
func (b BrickColor) RGB() Color3uint8 { return b.brick().rgb }

// Color3 returns the colour as scripts see it.
func (b BrickColor) Color3() Color3 { return b.brick().color() }

// color multiplies where Color3.fromRGB divides. In Roblox too, the two can differ in the last bit.
func (b brick) color() Color3 {
	const step = float32(1) / 255
	return Color3{mul(float32(b.rgb.R), step), mul(float32(b.rgb.G), step), mul(float32(b.rgb.B), step)}
}

// BrickColorFromNumber returns the colour with this number, or the default.
func BrickColorFromNumber(number int) BrickColor {
	if b := BrickColor(number); int(b) == number && b.Valid() {
		return b
	}
	return DefaultBrickColor
}

// BrickColorFromName returns the lowest-numbered colour with this name, or the default.
func BrickColorFromName(name string) BrickColor {
	for _, b := range &bricks {
		if b.name == name {
			return b.number
		}
	}
	return DefaultBrickColor
}

// NearestBrickColor returns the colour whose components differ least from c's, in sum.
func NearestBrickColor(c Color3) BrickColor {
	nearest, least := DefaultBrickColor, float32(math.Inf(1))
	for _, b := range &bricks {
		other := b.color()
		if distance := abs(c.R-other.R) + abs(c.G-other.G) + abs(c.B-other.B); distance < least {
			nearest, least = b.number, distance
		}
	}
	return nearest
}
